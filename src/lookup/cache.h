/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Spots by address: traces and lists of queries hold the same few thousand again and again. The
 * spots lie close together behind a small index, to stay in the processor's own cache.
 */
#pragma once

#include "lookup/spot.h"

#define CACHE_INDEX_BITS 16

struct cached_spot {
	unsigned int flags;
	struct spot spot;
};

/* A zeroed one is empty. */
struct spot_cache {
	uint16_t index[1 << CACHE_INDEX_BITS]; /* a hash table: 0, or an index into @entries plus 1
						*/
	ARRAY(struct cached_spot) entries;
};

void cache_release(struct spot_cache *cache);
void cache_clear(struct spot_cache *cache);

/* NULL if it is not there. Like the next, the result is valid until a spot is added. */
struct spot *cache_find(struct spot_cache *cache, uint64_t address, unsigned int flags);

/* Returns the cache's own copy, or NULL if memory ran out. A full cache starts afresh. */
struct spot *cache_add(struct spot_cache *cache, const struct spot *spot, unsigned int flags);
