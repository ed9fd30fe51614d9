/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds a module's file against its lines in kallsyms. */
#pragma once

#include "boot/symbol-list.h"
#include "formats/elf/symbols.h"

struct symbol_comparison {
	uint64_t *starts; /* by header index: where the symbols put each section, or 0 */
	const char *misplaced; /* a symbol that disagrees with the others of its section, or NULL */
	uint32_t misplaced_in;
	const char *missing; /* a listed function that the file lacks, or NULL */
	bool is_complete; /* every function that stays loaded is listed where the file has it */
};

/* Fills a zeroed result. Returns 0 or -ENOMEM; release it either way. */
int symbols_compare(const struct object *object, const kallsym_array *listed,
		    struct symbol_comparison *result);

static inline void symbol_comparison_release(struct symbol_comparison *result)
{
	free(result->starts);
}
