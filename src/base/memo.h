/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A hash table from a number to a result, such as an index into the caller's own array. It also
 * serves as a cache by address: recordings and traces repeat a few thousand addresses millions of
 * times, so each is worked on once.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

struct memo_slot {
	uint64_t key;
	uint32_t kind; /* tells apart the questions about one key; 0 in a free slot */
	uint32_t result : 31;
	bool enters_interrupt : 1; /* for a frame, as in struct kmodmap_answer */
};

/* A zeroed one is empty. */
struct memo {
	struct memo_slot *slots;
	unsigned int bits; /* of a slot's index; 0 while empty */
	size_t count;
	uint64_t salt; /* keeps an input from choosing keys that collide */
};

void memo_release(struct memo *memo);
void memo_clear(struct memo *memo);

int memo_grow(struct memo *memo);

/* Comes before a key is looked up, and keeps half of the slots free. Returns 0 or -ENOMEM. */
static inline int memo_reserve(struct memo *memo)
{
	return memo->bits && 2 * memo->count <= (size_t)1 << memo->bits ? 0 : memo_grow(memo);
}

/* The same for @count keys of a cache. That is asked for every frame, so it is kept emptier. */
static inline int memo_reserve_for_cache(struct memo *memo, size_t count)
{
	while (4 * (memo->count + count) >= (size_t)1 << memo->bits)
		if (memo_grow(memo))
			return -ENOMEM;
	return 0;
}

static inline uint32_t memo_hash(const struct memo *memo, uint64_t key, uint32_t kind)
{
	return hash_number(key ^ memo->salt * kind, memo->bits);
}

/* The slot with the result, or else a free one for memo_fill(). @kind is not 0. */
static inline struct memo_slot *memo_find(const struct memo *memo, uint64_t key, uint32_t kind)
{
	for (uint32_t i = memo_hash(memo, key, kind);; i = (i + 1) & ((1U << memo->bits) - 1)) {
		struct memo_slot *slot = &memo->slots[i];

		if ((slot->key == key && slot->kind == kind) || !slot->kind)
			return slot;
	}
}

static inline void memo_fill(struct memo *memo, struct memo_slot *slot, uint64_t key, uint32_t kind,
			     uint32_t result)
{
	*slot = (struct memo_slot){ .key = key, .kind = kind, .result = result & INT32_MAX };
	memo->count++;
}
