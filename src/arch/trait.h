/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Traits: the ways in which module loaders differ, by release, configuration, CPU or boot option.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum trait {
	TRAIT_SPLIT_REGIONS,
	TRAIT_SPLIT_DATA,
	TRAIT_PAGE_GAPS,
	TRAIT_PAGE_SIZE,
	TRAIT_MODULE_UNLOAD,
	TRAIT_EXIT_IN_INIT,
	TRAIT_SMP,
	TRAIT_RO_AFTER_INIT,
	TRAIT_RO_JUMP_TABLE,
	TRAIT_RO_STATIC_CALLS,
	TRAIT_ALLOC_TAG_POOL,
	TRAIT_STUB_SIZE,
	TRAIT_FTRACE_STUBS,
	TRAIT_ERRATUM_843419,
	TRAIT_BRANCH_PLTS,
	TRAIT_PLT_PARTITION,
	TRAIT_CACHE_LINE,
	TRAIT_UNWIND_IN_INIT,
	TRAIT_UNWIND_IN_TEXT,
	TRAIT_SPARE_STUB,
	TRAIT_OOL_STUB_SIZE,
	TRAIT_EXPOLINES,
	TRAIT_PLT_MERGE,
	TRAIT_PUBLIC_COUNT,

	/* Chance in the kernel's unstable sort: a fact about one file, so never stated or learnt.
	 */
	TRAIT_UNLUCKY_SORT = TRAIT_PUBLIC_COUNT,
	TRAIT_COUNT,
};

#define TRAIT_MAX_VALUES 8
#define BIT(number) (UINT32_C(1) << (number))

struct trait_info {
	const char *name;
	const char *meaning;
	unsigned int value_count;
	uint32_t values[TRAIT_MAX_VALUES]; /* no and yes are 0 and 1 */
};

const struct trait_info *trait_info(enum trait trait);

/* What is known of one trait. A choice is an index into its values; the sets hold choices. */
struct knowledge {
	uint32_t conceivable; /* on this architecture, whatever the evidence says */
	uint32_t possible; /* by the evidence; one member if the trait is firm */
	unsigned int usual; /* a member of @possible */
	const char *source; /* if firm, what settled it; otherwise the file that would, or NULL */
};

/*
 * A walk through the combinations of traits. Only those that a layout asks for are varied, so a
 * trait that does not bear on a file costs nothing. The first combination is the usual one.
 */
struct trial {
	const struct knowledge *known; /* by trait */
	unsigned int budget; /* how many traits may go against the evidence at once */
	unsigned int choice[TRAIT_COUNT];
	uint32_t asked; /* a set of traits */
	enum trait order[TRAIT_COUNT]; /* in which they were first asked for */
	unsigned int depth;
};

void trial_start(struct trial *trial, const struct knowledge *known, unsigned int budget);

/* The trait's value in the current combination. */
uint32_t trial_ask(struct trial *trial, enum trait trait);

/* Moves to the next combination; false if there is none. */
bool trial_next(struct trial *trial);

/* The set of traits in which two combinations differ. */
uint32_t trial_difference(const struct trial *a, const struct trial *b);
