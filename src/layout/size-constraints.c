// SPDX-License-Identifier: LGPL-2.1-or-later
/* Settles traits by the listed sizes. Each file counts against the choices that miss its size. */
#include "layout/constraints.h"

/*
 * A stripped or rebuilt file can by chance have the size that another trait would give the right
 * file. So sizes settle nothing if more than one file in POOR_SHARE disagrees with the rest, and
 * otherwise it takes a lead of SAFE_LEAD files. Two are enough, one of them unstripped, if there
 * are LARGE_SET files or more and none disagrees.
 */
#define POOR_SHARE 8
#define SAFE_LEAD 3
#define LARGE_SET 24

struct listed_sizes {
	const struct module_set *modules;
	struct symbol_load **loads; /* by request; NULL where its size does not count */
};

/* One round of listed sizes. */
struct size_round {
	size_t files;
	size_t misfits; /* no combination of traits gives their size */
	uint32_t open[TRAIT_COUNT]; /* the choices that were possible before, for any file */
	uint32_t usual[TRAIT_COUNT];
	uint32_t refuted[TRAIT_COUNT]; /* the choices that an unstripped file speaks against */
	size_t against[TRAIT_COUNT]
		      [TRAIT_MAX_VALUES]; /* files that fit, but not with this choice */
};

static int read_size(const struct loader *loader, const struct layout_request *request,
		     const struct symbol_load *loads, struct size_round *round)
{
	SCOPED(search_release) struct trait_search search;
	struct error ignored;
	int err = search_init(&search, loader, request, &ignored);

	if (err)
		return err == -ENOMEM ? err : 0;

	if (request->observed)
		search_run(&search);

	struct size_check check = search_check_size(&search, loads);

	if (!check.made)
		return 0;

	round->files++;
	round->misfits += !check.fits;
	for (enum trait trait = 0; check.fits && trait < TRAIT_PUBLIC_COUNT; trait++) {
		const struct knowledge *known = &search.facts.known[trait];
		uint32_t refuted = known->possible & ~check.fitting[trait];

		round->open[trait] |= known->possible;
		round->usual[trait] |= BIT(known->usual);
		if (refuted & ~round->refuted[trait] && !looks_stripped(request->object))
			round->refuted[trait] |= refuted;
		for (unsigned int choice = 0; choice < TRAIT_MAX_VALUES; choice++)
			round->against[trait][choice] += !(check.fitting[trait] & BIT(choice));
	}
	return 0;
}

/* The fewest files that speak against any choice of a trait. */
static size_t dissent(const struct size_round *round, enum trait trait)
{
	size_t fewest = round->files - round->misfits;

	for (unsigned int choice = 0; choice < TRAIT_MAX_VALUES; choice++)
		fewest = MIN(fewest, round->against[trait][choice]);
	return fewest;
}

/* The lead in files that excludes a choice, or SIZE_MAX if the files are not to be trusted. */
static size_t lead_needed(const struct size_round *round)
{
	size_t odd = round->misfits;

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++)
		if (round->open[trait])
			odd = MAX(odd, round->misfits + dissent(round, trait));
	if (odd > round->files / POOR_SHARE)
		return SIZE_MAX;
	return round->files >= LARGE_SET && !odd ? 2 : SAFE_LEAD;
}

/* Returns whether a choice was newly excluded. */
static bool score_choices(const struct size_round *round, enum trait trait, size_t lead,
			  struct constraint *constraint)
{
	size_t fewest = dissent(round, trait);
	uint32_t favourites = 0;
	uint32_t outscored = 0;
	uint32_t excluded = 0;

	for (unsigned int choice = 0; choice < TRAIT_MAX_VALUES; choice++) {
		size_t against = round->against[trait][choice];

		if (against == fewest)
			favourites |= BIT(choice);
		if (against <= 2 * fewest)
			continue;
		outscored |= BIT(choice);
		if (against - fewest >=
		    (round->refuted[trait] & BIT(choice) ? lead : MAX(lead, SAFE_LEAD)))
			excluded |= BIT(choice);
	}

	/* A lead that is too small to settle the trait still shows what to assume. */
	if (round->usual[trait] & outscored)
		constraint->preferred = favourites;

	excluded &= round->open[trait] & ~constraint->excluded;
	constraint->excluded |= excluded;
	if (excluded)
		constraint->source = FROM_SIZES;
	return excluded;
}

static int read_sizes(const struct listed_sizes *sizes, struct size_round *round)
{
	const struct module_set *modules = sizes->modules;

	for (size_t i = 0; i < modules->count; i++)
		if (sizes->loads[i] &&
		    read_size(modules->loader, &modules->requests[i], sizes->loads[i], round))
			return -ENOMEM;
	return 0;
}

/* Walks each symbol table once, for all rounds. */
static int count_symbols(struct listed_sizes *sizes)
{
	const struct module_set *modules = sizes->modules;

	sizes->loads = calloc(modules->count, sizeof(struct symbol_load *));
	if (!sizes->loads)
		return -ENOMEM;

	for (size_t i = 0; i < modules->count; i++) {
		const struct layout_request *request = &modules->requests[i];

		if (!request->listed_size || !takes_part(modules, request))
			continue;
		sizes->loads[i] = symbol_loads_count(request->object);
		if (!sizes->loads[i])
			return -ENOMEM;
	}
	return 0;
}

static void listed_sizes_release(struct listed_sizes *sizes)
{
	for (size_t i = 0; sizes->loads && i < sizes->modules->count; i++)
		free(sizes->loads[i]);
	free(sizes->loads);
}

int constrain_by_sizes(const struct module_set *modules)
{
	SCOPED(listed_sizes_release) struct listed_sizes sizes = { .modules = modules };
	struct loader *loader = modules->loader;
	const struct loader before = *loader;
	size_t lead = 0;

	if (count_symbols(&sizes))
		return -ENOMEM;

	for (bool changed = true; changed;) {
		struct size_round round = {};

		if (read_sizes(&sizes, &round))
			return -ENOMEM;

		size_t needed = lead_needed(&round);

		/* An open trait can hide a bad file. If one shows only now, start over with more
		 * care. */
		if (lead && needed > lead) {
			*loader = before;
			lead = needed;
			continue;
		}

		lead = MAX(lead, needed);
		changed = false;
		for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++)
			changed |= score_choices(&round, trait, lead, &loader->constraints[trait]);
	}
	return 0;
}
