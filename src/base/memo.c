// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/memo.h"

#include <stdlib.h>
#include <string.h>

#include "base/large.h"

#define FIRST_BITS 8

void memo_release(struct memo *memo)
{
	free(memo->slots);
}

void memo_clear(struct memo *memo)
{
	memo->bits = 0;
	memo->count = 0;
}

int memo_grow(struct memo *memo)
{
	struct memo old = *memo;
	unsigned int bits = old.bits ? old.bits + 1 : FIRST_BITS;
	size_t size = sizeof(struct memo_slot) << bits;
	struct memo_slot *slots = malloc_large(size);

	if (!slots)
		return -ENOMEM;

	memo->slots = memset(slots, 0, size);
	memo->bits = bits;
	memo->salt = (uintptr_t)slots * GOLDEN_RATIO; /* the kernel picks addresses at random */
	for (size_t i = 0; old.count && i < (size_t)1 << old.bits; i++)
		if (old.slots[i].kind)
			*memo_find(memo, old.slots[i].key, old.slots[i].kind) = old.slots[i];
	free(old.slots);
	return 0;
}
