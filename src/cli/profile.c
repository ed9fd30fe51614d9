// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/profile.h"

#include <stdlib.h>
#include <string.h>

#include "cli/util.h"

/* Few places then miss their first slot, and a miss costs more than the memory does. */
#define SLOTS_PER_TALLY 8
#define FIRST_SLOT_COUNT ((size_t)PROFILE_BATCH * SLOTS_PER_TALLY)

void profile_release(struct profile *profile)
{
	free(profile->tallies);
	free(profile->slots);
}

static size_t hash(const struct place *place)
{
	const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
	uint64_t mixed = (uintptr_t)(place->symbol ?: place->section ?: place->module);

	return (size_t)((mixed * golden_ratio) >> 32) + place->event;
}

static bool same_place(const struct place *a, const struct place *b)
{
	return a->symbol == b->symbol && a->section == b->section && a->module == b->module &&
	       a->event == b->event;
}

/* The slot that holds @place, or else the empty one where it belongs. */
static inline uint32_t *find_slot(const struct profile *profile, const struct place *place)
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

static void add_weight(struct weight *weight, uint64_t period)
{
	weight->period += (double)period;
	weight->samples++;
}

static struct tally *find_tally(struct profile *profile, const struct place *place)
{
	uint32_t *slot = find_slot(profile, place);

	if (!*slot) {
		profile->tallies[profile->count++] = (struct tally){ .place = *place };
		*slot = (uint32_t)profile->count;
	}
	return &profile->tallies[*slot - 1];
}

void profile_count_pending(struct profile *profile)
{
	const struct frame *end = profile->pending + profile->pending_count;

	if (profile->count + PROFILE_BATCH > profile->slot_count / SLOTS_PER_TALLY)
		grow(profile);

	for (const struct frame *frame = profile->pending; frame < end; frame++) {
		uint32_t slot = profile->slots[hash(&frame->place) & (profile->slot_count - 1)];

		__builtin_prefetch(&profile->tallies[slot - (slot > 0)]);
	}

	for (const struct frame *frame = profile->pending; frame < end; frame++) {
		struct tally *tally = find_tally(profile, &frame->place);

		if (frame->innermost)
			add_weight(&tally->self, frame->period);
		if (tally->last_sample != frame->sample)
			add_weight(&tally->total, frame->period);
		tally->last_sample = frame->sample;
	}
	profile->pending_count = 0;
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
	profile_count_pending(profile);
	qsort(profile->tallies, profile->count, sizeof(*profile->tallies), compare_tallies);
}
