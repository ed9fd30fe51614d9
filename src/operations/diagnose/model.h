/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * How perf names a module address from the module's file. It takes the module's mapping to begin
 * with .text and to mirror the file from there on. No I/O; doc/hacking.md has the evidence.
 */
#pragma once

#include "formats/elf/symbols.h"

struct perf_version {
	unsigned int major;
	unsigned int minor;
};

/* Reads the first two numbers of a text like "6.1" or "6.12.0-rc3". */
bool perf_version_parse(const char *text, struct perf_version *version);

static inline bool perf_version_before(struct perf_version version, unsigned int major,
				       unsigned int minor)
{
	return version.major < major || (version.major == major && version.minor < minor);
}

enum naming {
	NAMED_RIGHTLY,
	LEFT_UNKNOWN,
	MISNAMED,
};

struct mapped_symbol {
	uint64_t start; /* in the file, as is @end */
	uint64_t end;
	const struct symbol *symbol;
};

/* One module as perf sees it. */
struct perf_view {
	const struct object *object;
	const struct symbol_table *table;
	uint64_t mapped_from; /* the file offset that stands for the start of the mapping */
	uint64_t joined_up_to; /* code that starts no later in the file is mapped with .text */
	ARRAY(struct mapped_symbol) symbols; /* sorted */
};

/* The view borrows from @object and @table. Returns 0 or -ENOMEM; release it either way. */
int perf_view_init(struct perf_view *view, struct perf_version version, const struct object *object,
		   const struct symbol_table *table);
void perf_view_release(struct perf_view *view);

/* Whether perf looks for the symbols of this section in the module's mapping at all. */
bool perf_view_maps(const struct perf_view *view, uint32_t section);

/* What perf makes of a byte of a section that truly lies @distance into the mapping. */
enum naming perf_view_judge(const struct perf_view *view, uint32_t section, uint64_t offset,
			    uint64_t distance);
