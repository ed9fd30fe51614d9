// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/profile/numbering.h"

#include <string.h>

#include "base/cleanup.h"
#include "base/macros.h"

#define SLOTS_PER_KEY 2
#define FIRST_BITS 6
#define MAX_BITS 30

void numbering_release(struct numbering *numbering)
{
	free(numbering->words.items);
	free(numbering->keys.items);
	free(numbering->slots);
}

void numbering_shrink(struct numbering *numbering)
{
	free(TAKE(numbering->slots));
	numbering->bits = 0;
}

static uint32_t hash_words(const char *key, size_t size)
{
	uint32_t hash = 0;

	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, key + at, sizeof(word));
		hash = hash_number(((uint64_t)hash << 29) + hash + word + 1, 32);
	}
	return hash;
}

static size_t size_of_key(const struct numbering *numbering, size_t number)
{
	const struct numbered_key *key = &numbering->keys.items[number];
	size_t end = number + 1 < numbering->keys.count ? key[1].start : numbering->words.count;

	return (end - key->start) * sizeof(uint32_t);
}

static uint32_t *find_slot(const struct numbering *numbering, const void *key, size_t size,
			   uint32_t hash)
{
	for (uint32_t i = hash >> (32 - numbering->bits);; i++) {
		uint32_t *slot = &numbering->slots[i & ((1U << numbering->bits) - 1)];
		uint32_t other = *slot - 1;

		if (!*slot || (numbering->keys.items[other].hash == hash &&
			       size_of_key(numbering, other) == size &&
			       !memcmp(numbering_key(numbering, other), key, size)))
			return slot;
	}
}

static bool has_room(const struct numbering *numbering, unsigned int bits)
{
	return (numbering->keys.count + 1) * SLOTS_PER_KEY <= (size_t)1 << bits;
}

static int grow(struct numbering *numbering)
{
	unsigned int bits = FIRST_BITS;

	while (bits <= MAX_BITS && !has_room(numbering, bits))
		bits++;
	numbering_shrink(numbering);
	numbering->slots = bits <= MAX_BITS ? calloc((size_t)1 << bits, sizeof(uint32_t)) : NULL;
	if (!numbering->slots)
		return -ENOMEM;
	numbering->bits = bits;

	for (uint32_t i = 0; i < numbering->keys.count; i++)
		*find_slot(numbering, numbering_key(numbering, i), size_of_key(numbering, i),
			   numbering->keys.items[i].hash) = i + 1;
	return 0;
}

int numbering_find(struct numbering *numbering, const void *key, size_t size, uint32_t *number)
{
	if (!has_room(numbering, numbering->bits) && grow(numbering))
		return -ENOMEM;

	const struct numbered_key sought = { (uint32_t)numbering->words.count,
					     hash_words(key, size) };
	uint32_t *slot = find_slot(numbering, key, size, sought.hash);
	size_t end = sought.start + size / sizeof(uint32_t);
	bool is_new = !*slot;

	if (is_new) {
		if (end > INT32_MAX || !array_reserve(&numbering->words, end) ||
		    array_push(&numbering->keys, sought))
			return -ENOMEM;
		memcpy(numbering->words.items + sought.start, key, size);
		numbering->words.count = end;
		*slot = (uint32_t)numbering->keys.count;
	}
	*number = *slot - 1;
	return is_new;
}
