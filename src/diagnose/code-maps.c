// SPDX-License-Identifier: LGPL-2.1-or-later
#include "diagnose/code-maps.h"

static bool is_in_module_mapping(const struct code_maps *maps, uint64_t address)
{
	array_for_each(module, maps->modules)
		if (address - (*module)->recorded.start < (*module)->recorded.length)
			return true;
	return false;
}

/*
 * Mirrors machine__process_ksymbol(). Code that starts inside a mapping gets none of its own, and
 * when it goes away it takes that other mapping with it.
 */
int code_maps_hear(struct code_maps *maps, const struct perf_code *code)
{
	struct range *mapping = space_find(&maps->space, code->start);

	if (code->removed)
		return mapping ? space_remove(&maps->space, mapping) : 0;
	if (mapping || is_in_module_mapping(maps, code->start))
		return 0;

	mapping = arena_alloc(&maps->arena, sizeof(*mapping));
	if (!mapping)
		return -ENOMEM;
	mapping->start = code->start;
	mapping->end = add_saturating(code->start, code->length);
	return space_insert(&maps->space, mapping);
}

enum naming code_maps_judge(const struct code_maps *maps, uint64_t start, uint64_t address)
{
	const struct range *mapping = space_find(&maps->space, address);

	if (!mapping)
		return LEFT_UNKNOWN;
	return mapping->start == start ? NAMED_RIGHTLY : MISNAMED;
}

void code_maps_release(struct code_maps *maps)
{
	space_release(&maps->space);
	arena_release(&maps->arena);
}
