// SPDX-License-Identifier: LGPL-2.1-or-later
#include "layout/calls/frame-pairs.h"

/*
 * Every sampled address in a callee makes a pair of its own with the caller's frame. A few of them
 * say as much as all, and the rest only extend the time of the last one kept.
 */
#define PAIRS_PER_FRAME 8

int pairs_add(struct pair_collector *collector, const struct frame_pair *pair)
{
	struct memo_slot *slot;
	uint32_t kind = 1;

	if (memo_reserve(&collector->by_frame))
		return -ENOMEM;

	for (; (slot = memo_find(&collector->by_frame, pair->frame, kind))->kind; kind++) {
		struct frame_pair *held = &collector->pairs.items[slot->result];

		if (held->above != pair->above && kind < PAIRS_PER_FRAME)
			continue;
		held->seen.last = pair->seen.last;
		held->only_first_caller &= pair->only_first_caller;
		return 0;
	}
	if (collector->pairs.count == LIMIT_FRAME_PAIRS)
		return -ENOSPC;
	if (array_push(&collector->pairs, *pair))
		return -ENOMEM;
	memo_fill(&collector->by_frame, slot, pair->frame, kind,
		  (uint32_t)collector->pairs.count - 1);
	return 0;
}

void pairs_release(struct pair_collector *collector)
{
	free(collector->pairs.items);
	memo_release(&collector->by_frame);
	*collector = (struct pair_collector){};
}

static int compare_pairs(const void *left, const void *right)
{
	const struct frame_pair *a = left;
	const struct frame_pair *b = right;

	return COMPARE(a->frame, b->frame) ?: COMPARE(a->above, b->above);
}

void pairs_sort(pair_array *pairs)
{
	array_sort(pairs, compare_pairs);
}
