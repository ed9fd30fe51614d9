// SPDX-License-Identifier: LGPL-2.1-or-later
#include "arch/trait.h"

#include "base/macros.h"

#define NUMBERS(...)                               \
	ARRAY_SIZE(((uint32_t[]){ __VA_ARGS__ })), \
	{                                          \
		__VA_ARGS__                        \
	}
#define YES_OR_NO NUMBERS(0, 1)

/* The names and values are a promise to users. doc/layout.md describes them. */
static const struct trait_info traits[TRAIT_COUNT] = {
	[TRAIT_SPLIT_REGIONS] = { "split-regions", "an allocation for each region", YES_OR_NO },
	[TRAIT_SPLIT_DATA] = { "split-data", "data allocated apart from code", YES_OR_NO },
	[TRAIT_PAGE_GAPS] = { "page-gaps", "a new page for each region", YES_OR_NO },
	[TRAIT_PAGE_SIZE] = { "page-size", "bytes in a page",
			      NUMBERS(4096, 8192, 16384, 32768, 65536, 262144) },
	[TRAIT_MODULE_UNLOAD] = { "module-unload", "support for unloading", YES_OR_NO },
	[TRAIT_EXIT_IN_INIT] = { "exit-in-init", "unused exit code loaded as init", YES_OR_NO },
	[TRAIT_SMP] = { "smp", "per-CPU data allocated apart", YES_OR_NO },
	[TRAIT_RO_AFTER_INIT] = { "ro-after-init", "a region sealed after init", YES_OR_NO },
	[TRAIT_RO_JUMP_TABLE] = { "ro-jump-table", "__jump_table sealed after init", YES_OR_NO },
	[TRAIT_RO_STATIC_CALLS] = { "ro-static-calls", ".static_call_sites sealed after init",
				    YES_OR_NO },
	[TRAIT_ALLOC_TAG_POOL] = { "alloc-tag-pool", "allocation tags kept apart", YES_OR_NO },
	[TRAIT_STUB_SIZE] = { "stub-size", "bytes in a PLT entry",
			      NUMBERS(12, 16, 20, 22, 48, 56) },
	[TRAIT_FTRACE_STUBS] = { "ftrace-stubs", "PLT entries kept for ftrace", NUMBERS(0, 1, 2) },
	[TRAIT_ERRATUM_843419] = { "erratum-843419", "the Cortex-A53 workaround", YES_OR_NO },
	[TRAIT_BRANCH_PLTS] = { "branch-plts", "PLT entries for far branches", YES_OR_NO },
	[TRAIT_PLT_PARTITION] = { "plt-partition", "sorting of far branches alone", YES_OR_NO },
	[TRAIT_CACHE_LINE] = { "cache-line", "bytes in a cache line", NUMBERS(32, 64, 128) },
	[TRAIT_UNWIND_IN_INIT] = { "unwind-in-init", "unwind tables freed with init code",
				   YES_OR_NO },
	[TRAIT_UNWIND_IN_TEXT] = { "unwind-in-text", "unwind tables among code", YES_OR_NO },
	[TRAIT_SPARE_STUB] = { "spare-stub", "an empty stub after the last", YES_OR_NO },
	[TRAIT_OOL_STUB_SIZE] = { "ool-stub-size", "bytes in an out-of-line ftrace stub",
				  NUMBERS(0, 16, 24) },
	[TRAIT_EXPOLINES] = { "expolines", "Spectre v2 thunks", YES_OR_NO },
	[TRAIT_PLT_MERGE] = { "plt-merge", "PLT entries shared by sections", YES_OR_NO },
	[TRAIT_UNLUCKY_SORT] = { NULL, NULL, YES_OR_NO },
};

const struct trait_info *trait_info(enum trait trait)
{
	return &traits[trait];
}

void trial_start(struct trial *trial, const struct knowledge *known, unsigned int budget)
{
	*trial = (struct trial){ .known = known, .budget = budget };
	for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
		trial->choice[trait] = known[trait].usual;
}

uint32_t trial_ask(struct trial *trial, enum trait trait)
{
	if (!(trial->asked & BIT(trait))) {
		trial->asked |= BIT(trait);
		trial->order[trial->depth++] = trait;
	}
	return traits[trait].values[trial->choice[trait]];
}

/* The set of traits whose choice goes against the evidence. */
static uint32_t trial_overruled(const struct trial *trial)
{
	uint32_t set = 0;

	for (unsigned int i = 0; i < trial->depth; i++) {
		enum trait trait = trial->order[i];

		if (!(trial->known[trait].possible & BIT(trial->choice[trait])))
			set |= BIT(trait);
	}
	return set;
}

/* The usual choice comes first, then the others in order. After the last it is usual again. */
static bool next_choice(struct trial *trial, enum trait trait)
{
	const struct knowledge *known = &trial->known[trait];
	unsigned int current = trial->choice[trait];
	uint32_t left = known->possible;

	trial->choice[trait] = known->usual;
	if (trial->budget > (unsigned int)__builtin_popcount(trial_overruled(trial)))
		left |= known->conceivable;
	left &= ~BIT(known->usual);
	if (current != known->usual)
		left &= ~(BIT(current + 1) - 1);
	if (left)
		trial->choice[trait] = (unsigned int)__builtin_ctz(left);
	return left;
}

/* What a layout asks for depends on earlier answers, so the latest question varies first. */
bool trial_next(struct trial *trial)
{
	for (; trial->depth; trial->depth--) {
		enum trait trait = trial->order[trial->depth - 1];

		if (next_choice(trial, trait))
			return true;
		trial->asked &= ~BIT(trait);
	}
	return false;
}

uint32_t trial_difference(const struct trial *a, const struct trial *b)
{
	uint32_t set = 0;

	for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
		if (a->choice[trait] != b->choice[trait])
			set |= BIT(trait);
	return set;
}
