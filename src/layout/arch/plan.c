// SPDX-License-Identifier: LGPL-2.1-or-later
/* What several architectures do to a plan. */
#include "layout/arch/arch.h"

void plan_table(struct plan *plan, uint32_t index, enum table_kind kind, uint64_t alignment,
		uint64_t size)
{
	struct slot *slot = &plan->slots[index];

	slot->allocated = true;
	slot->executable = kind == CODE_TABLE;
	slot->writable = false;
	slot->stub = true;
	slot->alignment = alignment;
	slot->size = size;
}

bool plan_is_init(struct plan *plan, uint32_t index)
{
	const struct slot *slot = &plan->slots[index];

	return slot->init || (slot->exit && !trial_ask(plan->trial, TRAIT_MODULE_UNLOAD) &&
			      trial_ask(plan->trial, TRAIT_EXIT_IN_INIT));
}
