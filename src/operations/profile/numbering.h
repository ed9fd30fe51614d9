/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Numbers keys from 0, in the order in which they are first seen. A zeroed one is empty. */
#pragma once

#include <stdint.h>

#include "base/array.h"

struct numbered_key {
	uint32_t start; /* among the words; it ends where the next starts */
	uint32_t hash;
};

struct numbering {
	ARRAY(uint32_t) words;
	ARRAY(struct numbered_key) keys; /* by number */
	uint32_t *slots; /* a hash table: 0, or a number plus 1 */
	unsigned int bits;
};

void numbering_release(struct numbering *numbering);

/* Frees the hash table, which is made again if another key is looked up. */
void numbering_shrink(struct numbering *numbering);

/* A key is a run of 32-bit words, with no padding. Returns 1 if it is new, 0 or -ENOMEM. */
int numbering_find(struct numbering *numbering, const void *key, size_t size, uint32_t *number);

/* Valid until a key is added. Keys that are all made of pointers are aligned for them. */
static inline const void *numbering_key(const struct numbering *numbering, size_t number)
{
	return numbering->words.items + numbering->keys.items[number].start;
}
