/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Goes through the frames of samples, and looks each distinct one up only once. */
#pragma once

#include "base/array.h"
#include "base/memo.h"

/* Past this a walk starts afresh: the addresses that matter soon come again. */
#define FRAMES_KEPT_MAX 100000

typedef ARRAY(uint32_t) number_array;

/* A zeroed one is ready. */
struct frame_walk {
	struct memo memo; /* empty during a look-up if all earlier results were forgotten */
	uint64_t epoch;
	number_array results; /* for each frame of the last sample */
};

struct frame_result {
	uint32_t number; /* the caller's own, below 2^31 */
	bool enters_interrupt; /* as in struct kmodmap_answer */
};

/* Returns 0 or a negative errno code. */
typedef int frame_look_up(void *data, uint64_t address, bool is_return_address,
			  struct frame_result *result);

static inline void frame_walk_release(struct frame_walk *walk)
{
	memo_release(&walk->memo);
	free(walk->results.items);
}

static inline uint32_t frame_kind(uint32_t group, bool is_return_address)
{
	return 1 + 2 * group + is_return_address;
}

/*
 * A walk mostly waits for memory. It waits less if this comes first, with other work between.
 * gcc drops a call to a function that only prefetches, unless that is inlined.
 */
__attribute__((always_inline)) static inline void prefetch_frames(const struct frame_walk *walk,
								  const uint64_t *frames,
								  uint32_t count, uint32_t group)
{
	const struct memo *memo = &walk->memo;

	for (uint32_t i = 0; memo->count && i < count; i++)
		__builtin_prefetch(
			&memo->slots[memo_hash(memo, frames[i], frame_kind(group, i > 0))]);
}

/*
 * Fills in walk->results. Every frame but the first is a return address, unless it was interrupted.
 * Results are kept apart by @group, and forgotten when @epoch changes.
 */
static inline int walk_frames(struct frame_walk *walk, const uint64_t *frames, uint32_t count,
			      uint64_t epoch, uint32_t group, frame_look_up *look_up, void *data)
{
	bool is_return_address = false;

	if (walk->epoch != epoch || walk->memo.count > FRAMES_KEPT_MAX)
		memo_clear(&walk->memo);
	walk->epoch = epoch;
	if (memo_reserve_for_cache(&walk->memo, count) || !array_reserve(&walk->results, count))
		return -ENOMEM;
	walk->results.count = count;

	/* No look-up moves the slots, and copies can stay in registers. */
	const struct memo memo = walk->memo;
	uint32_t *results = walk->results.items;

	for (uint32_t depth = 0; depth < count; depth++) {
		uint32_t kind = frame_kind(group, is_return_address);
		struct memo_slot *slot = memo_find(&memo, frames[depth], kind);

		if (!slot->kind) {
			struct frame_result result = {};
			int err = look_up(data, frames[depth], is_return_address, &result);

			if (err)
				return err;
			memo_fill(&walk->memo, slot, frames[depth], kind, result.number);
			slot->enters_interrupt = result.enters_interrupt;
		}
		/* A branch, so that the next frame's slot does not wait for this one. */
		is_return_address = true;
		if (__builtin_expect(slot->enters_interrupt, false)) {
			asm volatile("");
			is_return_address = false;
		}
		results[depth] = slot->result;
	}
	return 0;
}
