// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Pools what the modules of one boot show of its loader. Evidence is taken in rounds. Within a
 * round every module is judged by the same knowledge, so their order makes no difference. What one
 * round settles can let the next settle more.
 */
#include "layout/constraints.h"

/* One round of observed addresses. */
struct address_round {
	struct constraint constraints[TRAIT_COUNT];
	uint32_t open[TRAIT_COUNT]; /* the choices that fit any module */
	bool may_overrule;
	bool contradicted;
};

/* The architecture of more than half of the files, or NULL. */
static const struct arch *common_arch(const struct module_set *modules)
{
	const struct arch *leader = NULL;
	size_t lead = 0;
	size_t matching = 0;

	for (size_t i = 0; i < modules->count; i++) {
		const struct arch *arch = arch_of(modules->requests[i].object);

		leader = lead ? leader : arch;
		lead = arch == leader ? lead + 1 : lead - 1;
	}
	for (size_t i = 0; i < modules->count; i++)
		matching += arch_of(modules->requests[i].object) == leader;
	return matching > modules->count / 2 ? leader : NULL;
}

/* A base starts a page, so any base rules out the larger page sizes for all modules. */
static void constrain_by_bases(const struct module_set *modules)
{
	const struct trait_info *info = trait_info(TRAIT_PAGE_SIZE);
	struct constraint *constraint = &modules->loader->constraints[TRAIT_PAGE_SIZE];

	constraint->source = FROM_BASE;
	for (size_t i = 0; i < modules->count; i++) {
		const struct layout_request *request = &modules->requests[i];

		if (request->base % SMALLEST_PAGE || !takes_part(modules, request))
			continue;
		for (unsigned int choice = 0; choice < info->value_count; choice++)
			if (request->base % info->values[choice])
				constraint->excluded |= BIT(choice);
	}
}

static int read_addresses(const struct loader *loader, const struct layout_request *request,
			  struct address_round *round)
{
	SCOPED(search_release) struct trait_search search;
	struct error ignored; /* a damaged file is reported when it is laid out */
	int err = search_init(&search, loader, request, &ignored);

	if (err)
		return err == -ENOMEM ? err : 0;

	search_run(&search);
	if (search.cut_short)
		return 0;
	if (!search.found || (search.overruled && !round->may_overrule)) {
		round->contradicted = true;
		return 0;
	}

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		const struct knowledge *known = &search.facts.known[trait];
		struct constraint *constraint = &round->constraints[trait];
		unsigned int best = search.best_trial.choice[trait];

		round->open[trait] |= search.fitting[trait];
		constraint->excluded |= known->possible & ~search.fitting[trait];
		constraint->accepted |= search.fitting[trait] & ~known->possible;
		if (best != known->usual)
			constraint->preferred |= BIT(best);
	}
	return 0;
}

/* Returns whether any choice was newly excluded or accepted. */
static bool merge_constraint(struct constraint *constraint, const struct constraint *more)
{
	bool changed = (more->excluded & ~constraint->excluded) ||
		       (more->accepted & ~constraint->accepted);

	constraint->excluded |= more->excluded;
	constraint->accepted |= more->accepted;
	constraint->preferred |= more->preferred;
	if (changed)
		constraint->source = FROM_ADDRESSES;
	return changed;
}

/*
 * Only the first round may overrule other evidence. One kernel loaded all the modules, so after
 * that each must fit what the others have shown.
 */
static int constrain_by_addresses(const struct module_set *modules)
{
	struct loader *loader = modules->loader;

	for (bool first = true, changed = true; changed && !loader->contradicted; first = false) {
		struct address_round round = { .may_overrule = first };

		for (size_t i = 0; i < modules->count; i++) {
			const struct layout_request *request = &modules->requests[i];

			if (request->observed && takes_part(modules, request) &&
			    read_addresses(loader, request, &round))
				return -ENOMEM;
		}

		changed = false;
		for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
			changed |= merge_constraint(&loader->constraints[trait],
						    &round.constraints[trait]);
			if (round.open[trait] &&
			    !(round.open[trait] & ~loader->constraints[trait].excluded))
				round.contradicted = true;
		}
		loader->contradicted = round.contradicted;
	}
	return 0;
}

int loader_pool(struct loader *loader, const struct layout_request *requests, size_t count)
{
	const struct module_set modules = { loader, requests, count };

	memset(loader->constraints, 0, sizeof(loader->constraints));
	loader->contradicted = false;
	loader->constrained_arch = common_arch(&modules);
	if (!loader->constrained_arch)
		return 0;

	constrain_by_bases(&modules);
	return constrain_by_addresses(&modules) ?: constrain_by_sizes(&modules);
}
