// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/cache.h"

#define CAPACITY 30000

/* A kind is never 0. */
#define KIND_OF(flags) ((flags) | 1U << 31)

void cache_release(struct lookup_cache *cache)
{
	memo_release(&cache->memo);
	free(cache->lookups.items);
}

void cache_clear(struct lookup_cache *cache)
{
	memo_clear(&cache->memo);
	cache->lookups.count = 0;
}

struct lookup *cache_find(struct lookup_cache *cache, uint64_t address, unsigned int flags)
{
	if (!cache->lookups.count)
		return NULL;

	const struct memo_slot *slot = memo_find(&cache->memo, address, KIND_OF(flags));

	return slot->kind ? &cache->lookups.items[slot->result] : NULL;
}

struct lookup *cache_add(struct lookup_cache *cache, const struct lookup *lookup,
			 unsigned int flags)
{
	uint64_t address = lookup->answer.address;

	if (cache->lookups.count == CAPACITY)
		cache_clear(cache);

	uint32_t index = (uint32_t)cache->lookups.count;

	if (memo_reserve_for_cache(&cache->memo, 1) || array_push(&cache->lookups, *lookup))
		return NULL;
	memo_fill(&cache->memo, memo_find(&cache->memo, address, KIND_OF(flags)), address,
		  KIND_OF(flags), index);
	return &cache->lookups.items[index];
}
