// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where the sections of a module are, and how sure that is. */
#include "boot/evidence.h"
#include "boot/module-calls.h"

void module_release(struct module *module)
{
	layout_release(&module->layout);
	free(module->resident.items);
	if (!module->calls)
		return;
	call_map_release(&module->calls->core);
	call_map_release(&module->calls->init);
	free(module->calls);
}

enum kmodmap_state module_section_state(const struct module *module, uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];

	if (region_is_init(place->region) && module->load->life != MODULE_LOADING &&
	    load_is_in_kernel(module->load))
		return KMODMAP_STATE_FREED;
	return place->address ? KMODMAP_STATE_RESIDENT : KMODMAP_STATE_UNPLACED;
}

static int compare_sections(const void *left, const void *right)
{
	const struct resident_section *a = left;
	const struct resident_section *b = right;

	return COMPARE(a->address, b->address) ?: COMPARE(a->index, b->index);
}

int module_index_sections(struct module *module)
{
	for (uint32_t i = 1; i < module->object->section_count; i++) {
		const struct placement *place = &module->layout.sections[i];

		if (place->loaded && place->size &&
		    module_section_state(module, i) == KMODMAP_STATE_RESIDENT &&
		    array_push(&module->resident, (struct resident_section){ place->address, i }))
			return -ENOMEM;
	}
	array_sort(&module->resident, compare_sections);
	return 0;
}

uint32_t module_section_at(const struct module *module, uint64_t address)
{
	size_t after = array_upper_bound(&module->resident, address, address);

	if (!after)
		return 0;

	const struct resident_section *section = &module->resident.items[after - 1];

	if (address - section->address >= module->layout.sections[section->index].size)
		return 0;
	return section->index;
}

/* Whatever the layout assumed, a section lies where calls in it agree with the frames. */
static int place_inferred_region(struct module *module)
{
	const struct inferred_region *inferred = module->load->inferred;
	struct placement *places = module->layout.sections;

	for (uint32_t i = 1; i < module->object->section_count; i++)
		if (places[i].loaded && places[i].region == inferred->region)
			places[i].address = module->load->start + places[i].offset;
	if (module_index_sections(module))
		return -ENOMEM;
	for (size_t i = 0; i < inferred->call_count; i++)
		places[module_section_at(module, inferred->calls[i])].basis =
			KMODMAP_BASIS_COMPUTED;
	return 0;
}

int module_lay_out(const struct boot *boot, const struct module_file *file,
		   const struct loader *loader, struct module *module)
{
	module->name = file->load->name;
	module->load = file->load;
	module->file = file;
	module->object = file->stored ? file->stored->object : NULL;
	module->facts = file->facts;
	if (!file->stored || !module_has_layout(module))
		return 0;

	struct layout_request request = file_layout_request(boot, file);
	struct error ignored;
	int err = layout_compute(loader, &request, &module->layout, &ignored);

	/* The file has passed with its own loader. */
	if (err && err != -ENOMEM) {
		loader = file_own_loader(boot, file);
		err = layout_compute(loader, &request, &module->layout, &ignored);
	}
	module->loader = loader;
	module->calls = calloc(1, sizeof(*module->calls));
	if (err || !module->calls)
		return -ENOMEM;
	return module->load->inferred ? place_inferred_region(module) :
					module_index_sections(module);
}

uint64_t module_implied_base(const struct module *module)
{
	for (uint32_t i = 1; module_has_layout(module) && i < module->object->section_count; i++) {
		const struct placement *place = &module->layout.sections[i];

		if (place->region == KMODMAP_REGION_TEXT && place->size && place->address)
			return place->address - place->offset;
	}
	return 0;
}

struct facts module_facts_at(const struct boot *boot, const struct module *module, uint64_t at)
{
	const struct load *load = module->load;
	struct facts facts = module->facts;

	if (!span_has(load->proven, at))
		facts_add(&facts, FACT_TIME_UNPROVEN, load->why_unproven);
	if (load->kind != LOAD_MODULE || !module->file->base)
		return facts;

	/* A module that is recorded later in the middle of this one's code shows that it has gone.
	 */
	const struct load *next = boot->loads.has_later_modules ?
					  loads_above(&boot->loads, load->start, at) :
					  NULL;

	if (!span_has(load->when, at) ||
	    (next && next->when.from > load->when.from &&
	     next->start - module->file->base < module->file->code_size))
		facts_add(&facts, FACT_LOAD_DISPUTED,
			  boot_reason(boot,
				      "%s was there for only a part of the recording; `kmodmap "
				      "samples` gives each sample its own module",
				      load->name));
	return facts;
}

struct trust module_trust(const struct boot *boot, const struct module *module, uint64_t at)
{
	struct facts facts = module_facts_at(boot, module, at);

	return trust_in_file(&facts);
}

/* sysfs says where a section starts whichever file describes it. kallsyms needs the right file. */
enum kmodmap_basis module_section_basis(const struct module *module, const struct facts *facts,
					uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];
	bool kernel_said = place->basis == KMODMAP_BASIS_OBSERVED &&
			   module->file->seen != SEEN_IN_KALLSYMS;
	struct facts of_section = *facts;

	of_section.set |= place->code ? 0 : FACT(IS_DATA);
	return trust_decide(&of_section, kernel_said ? READ_FROM_SYSFS : READ_FROM_FILE,
			    place->basis)
		.basis;
}
