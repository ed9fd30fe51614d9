/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A hash table from a number to a result, such as an index into the caller's own array. It also
 * serves as a cache by address: recordings and traces repeat a few thousand addresses millions of
 * times, so each is worked on once.
 */
#pragma once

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
	uint64_t epoch;
};

void memo_release(struct memo *memo);
void memo_clear(struct memo *memo);

/* Comes before a key is looked up, and makes room for it. Returns 0 or -ENOMEM. */
int memo_reserve(struct memo *memo);

/*
 * The same for a cache, and @count @addresses at once. It forgets all results if they are of
 * another @epoch, or too many. Returns 1 if the memo is now empty, 0 or -ENOMEM.
 */
int memo_prepare(struct memo *memo, uint64_t epoch, const uint64_t *addresses, size_t count);

static inline uint32_t memo_hash(const struct memo *memo, uint64_t key)
{
	return hash_number(key ^ memo->salt, memo->bits);
}

/* The slot with the result, or else a free one for memo_fill(). @kind is not 0. */
static inline struct memo_slot *memo_find(const struct memo *memo, uint64_t key, uint32_t kind)
{
	for (uint32_t i = memo_hash(memo, key);; i = (i + 1) & ((1U << memo->bits) - 1)) {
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
