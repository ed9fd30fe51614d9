/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Spots by address: profiles hit the same few thousand again and again. The spots lie close
 * together behind a small index, as the time goes to the processor's own cache misses.
 */
#pragma once

#include "lookup/spot.h"

#define CACHE_INDEX_BITS 16
#define CACHE_CAPACITY (1 << (CACHE_INDEX_BITS - 1))

struct cached_spot {
	unsigned int flags;
	struct spot spot;
};

/* A zeroed one is empty. */
struct spot_cache {
	uint16_t index[1 << CACHE_INDEX_BITS]; /* into @entries, whose first is unused; 0: free */
	uint16_t count;
	struct cached_spot entries[1 + CACHE_CAPACITY];
};

static inline uint16_t cache_first_slot(uint64_t address)
{
	return (uint16_t)(address * 0x9e3779b97f4a7c15 >> (64 - CACHE_INDEX_BITS));
}

/* The slot of the index that leads to a spot, or else the free one where it belongs. */
static inline uint16_t *cache_slot(struct spot_cache *cache, uint64_t address, unsigned int flags)
{
	for (uint16_t i = cache_first_slot(address);; i++) {
		const struct cached_spot *entry = &cache->entries[cache->index[i]];

		if (!cache->index[i] ||
		    (entry->spot.answer.address == address && entry->flags == flags))
			return &cache->index[i];
	}
}

static inline struct spot *cache_find(struct spot_cache *cache, uint64_t address,
				      unsigned int flags)
{
	uint16_t entry = *cache_slot(cache, address, flags);

	return entry ? &cache->entries[entry].spot : NULL;
}

static inline void cache_clear(struct spot_cache *cache)
{
	if (cache->count)
		memset(cache->index, 0, sizeof(cache->index));
	cache->count = 0;
}

/* Returns the cache's own copy. A full cache starts afresh. */
static inline struct spot *cache_add(struct spot_cache *cache, const struct spot *spot,
				     unsigned int flags)
{
	if (cache->count == CACHE_CAPACITY)
		cache_clear(cache);
	*cache_slot(cache, spot->answer.address, flags) = ++cache->count;
	cache->entries[cache->count] = (struct cached_spot){ flags, *spot };
	return &cache->entries[cache->count].spot;
}
