// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/cache.h"

#define CAPACITY (1 << (CACHE_INDEX_BITS - 1))

void cache_release(struct spot_cache *cache)
{
	free(cache->entries.items);
}

void cache_clear(struct spot_cache *cache)
{
	if (cache->entries.count)
		memset(cache->index, 0, sizeof(cache->index));
	cache->entries.count = 0;
}

/* The slot of the index that leads to a spot, or else the free one where it belongs. */
static inline uint16_t *find_slot(struct spot_cache *cache, uint64_t address, unsigned int flags)
{
	for (uint16_t i = (uint16_t)hash_number(address, CACHE_INDEX_BITS);; i++) {
		uint16_t *slot = &cache->index[i];

		if (!*slot)
			return slot;

		const struct cached_spot *entry = &cache->entries.items[*slot - 1];

		if (entry->spot.answer.address == address && entry->flags == flags)
			return slot;
	}
}

struct spot *cache_find(struct spot_cache *cache, uint64_t address, unsigned int flags)
{
	uint16_t slot = *find_slot(cache, address, flags);

	return slot ? &cache->entries.items[slot - 1].spot : NULL;
}

struct spot *cache_add(struct spot_cache *cache, const struct spot *spot, unsigned int flags)
{
	if (cache->entries.count == CAPACITY)
		cache_clear(cache);
	if (array_push(&cache->entries, (struct cached_spot){ flags, *spot }))
		return NULL;

	*find_slot(cache, spot->answer.address, flags) = (uint16_t)cache->entries.count;
	return &cache->entries.items[cache->entries.count - 1].spot;
}
