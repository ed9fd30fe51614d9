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

struct frame {
	struct place place;
	uint64_t sample; /* a number above 0 that only the frames of one sample share */
	uint64_t period;
	bool innermost;
};

#define PROFILE_BATCH 64

/* A zeroed one is empty. */
struct profile {
	struct tally *tallies;
	size_t count;
	uint32_t *slots; /* a hash table: 0, or an index into @tallies plus 1 */
	size_t slot_count;
	struct frame pending[PROFILE_BATCH];
	size_t pending_count;
};

void profile_release(struct profile *profile);

void profile_count_pending(struct profile *profile);

/* Counting frames in batches lets their cache misses overlap. */
static inline void profile_add(struct profile *profile, struct frame frame)
{
	profile->pending[profile->pending_count++] = frame;
	if (profile->pending_count == PROFILE_BATCH)
		profile_count_pending(profile);
}

/* Completes the tallies, and sorts them by event, and the heaviest first. Comes last. */
void profile_sort(struct profile *profile);
