// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/table.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct table_slot {
	const char *key;
	void *value;
};

/* FNV-1a, folded so that the low bits depend on all of it. */
static size_t hash(const char *key)
{
	uint64_t sum = 0xcbf29ce484222325;

	for (; *key; key++)
		sum = (sum ^ (unsigned char)*key) * 0x100000001b3;
	return (size_t)(sum ^ sum >> 32);
}

static struct table_slot *slot_for(const struct table *table, const char *key)
{
	for (size_t i = hash(key);; i++) {
		struct table_slot *slot = &table->slots[i & (table->capacity - 1)];

		if (!slot->key || strcmp(slot->key, key) == 0)
			return slot;
	}
}

int table_reserve(struct table *table, size_t count)
{
	struct table grown = { .count = table->count, .capacity = 16 };

	if (count <= table->capacity / 2)
		return 0;
	while (count > grown.capacity / 2)
		grown.capacity *= 2;
	grown.slots = calloc(grown.capacity, sizeof(*grown.slots));
	if (!grown.slots)
		return -ENOMEM;

	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].key)
			*slot_for(&grown, table->slots[i].key) = table->slots[i];
	free(table->slots);
	*table = grown;
	return 0;
}

void *table_get(const struct table *table, const char *key)
{
	return table->count ? slot_for(table, key)->value : NULL;
}

int table_put(struct table *table, const char *key, void *value)
{
	if (table_reserve(table, table->count + 1))
		return -ENOMEM;

	struct table_slot *slot = slot_for(table, key);

	table->count += !slot->key;
	*slot = (struct table_slot){ key, value };
	return 0;
}

void table_release(struct table *table)
{
	free(table->slots);
	*table = (struct table){};
}
