// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/profile.h"

#include <stdlib.h>
#include <string.h>

#include "cli/util.h"

#define SLOTS_PER_TALLY 2
#define FIRST_SLOT_COUNT 64

void profile_release(struct profile *profile)
{
	free(profile->tallies);
	free(profile->slots);
}

static size_t hash(const struct place *place)
{
	uint64_t mixed = (uintptr_t)(place->symbol ?: place->section ?: place->module);

	return (size_t)((mixed * GOLDEN_RATIO) >> 32) + place->event;
}

static bool same_place(const struct place *a, const struct place *b)
{
	return a->symbol == b->symbol && a->section == b->section && a->module == b->module &&
	       a->event == b->event;
}

/* The slot that holds @place, or else the empty one where it belongs. */
static uint32_t *find_slot(const struct profile *profile, const struct place *place)
{
	for (size_t i = hash(place);; i++) {
		uint32_t *slot = &profile->slots[i & (profile->slot_count - 1)];

		if (!*slot || same_place(&profile->tallies[*slot - 1].place, place))
			return slot;
	}
}

static void grow(struct profile *profile)
{
	free(profile->slots);
	profile->slot_count = 2 * profile->slot_count ?: FIRST_SLOT_COUNT;
	profile->slots = allocate(profile->slot_count, sizeof(*profile->slots));
	profile->tallies = resize(profile->tallies, profile->slot_count / SLOTS_PER_TALLY,
				  sizeof(*profile->tallies));

	for (uint32_t i = 0; i < profile->count; i++)
		*find_slot(profile, &profile->tallies[i].place) = i + 1;
}

uint32_t profile_find(struct profile *profile, const struct place *place)
{
	if (profile->count == profile->slot_count / SLOTS_PER_TALLY)
		grow(profile);

	uint32_t *slot = find_slot(profile, place);

	if (!*slot) {
		profile->tallies[profile->count++] = (struct tally){ .place = *place };
		*slot = (uint32_t)profile->count;
	}
	return *slot - 1;
}

static int compare_names(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

static int compare_tallies(const void *first, const void *second)
{
	const struct tally *a = first;
	const struct tally *b = second;
	int order = COMPARE(a->place.event, b->place.event);

	order = order ?: COMPARE(b->self.period, a->self.period);
	order = order ?: COMPARE(b->total.period, a->total.period);
	order = order ?: compare_names(a->place.module, b->place.module);
	order = order ?: compare_names(a->place.section, b->place.section);
	return order ?: compare_names(a->place.symbol, b->place.symbol);
}

void profile_sort(struct profile *profile)
{
	if (profile->count)
		qsort(profile->tallies, profile->count, sizeof(*profile->tallies), compare_tallies);
}
