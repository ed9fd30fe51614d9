/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Results by address: traces and lists of queries hold the same few thousand again and again. */
#pragma once

#include "base/memo.h"
#include "lookup/lookup.h"

/* A zeroed one is empty. */
struct lookup_cache {
	struct memo memo; /* an index into @lookups */
	ARRAY(struct lookup) lookups;
};

void cache_release(struct lookup_cache *cache);
void cache_clear(struct lookup_cache *cache);

/* NULL if it is not there. Like the next, the result is valid until a result is added. */
struct lookup *cache_find(struct lookup_cache *cache, uint64_t address, unsigned int flags);

/* Returns the cache's own copy, or NULL if memory ran out. A full cache starts afresh. */
struct lookup *cache_add(struct lookup_cache *cache, const struct lookup *lookup,
			 unsigned int flags);
