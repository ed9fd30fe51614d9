// SPDX-License-Identifier: LGPL-2.1-or-later
/* The layout of one module, and how far each part of it can be trusted. */
#include "layout/layout.h"

#include <inttypes.h>

#include "layout/search.h"

static uint32_t doubts_about_all(const struct trait_search *search)
{
	const struct facts *facts = &search->facts;
	uint32_t doubts = 0;

	if (!facts->arch)
		doubts |= BIT(DOUBT_UNKNOWN_MACHINE);
	else if (facts->arch->count && facts->object->debug_only)
		doubts |= BIT(DOUBT_DEBUG_FILE);

	if (is_too_old(facts))
		doubts |= BIT(DOUBT_TOO_OLD);

	if (search->cut_short)
		doubts |= BIT(DOUBT_TOO_MANY_CASES);
	else if (!search->found)
		doubts |= BIT(DOUBT_CONTRADICTED);
	else if (search->loader->contradicted && search->loader->constrained_arch == facts->arch)
		doubts |= BIT(DOUBT_CONTRADICTED_ELSEWHERE);
	return doubts;
}

static bool has_unchecked_rules(const struct facts *facts)
{
	const struct arch *arch = facts->arch;

	return arch && arch->adjust && facts->release.base < arch->trusted_since;
}

/*
 * Where the architecture changes no section, core text has had the same layout in every release.
 * Everything else has differed between kernels.
 */
static bool rests_on_traits(const struct arch *arch, const struct placement *section)
{
	if (section->region != KMODMAP_REGION_TEXT)
		return section->region != KMODMAP_REGION_PERCPU;
	return arch && arch->adjust && (section->offset || section->stub);
}

static void grade(struct trait_search *search, const uint64_t *observed)
{
	struct layout *layout = &search->best;
	uint32_t about_all = doubts_about_all(search);

	layout->contradicted = about_all & BIT(DOUBT_CONTRADICTED);
	for (uint32_t i = 1; i < search->facts.object->section_count; i++) {
		struct placement *section = &layout->sections[i];
		uint32_t doubts = search->doubts[i] | about_all;

		if (!section->loaded)
			continue;

		section->rests_on_traits = doubts || rests_on_traits(search->facts.arch, section);
		if (observed && observed[i] && section->region != KMODMAP_REGION_PERCPU) {
			section->address = observed[i];
			section->basis = KMODMAP_BASIS_OBSERVED;
			continue;
		}
		section->basis = doubts ? KMODMAP_BASIS_ASSUMED : KMODMAP_BASIS_COMPUTED;
		layout->doubts |= doubts;
		if (section->code && section->size && !region_is_init(section->region))
			layout->code_doubts |= doubts;
	}
}

static int check_extent(const struct object *object, const struct layout *layout,
			struct error *error)
{
	uint64_t top = object->is_64bit ? UINT64_MAX - 1 : UINT32_MAX;

	for (size_t region = 0; region < REGION_COUNT; region++)
		if (layout->region_size[region] > top)
			return fail(error, EOVERFLOW,
				    "%s: damaged: its sections are larger than the address space",
				    object->path);

	for (uint32_t i = 1; i < object->section_count; i++) {
		const struct placement *section = &layout->sections[i];

		if (add_saturating(section->address, section->size) > top)
			return fail(error, EOVERFLOW,
				    "%s: section %s, of size %#" PRIx64
				    ", would pass the end of the address space",
				    object->path, object->sections[i].name, section->size);
	}
	return 0;
}

static int check_size(struct trait_search *search)
{
	AUTO(free) struct symbol_load *loads = symbol_loads_count(search->facts.object);
	struct layout *layout = &search->best;

	if (!loads)
		return -ENOMEM;

	struct size_check check = search_check_size(search, loads);

	layout->listed_size = check.computed;
	layout->size_differs = check.made && !check.fits;
	layout->size_disputes_traits = layout->size_differs &&
				       search_size_disputes_traits(search, loads);
	return 0;
}

int layout_compute(const struct loader *loader, const struct layout_request *request,
		   struct layout *layout, struct error *error)
{
	SCOPED(search_release) struct trait_search search;
	int err = search_init(&search, loader, request, error);

	*layout = (struct layout){};
	if (err)
		return err;

	search_run(&search);
	if (has_unchecked_rules(&search.facts))
		search_doubt_arch(&search, DOUBT_UNCHECKED_RULES);
	grade(&search, request->observed);

	err = check_extent(request->object, &search.best, error);
	if (!err && request->listed_size && !request->skip_size_check)
		err = check_size(&search);
	if (err)
		return err;

	*layout = search.best;
	search.best = (struct layout){};
	return 0;
}

void layout_release(struct layout *layout)
{
	free(layout->sections);
	*layout = (struct layout){};
}
