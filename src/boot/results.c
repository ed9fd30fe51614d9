// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/results.h"

void *result_pool_alloc(struct result_pool *pool, size_t size, void (*release)(void *thing))
{
	void *thing = arena_alloc(&pool->arena, size);

	return !thing || array_push(&pool->owned, (struct owned){ thing, release }) ? NULL : thing;
}

static void clear_pool(struct result_pool *pool)
{
	array_for_each(owned, &pool->owned)
		owned->release(owned->thing);
	free(pool->owned.items);
	arena_release(&pool->arena);
	*pool = (struct result_pool){};
}

struct load_results *results_of_load(const struct boot *boot, const struct load *load)
{
	struct boot_results *results = boot->results;
	struct load_results *found = sorted_get(&results->of_loads, (uintptr_t)load);

	if (found)
		return found;
	found = arena_alloc(&results->pool.arena, sizeof(*found));
	if (!found)
		return NULL;
	found->key = (uintptr_t)load;
	return sorted_add(&results->of_loads, found) ? NULL : found;
}

void results_forget_loads(struct boot_results *results)
{
	sorted_release(&results->of_loads, NULL);
	table_release(&results->asked);
	clear_pool(&results->pool);
	*results = (struct boot_results){
		.image_pool = results->image_pool,
		.image = results->image,
		.debug_image = results->debug_image,
	};
}

void results_forget_image(struct boot_results *results)
{
	clear_pool(&results->image_pool);
	results->image = results->debug_image = NULL;
}
