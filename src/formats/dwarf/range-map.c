// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/dwarf/range-map.h"

#include "base/macros.h"

/* DIEs can share one list of ranges, so the size of a file is no bound on their number. */
#define MAX_RANGES ((size_t)1 << 24)

int range_map_add_range(struct range_map *map, uint64_t start, uint64_t end, uint32_t owner)
{
	if (map->added.count == MAX_RANGES)
		return -EBADMSG;
	return start < end ? array_push(&map->added, (struct owned_range){ start, end, owner }) : 0;
}

int range_map_add(struct range_map *map, Dwarf_Die *die, uint32_t owner)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;
	int err = 0;

	while (!err && (next = dwarf_ranges(die, next, &base, &start, &end)) > 0)
		err = range_map_add_range(map, start, end, owner);
	return next < 0 ? -EBADMSG : err;
}

static int compare_pieces(const void *left, const void *right)
{
	const struct range_piece *a = left;
	const struct range_piece *b = right;

	return COMPARE(a->start, b->start);
}

static int cut_pieces(struct range_map *map)
{
	uint32_t kept = 0;

	array_for_each(range, &map->added)
		if (array_push(&map->pieces, (struct range_piece){ .start = range->start }) ||
		    array_push(&map->pieces, (struct range_piece){ .start = range->end }))
			return -ENOMEM;
	array_sort(&map->pieces, compare_pieces);

	array_for_each(piece, &map->pieces) {
		if (kept && piece->start == map->pieces.items[kept - 1].start)
			continue;
		map->pieces.items[kept] = (struct range_piece){ piece->start, NO_OWNER, kept };
		kept++;
	}
	map->pieces.count = kept;
	return 0;
}

/* The last piece lies beyond every range, so there always is one. */
static uint32_t next_unowned(struct range_piece *pieces, uint32_t at)
{
	while (pieces[at].skip != at) {
		pieces[at].skip = pieces[pieces[at].skip].skip;
		at = pieces[at].skip;
	}
	return at;
}

int range_map_build(struct range_map *map)
{
	if (cut_pieces(map)) {
		map->pieces.count = 0;
		return -ENOMEM;
	}

	struct range_piece *pieces = map->pieces.items;

	while (map->added.count) {
		const struct owned_range *range = &map->added.items[--map->added.count];
		uint32_t at = (uint32_t)array_upper_bound(&map->pieces, start, range->start) - 1;

		for (at = next_unowned(pieces, at); pieces[at].start < range->end;
		     at = next_unowned(pieces, at)) {
			pieces[at].owner = range->owner;
			pieces[at].skip = at + 1;
		}
	}
	free(map->added.items);
	map->added = (typeof(map->added)){};
	return 0;
}

const struct range_piece *range_map_find(const struct range_map *map, uint64_t address)
{
	size_t count = array_upper_bound(&map->pieces, start, address);

	if (!count || map->pieces.items[count - 1].owner == NO_OWNER)
		return NULL;
	return &map->pieces.items[count - 1];
}

void range_map_release(struct range_map *map)
{
	free(map->added.items);
	free(map->pieces.items);
	*map = (struct range_map){};
}
