/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The distinct pairs of a caller's frame and the frame above it, gathered in bounded memory. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/memo.h"

/* Samples are counted from 0. Both ends are included. */
struct sample_span {
	uint64_t first;
	uint64_t last;
};

struct frame_pair {
	uint64_t frame;
	uint64_t above; /* a byte of the instruction that the frame above was at; 0 if unknown */
	struct sample_span seen;
	bool only_first_caller; /* it never stood deeper than just below the sampled address */

	/* For the owner to fill in, once all pairs are there. */
	bool above_is_interrupt;
	uint32_t above_key; /* the function_key() of the frame above; 0 if it has no name */
};

typedef ARRAY(struct frame_pair) pair_array;

/* Zeroed, it is empty. */
struct pair_collector {
	pair_array pairs;
	struct memo by_frame; /* its kinds count the pairs of one frame */
};

#define LIMIT_FRAME_PAIRS ((size_t)1 << 18)

/*
 * Pairs must come in the order of their samples. Returns 0, -ENOMEM, or -ENOSPC if the pair is new
 * and the limit is reached.
 */
int pairs_add(struct pair_collector *collector, const struct frame_pair *pair);
void pairs_release(struct pair_collector *collector);

/* By frame, as the functions that read pairs need them. No more can be added afterwards. */
void pairs_sort(pair_array *pairs);

static inline bool spans_overlap(struct sample_span a, struct sample_span b)
{
	return a.first <= b.last && b.first <= a.last;
}

#define NO_SAMPLES ((struct sample_span){ UINT64_MAX, 0 })

static inline void span_extend(struct sample_span *span, struct sample_span more)
{
	span->first = more.first < span->first ? more.first : span->first;
	span->last = more.last > span->last ? more.last : span->last;
}
