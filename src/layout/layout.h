/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Where the kernel's loader puts each section of a module. No I/O: a file's headers and
 * relocations, the loader's traits and any known addresses go in; offsets and addresses come out.
 */
#pragma once

#include "base/buffer.h"
#include "formats/elf/object.h"
#include "kmodmap.h"

#define REGION_COUNT (KMODMAP_REGION_PERCPU + 1)

/* What is known about one kernel's module loader. */
struct loader;

/* The text of each file, or NULL. It is digested at once and not kept. */
struct loader_evidence {
	const char *config;
	const char *cpuinfo;
	const char *cmdline;
	const char *revidr; /* arm64: sys/devices/system/cpu/cpu0/regs/identification/revidr_el1 */
	const char *present_cpus; /* sys/devices/system/cpu/present */
};

struct layout_request {
	const struct object *object;
	const char *release; /* used when the file has no vermagic; may be NULL */
	uint64_t base; /* as in /proc/modules; 0 if unknown */
	const uint64_t *observed; /* true addresses by header index, 0 if unknown; may be NULL */
	const void *stub_counts; /* from layout_count_stubs(); if NULL, counted from @object */
	uint64_t listed_size; /* as in /proc/modules; 0 if unknown or not to be trusted */
	bool loading; /* @listed_size includes the init memory */
	bool skip_size_check; /* saves layout_compute() a walk through the symbol table */
	bool release_is_sure; /* the kernel that loaded the file has @release */
};

struct placement {
	uint64_t offset; /* from the start of the region; 0 for per-CPU data */
	uint64_t size; /* as the loader resized it */
	uint64_t address; /* observed, or implied by the base or by an observed section; else 0 */
	enum kmodmap_region region : 8;
	enum kmodmap_basis basis : 8; /* of the address, or failing that of the offset */
	bool loaded; /* the kernel gives it memory; otherwise nothing else is set */
	bool code;
	bool stub; /* a PLT or the like, which the loader fills */
	bool rests_on_traits; /* another loader could put it elsewhere */
};

struct layout {
	struct placement *sections; /* by header index */
	uint64_t region_size[REGION_COUNT]; /* to the end of the last section, unrounded */
	uint64_t page_size;
	uint64_t listed_size; /* what the file gives, if the request had a size to check; else 0 */
	bool size_differs; /* no possible traits give the request's size */
	bool size_disputes_traits; /* overruling one would, and would move code that stays loaded */
	bool split; /* each region is an allocation of its own, as since 6.4 */
	bool contradicted; /* no traits reproduce the observed addresses */
	uint32_t doubts; /* why some sections are assumed: a set for loader_describe_doubts() */
	uint32_t code_doubts; /* the part of @doubts that concerns code that stays loaded */
};

/* Whether the layout of a module's file depends on its relocations and code. */
bool layout_counts_stubs(const struct object *object);

/*
 * Reads all that a layout needs of a file's relocations and code, so that those need not be kept.
 * The caller frees *ret, also on failure. It is NULL if the architecture needs nothing.
 */
int layout_count_stubs(const struct object *object, void **ret, struct error *error);

int loader_new(const struct loader_evidence *evidence, struct loader **ret);
void loader_free(struct loader *loader);
DEFINE_AUTO(struct loader *, loader_free)

/* Takes the user's word, "NAME=VALUE", over all else. The error lists the valid names or values. */
int loader_state_trait(struct loader *loader, const char *statement, struct error *error);

/* Whether a kernel of @release, which may be NULL, may allocate each region by itself. */
bool loader_may_split(const struct loader *loader, const char *release);

/*
 * Pools the evidence of one boot's modules: observed addresses, bases and listed sizes. Pass only
 * files that are taken to be the loaded ones. Their order does not matter, and damaged ones are
 * skipped. Replaces what was learnt before. Returns 0 or -ENOMEM.
 */
int loader_pool(struct loader *loader, const struct layout_request *requests, size_t count);

/* One sentence: what was assumed, and the file or --trait option that would settle it. */
void loader_describe_doubts(const struct loader *loader, const struct object *object,
			    uint32_t doubts, struct buffer *text);

/*
 * The request's own observed addresses settle traits for this module. Its listed size is only
 * checked: sizes settle traits in loader_pool(). Safe on several threads at once. Fails only for a
 * damaged file or lack of memory.
 */
int layout_compute(const struct loader *loader, const struct layout_request *request,
		   struct layout *layout, struct error *error);
void layout_release(struct layout *layout);

/*
 * Writes the fewest "NAME=VALUE" statements, separated by spaces, that make the layout reproduce
 * the observed addresses. Writes nothing if none are needed or none would do.
 */
int layout_explain(const struct loader *loader, const struct layout_request *request,
		   struct buffer *text, struct error *error);

/* Writes every trait that bears on this file as "NAME=VALUE (source)", separated by commas. */
int layout_describe_traits(const struct loader *loader, const struct layout_request *request,
			   struct buffer *text, struct error *error);

static inline bool region_is_init(enum kmodmap_region region)
{
	return region >= KMODMAP_REGION_INIT_TEXT && region <= KMODMAP_REGION_INIT_DATA;
}
