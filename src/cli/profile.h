/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Counts samples by place. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library has one pointer for each thing, so that two functions of one name stay apart. */
struct place {
	size_t event;
	const char *module;
	const char *section;
	const char *symbol;
};

struct weight {
	double period;
	uint64_t samples;
};

struct tally {
	struct place place;
	struct weight self;
	struct weight total;
	uint64_t last_sample;
};

/* A zeroed one is empty. */
struct profile {
	struct tally *tallies;
	size_t count;
	uint32_t *slots; /* a hash table: 0, or an index into @tallies plus 1 */
	size_t slot_count;
};

void profile_release(struct profile *profile);

/* The index of a place's tally, which is added if need be. */
uint32_t profile_find(struct profile *profile, const struct place *place);

static inline void weight_add(struct weight *weight, uint64_t period)
{
	weight->period += (double)period;
	weight->samples++;
}

/* Sorts the tallies by event, and the heaviest first. Comes last. */
void profile_sort(struct profile *profile);
