/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A load: one module, or one piece of generated code, at one place and for some time. */
#pragma once

#include "base/build-id.h"
#include "base/span.h"
#include "formats/memory/memory-modules.h"

/*
 * Times are the moments of a recording's records. A question without one has this. It comes after
 * them all, as lists are saved after a recording.
 */
#define ANY_TIME (UINT64_MAX - 1)
#define FOREVER UINT64_MAX

#define ALWAYS ((struct span){ 0, FOREVER })

enum load_kind {
	LOAD_MODULE,
	LOAD_GENERATED, /* a BPF program, a trampoline or the like */
	LOAD_INFERRED, /* one region of a module, from --infer */
	LOAD_KINDS,
};

/* Who says that a module is loaded, from the least trusted to the most. */
enum origin {
	ORIGIN_NONE, /* nobody: it was only asked about, or inferred */
	ORIGIN_SEEN, /* kallsyms, sysfs or a trace */
	ORIGIN_LIST,
	ORIGIN_RECORDING,
	ORIGIN_USER, /* --load */
};

/* A module's mapping, just as perf recorded it. */
struct record {
	const char *path; /* a file or "[name]" */
	uint64_t start;
	uint64_t length;
	struct build_id build_id;
};

/* What --infer found in a module's file. */
struct inferred_region {
	enum kmodmap_region region;
	size_t call_count;
	uint64_t calls[]; /* the addresses of those that agree with the frames */
};

struct load {
	const char *name; /* a module's has underscores */
	const char *owner; /* of generated code, as kallsyms puts it in brackets */
	enum load_kind kind;
	enum origin origin;
	enum module_life life;

	uint64_t start; /* a module's base; 0 if unknown */
	uint64_t size; /* 0 if unknown. Since 6.4 a module's is the sum of scattered regions */
	uint64_t listed_base; /* if a list gives one that only the file can show to fit @start */
	bool start_may_be_text; /* on s390 perf records the address of .text instead */
	bool size_is_exact; /* as /proc/modules has it, and not cut short by perf */
	bool in_list;
	bool is_unrecorded; /* the recording lacks it, so it was loaded after that began */
	bool build_id_was_shared; /* perf gave it to several modules, so it is not used */
	struct build_id build_id;

	struct span when; /* it is looked up during this time; the table of loads sets the end */
	struct span proven; /* if @why_unproven is set, only this time is free of that doubt */
	const char *why_unproven;
	const char *why_doubted; /* at any time */

	/* Each of these may be NULL. */
	const char *file; /* from the user, or from --infer */
	const struct record *record;
	const struct memory_module *memory;
	const struct inferred_region *inferred;
	struct stored_file *previous_file; /* what it had before a refresh */
	const struct load *earlier; /* the load of that name which this one replaced */
};

typedef ARRAY(struct load) load_array;

static inline bool load_is_in_kernel(const struct load *load)
{
	return load->origin != ORIGIN_NONE;
}

/* The base, unless that takes the module's file to find. Or 0. */
static inline uint64_t load_base(const struct load *load)
{
	return load->start_may_be_text ? 0 : load->start;
}

/* The region that holds an address. Per-CPU data and freed init sections lie in none. */
static inline const struct memory_region *memory_region_at(const struct memory_module *module,
							   uint64_t address)
{
	array_for_each(region, &module->regions)
		if (address - region->start < region->size)
			return region;
	return NULL;
}
