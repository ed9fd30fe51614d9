// SPDX-License-Identifier: LGPL-2.1-or-later
/* What is known about one kernel's loader: evidence, the user's word, and lessons. */
#include "layout/loader.h"

#include "layout/search.h"

int loader_new(const struct loader_evidence *evidence, struct loader **ret)
{
	struct loader *loader = calloc(1, sizeof(*loader));

	if (!loader)
		return -ENOMEM;
	evidence_digest(evidence ?: &(struct loader_evidence){}, &loader->evidence);
	*ret = loader;
	return 0;
}

void loader_free(struct loader *loader)
{
	free(loader);
}

static int state_value(struct loader *loader, enum trait trait, const char *value,
		       struct error *error)
{
	SCOPED(buffer_release) struct buffer values = {};
	uint32_t choice = choice_parse(trait, value);

	if (choice) {
		loader->stated[trait] = choice;
		return 0;
	}

	trait_write_values(&values, trait, UINT32_MAX);
	if (values.failed)
		return -ENOMEM;
	return fail(error, EINVAL, "trait %s takes %s, not '%.100s'", trait_info(trait)->name,
		    values.data, value);
}

int loader_state_trait(struct loader *loader, const char *statement, struct error *error)
{
	SCOPED(buffer_release) struct buffer names = {};

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		const char *value = statement;

		if (scan_literal(&value, trait_info(trait)->name) &&
		    (scan_literal(&value, "=") || !*value))
			return state_value(loader, trait, value, error);
		buffer_printf(&names, "%s%s", trait ? ", " : "", trait_info(trait)->name);
	}
	if (names.failed)
		return -ENOMEM;
	return fail(error, EINVAL, "unknown trait in '%.100s'; write NAME=VALUE with one of: %s",
		    statement, names.data);
}

bool loader_may_split(const struct loader *loader, const char *release)
{
	uint32_t stated = loader->stated[TRAIT_SPLIT_REGIONS];
	struct release parsed = release_parse(release);

	if (stated)
		return stated == BIT(true);
	return !parsed.base || parsed.reach >= RELEASE(6, 4);
}

static void apply_lesson(const struct lesson *lesson, struct knowledge *known)
{
	uint32_t possible = lesson->overrules ? lesson->possible :
						lesson->possible & known->possible;

	if (!possible)
		return;
	if (possible != known->possible)
		known->source = __builtin_popcount(possible) == 1 ? FROM_ADDRESSES : NULL;
	known->possible = possible;
	known->usual = first_choice((possible & BIT(lesson->usual)) ?: possible);
}

void loader_facts(const struct loader *loader, const struct layout_request *request,
		  struct facts *facts)
{
	facts_gather(facts, &loader->evidence, request);
	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		struct knowledge *known = &facts->known[trait];
		uint32_t stated = loader->stated[trait];

		if (stated) {
			known->possible = stated;
			known->usual = first_choice(stated);
			known->source = FROM_USER;
		} else if (facts->arch == loader->taught_by) {
			apply_lesson(&loader->lessons[trait], known);
		}
	}
}

static void learn_trait(struct loader *loader, const struct trait_search *search, enum trait trait)
{
	const struct knowledge *known = &search->facts.known[trait];
	struct lesson *lesson = &loader->lessons[trait];
	uint32_t fitting = search->fitting[trait];
	unsigned int usual = search->best_trial.choice[trait];
	bool overrules = fitting & ~known->possible;

	/* The base narrowed the page size before the search began, and other bases may not. */
	if (fitting == known->possible && usual == known->usual && trait != TRAIT_PAGE_SIZE)
		return;

	/* One kernel loaded both modules, so two that disagree were not really explained. */
	if (lesson->possible && (fitting & ~lesson->possible) && overrules)
		loader->contradicted = true;

	lesson->overrules |= overrules;
	lesson->possible = fitting;
	lesson->usual = usual;
}

int loader_learn(struct loader *loader, const struct layout_request *request, struct error *error)
{
	SCOPED(search_release) struct trait_search search;
	int err = search_init(&search, loader, request, error);

	if (err)
		return err;

	search_settle(&search);
	if (search.cut_short || !search.facts.arch || request->object->debug_only ||
	    (loader->taught_by && loader->taught_by != search.facts.arch))
		return 0;

	loader->taught_by = search.facts.arch;
	loader->contradicted |= !search.found;
	for (enum trait trait = 0; search.found && trait < TRAIT_PUBLIC_COUNT; trait++)
		learn_trait(loader, &search, trait);
	return 0;
}
