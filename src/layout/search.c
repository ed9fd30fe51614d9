// SPDX-License-Identifier: LGPL-2.1-or-later
#include "layout/search.h"

/* Sections placed in all, which bounds the time that a hostile file can take. */
#define WORK_LIMIT ((uint64_t)1 << 26)

int search_init(struct trait_search *search, const struct loader *loader,
		const struct layout_request *request, struct error *error)
{
	uint32_t count = request->object->section_count;

	*search = (struct trait_search){
		.loader = loader,
		.candidate.sections = calloc(count, sizeof(struct placement)),
		.work_left = WORK_LIMIT,
		.best.sections = calloc(count, sizeof(struct placement)),
		.doubts = calloc(count, sizeof(*search->doubts)),
	};
	if (!search->candidate.sections || !search->best.sections || !search->doubts)
		return -ENOMEM;

	loader_facts(loader, request, &search->facts);
	return placer_init(&search->placer, request, error);
}

void search_release(struct trait_search *search)
{
	placer_release(&search->placer);
	free(search->candidate.sections);
	free(search->best.sections);
	free(search->doubts);
}

/* Lays out the candidate, and tells whether it reproduces the observed addresses. */
static bool try_layout(struct trait_search *search, struct trial *trial)
{
	search->work_left -= MIN(search->work_left, search->facts.object->section_count);
	return place(&search->placer, search->facts.arch, trial, &search->candidate);
}

static bool advance(struct trait_search *search, struct trial *trial)
{
	if (!trial_next(trial))
		return false;
	search->cut_short = !search->work_left;
	return !search->cut_short;
}

static bool same_place(const struct placement *best, const struct placement *other)
{
	if (best->loaded != other->loaded || best->size != other->size ||
	    region_is_init(best->region) != region_is_init(other->region))
		return false;
	if (best->address)
		return best->address == other->address;
	return best->region == other->region && best->offset == other->offset;
}

/*
 * Notes the traits in @causes on each section that the candidate moves. A trait is varied alone
 * before it is varied together with others. So if one of @causes is known to move a section, the
 * others are not blamed for it.
 */
static void blame(struct trait_search *search, uint32_t causes)
{
	for (uint32_t i = 1; i < search->facts.object->section_count; i++)
		if (!(search->doubts[i] & causes) &&
		    !same_place(&search->best.sections[i], &search->candidate.sections[i]))
			search->doubts[i] |= causes;
}

static void keep_as_best(struct trait_search *search, const struct trial *trial)
{
	struct layout spare = search->best;

	search->best = search->candidate;
	search->candidate = spare;
	search->best_trial = *trial;
}

/* A trait that was not asked for makes no difference, so each of its choices fits. */
static void add_choices(uint32_t *fitting, const struct trial *trial)
{
	for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
		if (trial->asked & BIT(trait))
			fitting[trait] |= BIT(trial->choice[trait]);
		else
			fitting[trait] |= trial->known[trait].possible;
	}
}

static void record(struct trait_search *search, const struct trial *trial)
{
	if (search->found)
		blame(search, trial_difference(trial, &search->best_trial));
	else
		keep_as_best(search, trial);

	search->found = true;
	search->overruled = trial->budget;
	search->asked |= trial->asked;
	add_choices(search->fitting, trial);
}

void search_run(struct trait_search *search)
{
	struct trial trial;

	for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
		if (search->loader->stated[trait])
			search->facts.known[trait].conceivable = 0;

	for (unsigned int budget = 0; budget <= MAX_OVERRULED && !search->found; budget++) {
		trial_start(&trial, search->facts.known, budget);
		do {
			if (try_layout(search, &trial))
				record(search, &trial);
		} while (advance(search, &trial));
	}
	if (search->found)
		return;

	trial_start(&trial, search->facts.known, 0);
	try_layout(search, &trial);
	keep_as_best(search, &trial);
	search->asked = trial.asked;
}

static bool can_compute_size(const struct trait_search *search)
{
	const struct facts *facts = &search->facts;
	bool loading = search->placer.request->loading;

	if (!facts->arch || is_too_old(facts) || search->cut_short)
		return false;

	/* A debug file has no relocations, and more symbols than the module file. */
	if (facts->object->debug_only && (facts->arch->count || loading))
		return false;

	/* Older kernels kept the symbols of a loading module in several other ways. */
	return !loading || facts->symbol_types.belief == YES;
}

static uint64_t candidate_size(struct trait_search *search, struct trial *trial,
			       const struct symbol_load *loads)
{
	struct finding types = search->facts.symbol_types;
	uint64_t wanted = search->placer.request->listed_size;

	if (!is_sure(types) && listed_size(&search->placer, &search->candidate, trial, loads,
					   !is_likely(types)) == wanted)
		return wanted;
	return listed_size(&search->placer, &search->candidate, trial, loads, is_likely(types));
}

struct size_check search_check_size(struct trait_search *search, const struct symbol_load *loads)
{
	uint64_t wanted = search->placer.request->listed_size;
	struct size_check check = {};
	bool fits_addresses = false;
	struct trial trial;

	if (!can_compute_size(search))
		return check;

	trial_start(&trial, search->facts.known, search->overruled);
	do {
		/* The symbols are asked for last and move nothing, so the layout can stay. */
		if (!(trial.asked & BIT(TRAIT_KALLSYMS)))
			fits_addresses = try_layout(search, &trial);
		if (!fits_addresses && search->found)
			continue;

		uint64_t size = candidate_size(search, &trial, loads);

		if (size == wanted || !check.made)
			check.computed = size;
		check.made = true;
		if (size == wanted)
			add_choices(check.fitting, &trial);
	} while (advance(search, &trial));

	check.fits = check.computed == wanted;
	return search->cut_short ? (struct size_check){} : check;
}

static bool candidate_moves_code(const struct trait_search *search)
{
	for (uint32_t i = 1; i < search->facts.object->section_count; i++) {
		const struct placement *best = &search->best.sections[i];

		if (best->code && best->size && !region_is_init(best->region) &&
		    !same_place(best, &search->candidate.sections[i]))
			return true;
	}
	return false;
}

/* A stripped file explains any size, and so disputes nothing. */
bool search_size_disputes_traits(struct trait_search *search, const struct symbol_load *loads)
{
	uint64_t wanted = search->placer.request->listed_size;
	bool moves_code = false;
	struct trial trial;

	if (!search->found || looks_stripped(search->facts.object))
		return false;

	trial_start(&trial, search->facts.known, search->overruled + 1);
	do {
		if (try_layout(search, &trial) && candidate_size(search, &trial, loads) == wanted)
			moves_code = candidate_moves_code(search);
	} while (!moves_code && advance(search, &trial));
	return moves_code;
}

void search_doubt_arch(struct trait_search *search, enum doubt doubt)
{
	struct trial trial = search->best_trial;

	place(&search->placer, NULL, &trial, &search->candidate);
	blame(search, BIT(doubt));
}

bool search_nearest(struct trait_search *search, struct trial *nearest)
{
	int fewest = TRAIT_COUNT;
	struct trial usual;
	struct trial trial;

	trial_start(&usual, search->facts.known, 0);
	for (unsigned int budget = 0; budget <= MAX_OVERRULED && (int)budget < fewest; budget++) {
		trial_start(&trial, search->facts.known, budget);
		do {
			int changes = __builtin_popcount(trial_difference(&trial, &usual));

			if (try_layout(search, &trial) && changes < fewest) {
				fewest = changes;
				*nearest = trial;
			}
		} while (fewest && advance(search, &trial));
	}
	return fewest < TRAIT_COUNT;
}
