// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/space.h"

#include <string.h>

#include "base/macros.h"

static bool beats(const struct range *a, const struct range *b)
{
	if (a->rank != b->rank)
		return a->rank > b->rank;
	if (a->start != b->start)
		return a->start > b->start;
	if (a->end != b->end)
		return a->end < b->end;
	return a->serial > b->serial;
}

/* The index of the first piece that ends after @address. */
static size_t first_reaching(const struct space *space, uint64_t address)
{
	return array_upper_bound(&space->pieces, end, address);
}

static int insert_piece(struct space *space, size_t index, struct space_piece piece)
{
	if (!array_reserve(&space->pieces, space->pieces.count + 1))
		return -ENOMEM;

	struct space_piece *slot = &space->pieces.items[index];

	memmove(slot + 1, slot, (space->pieces.count++ - index) * sizeof(*slot));
	*slot = piece;
	return 0;
}

/* Makes sure that no piece runs across @address. */
static int split_at(struct space *space, uint64_t address)
{
	size_t index = first_reaching(space, address);

	if (index == space->pieces.count || space->pieces.items[index].start >= address)
		return 0;

	struct space_piece upper = space->pieces.items[index];

	upper.start = address;
	if (insert_piece(space, index + 1, upper))
		return -ENOMEM;
	space->pieces.items[index].end = address;
	return 0;
}

static int contest(struct space *space, struct space_piece *piece, struct range *challenger)
{
	struct range *loser = challenger;

	if (piece->range == challenger)
		return 0;
	if (beats(challenger, piece->range)) {
		loser = piece->range;
		piece->range = challenger;
	}
	if (!loser->covered && array_push(&space->covered, loser))
		return -ENOMEM;
	loser->covered = true;
	return 0;
}

/* Gives @range every address of its own that no better range holds. */
static int occupy(struct space *space, struct range *range)
{
	int err = split_at(space, range->start) ?: split_at(space, range->end);
	size_t index = first_reaching(space, range->start);

	for (uint64_t at = range->start; !err && at < range->end; index++) {
		bool last = index == space->pieces.count;
		uint64_t next = last ? range->end :
				       MIN(space->pieces.items[index].start, range->end);

		if (at < next)
			err = insert_piece(space, index, (struct space_piece){ at, next, range });
		else
			err = contest(space, &space->pieces.items[index], range);
		if (!err)
			at = space->pieces.items[index].end;
	}
	return err;
}

int space_insert(struct space *space, struct range *range)
{
	range->covered = false;
	range->serial = space->insertions++;
	return occupy(space, range);
}

static void drop_pieces(struct space *space, const struct range *range)
{
	size_t kept = first_reaching(space, range->start);

	for (size_t i = kept; i < space->pieces.count; i++)
		if (space->pieces.items[i].range != range)
			space->pieces.items[kept++] = space->pieces.items[i];
	space->pieces.count = kept;
}

int space_remove(struct space *space, struct range *range)
{
	int err = 0;

	drop_pieces(space, range);
	for (size_t i = 0; i < space->covered.count; i++)
		if (space->covered.items[i] == range)
			space->covered.items[i] = space->covered.items[--space->covered.count];

	for (size_t i = 0; !err && i < space->covered.count; i++) {
		struct range *other = space->covered.items[i];

		if (other->start < range->end && range->start < other->end)
			err = occupy(space, other);
	}
	return err;
}

struct range *space_find(const struct space *space, uint64_t address)
{
	size_t index = first_reaching(space, address);

	if (index == space->pieces.count || space->pieces.items[index].start > address)
		return NULL;
	return space->pieces.items[index].range;
}

void space_release(struct space *space)
{
	free(space->pieces.items);
	free(space->covered.items);
	*space = (struct space){};
}
