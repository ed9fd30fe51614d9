// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/memo.h"

#include <errno.h>
#include <stdlib.h>

/* A cache is asked for every frame, so it is kept emptier. */
#define SLOTS_PER_RESULT 2
#define SLOTS_PER_CACHED_RESULT 4
#define FIRST_BITS 8

/* Past this a cache starts afresh: the addresses that matter soon come again. */
#define RESULTS_MAX 100000

void memo_release(struct memo *memo)
{
	free(memo->slots);
}

void memo_clear(struct memo *memo)
{
	memo->bits = 0;
	memo->count = 0;
}

static int grow(struct memo *memo)
{
	struct memo old = *memo;
	unsigned int bits = old.bits ? old.bits + 1 : FIRST_BITS;
	struct memo_slot *slots = calloc((size_t)1 << bits, sizeof(*slots));

	if (!slots)
		return -ENOMEM;

	memo->slots = slots;
	memo->bits = bits;
	memo->salt = (uintptr_t)slots * GOLDEN_RATIO; /* the kernel picks addresses at random */
	for (size_t i = 0; old.count && i < (size_t)1 << old.bits; i++)
		if (old.slots[i].kind)
			*memo_find(memo, old.slots[i].key, old.slots[i].kind) = old.slots[i];
	free(old.slots);
	return 0;
}

int memo_reserve(struct memo *memo)
{
	return memo->bits && memo->count * SLOTS_PER_RESULT <= (size_t)1 << memo->bits ? 0 :
											 grow(memo);
}

int memo_prepare(struct memo *memo, uint64_t epoch, const uint64_t *addresses, size_t count)
{
	if (memo->epoch != epoch || memo->count > RESULTS_MAX)
		memo_clear(memo);
	memo->epoch = epoch;

	while ((memo->count + count) * SLOTS_PER_CACHED_RESULT >= (size_t)1 << memo->bits)
		if (grow(memo))
			return -ENOMEM;

	/* The time goes to the processor's cache misses, and this overlaps them. */
	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(&memo->slots[memo_hash(memo, addresses[i])]);
	return !memo->count;
}
