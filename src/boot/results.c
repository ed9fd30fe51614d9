// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/results.h"

void *owner_alloc(struct owner *owner, size_t size, void (*release)(void *thing))
{
	void *thing = arena_alloc(&owner->arena, size);

	return !thing || array_push(&owner->owned, (struct owned){ thing, release }) ? NULL : thing;
}

static void owner_clear(struct owner *owner)
{
	array_for_each(owned, &owner->owned)
		owned->release(owned->thing);
	free(owner->owned.items);
	arena_release(&owner->arena);
	*owner = (struct owner){};
}

struct load_results *results_of_load(const struct boot *boot, const struct load *load)
{
	struct boot_results *results = boot->results;
	struct load_results *found = sorted_get(&results->of_loads, (uintptr_t)load);

	if (found)
		return found;
	found = arena_alloc(&results->owner.arena, sizeof(*found));
	if (!found)
		return NULL;
	found->key = (uintptr_t)load;
	return sorted_add(&results->of_loads, found) ? NULL : found;
}

void results_forget_loads(struct boot_results *results)
{
	sorted_release(&results->of_loads, NULL);
	table_release(&results->asked);
	owner_clear(&results->owner);
	*results = (struct boot_results){
		.image_owner = results->image_owner,
		.image = results->image,
		.debug_image = results->debug_image,
	};
}

void results_forget_image(struct boot_results *results)
{
	owner_clear(&results->image_owner);
	results->image = results->debug_image = NULL;
}
