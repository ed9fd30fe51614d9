// SPDX-License-Identifier: LGPL-2.1-or-later
/* Mirrors layout_and_allocate() and layout_sections() in kernel/module/main.c. */
#include "layout/place.h"

#include "base/text.h"

/* The kernel's walks over the section headers, in order, and then what none of them places. */
enum pass {
	PASS_TEXT,
	PASS_RODATA,
	PASS_RO_AFTER_INIT,
	PASS_DATA,
	PASS_SMALL_DATA,
	PASS_INIT_TEXT,
	PASS_INIT_RODATA,
	PASS_INIT_DATA,
	PASS_INIT_SMALL_DATA,
	PASS_COUNT,
	PASS_ELSEWHERE = PASS_COUNT,
	PASS_NOT_LOADED,
};

static const enum kmodmap_region region_of_pass[PASS_COUNT] = {
	KMODMAP_REGION_TEXT,	    KMODMAP_REGION_RODATA,    KMODMAP_REGION_RO_AFTER_INIT,
	KMODMAP_REGION_DATA,	    KMODMAP_REGION_DATA,      KMODMAP_REGION_INIT_TEXT,
	KMODMAP_REGION_INIT_RODATA, KMODMAP_REGION_INIT_DATA, KMODMAP_REGION_INIT_DATA,
};

static bool is_read_by_loader_only(const char *name)
{
	return streq(name, ".modinfo") || streq(name, "__versions") ||
	       streq(name, "__version_ext_crcs") || streq(name, "__version_ext_names");
}

static void note_special(struct placer *placer, const char *name, uint32_t index)
{
	if (streq(name, ".data..percpu"))
		placer->special.percpu = index;
	else if (streq(name, ".codetag.alloc_tags"))
		placer->special.alloc_tags = index;
	else if (streq(name, ".data..ro_after_init"))
		placer->special.ro_after_init = index;
	else if (streq(name, "__jump_table"))
		placer->special.jump_table = index;
	else if (streq(name, ".static_call_sites"))
		placer->special.static_calls = index;
}

int placer_init(struct placer *placer, const struct layout_request *request, struct error *error)
{
	const struct object *object = request->object;

	*placer = (struct placer){
		.request = request,
		.pristine = calloc(object->section_count, sizeof(*placer->pristine)),
		.slots = calloc(object->section_count, sizeof(*placer->slots)),
		.passes = calloc(object->section_count, sizeof(*placer->passes)),
	};
	if (!placer->pristine || !placer->slots || !placer->passes)
		return -ENOMEM;

	/* Backwards: if two special sections have one name, the kernel finds the first. */
	for (uint32_t i = object->section_count - 1; i > 0; i--) {
		const struct object_section *section = &object->sections[i];
		bool allocated = section->flags & SHF_ALLOC;

		placer->pristine[i] = (struct slot){
			.size = section->size,
			.alignment = section->alignment,
			.allocated = allocated && !is_read_by_loader_only(section->name),
			.executable = section->flags & SHF_EXECINSTR,
			.writable = section->flags & SHF_WRITE,
			.init = starts_with(section->name, ".init"),
			.exit = starts_with(section->name, ".exit"),
		};
		if (allocated)
			note_special(placer, section->name, i);
	}
	return request->stub_counts ? 0 : layout_count_stubs(object, &placer->tally, error);
}

bool layout_counts_stubs(const struct object *object)
{
	const struct arch *arch = arch_of(object);

	return arch && arch->count;
}

int layout_count_stubs(const struct object *object, void **ret, struct error *error)
{
	*ret = NULL;
	return layout_counts_stubs(object) ? arch_of(object)->count(object, ret, error) : 0;
}

void placer_release(struct placer *placer)
{
	free(placer->tally);
	free(placer->pristine);
	free(placer->slots);
	free(placer->passes);
}

static bool is_sealed(const struct placer *placer, struct trial *trial, uint32_t index)
{
	if (index == placer->special.jump_table)
		return trial_ask(trial, TRAIT_RO_JUMP_TABLE);
	if (index == placer->special.static_calls)
		return trial_ask(trial, TRAIT_RO_STATIC_CALLS);
	return index == placer->special.ro_after_init && trial_ask(trial, TRAIT_RO_AFTER_INIT);
}

static enum pass pass_of(const struct placer *placer, struct plan *plan, uint32_t index)
{
	const struct slot *slot = &plan->slots[index];

	if (!slot->allocated)
		return PASS_NOT_LOADED;
	if (index == placer->special.percpu && trial_ask(plan->trial, TRAIT_SMP))
		return PASS_ELSEWHERE;
	if (index == placer->special.alloc_tags && slot->size &&
	    trial_ask(plan->trial, TRAIT_ALLOC_TAG_POOL))
		return PASS_ELSEWHERE;

	bool init = plan_is_init(plan, index);

	if (slot->exit && !init && !trial_ask(plan->trial, TRAIT_MODULE_UNLOAD))
		return PASS_NOT_LOADED;
	if (slot->small)
		return init ? PASS_INIT_SMALL_DATA : PASS_SMALL_DATA;
	if (slot->executable)
		return init ? PASS_INIT_TEXT : PASS_TEXT;
	if (!slot->writable)
		return init ? PASS_INIT_RODATA : PASS_RODATA;
	if (is_sealed(placer, plan->trial, index))
		return PASS_RO_AFTER_INIT;
	return init ? PASS_INIT_DATA : PASS_DATA;
}

static void assign_passes(struct placer *placer, struct plan *plan, struct layout *layout)
{
	placer->passes[0] = PASS_NOT_LOADED;
	for (uint32_t i = 1; i < plan->object->section_count; i++) {
		const struct slot *slot = &plan->slots[i];
		enum pass pass = pass_of(placer, plan, i);
		struct placement *section = &layout->sections[i];

		placer->passes[i] = (uint8_t)pass;
		*section = (struct placement){};
		if (pass == PASS_NOT_LOADED)
			continue;

		section->loaded = true;
		section->size = slot->size;
		section->stub = slot->stub;
		section->code = slot->executable && (slot->stub || placer->pristine[i].executable);
		if (pass < PASS_COUNT)
			section->region = region_of_pass[pass];
		else if (i == placer->special.percpu)
			section->region = KMODMAP_REGION_PERCPU;
		else
			section->region = KMODMAP_REGION_DATA;
	}
}

static bool begins_allocation(struct plan *plan, enum kmodmap_region region)
{
	return region == KMODMAP_REGION_INIT_TEXT || trial_ask(plan->trial, TRAIT_SPLIT_REGIONS) ||
	       (region == KMODMAP_REGION_RODATA && plan->object->machine == EM_PPC &&
		trial_ask(plan->trial, TRAIT_SPLIT_DATA));
}

/* Returns where it starts, given where the one before it ends. */
static uint64_t begin_region(struct plan *plan, struct regions *regions, enum kmodmap_region region,
			     uint64_t cursor)
{
	if (begins_allocation(plan, region)) {
		regions->allocation[region] = region;
		cursor = 0;
	} else {
		regions->allocation[region] = regions->allocation[region - 1];
		if (cursor && trial_ask(plan->trial, TRAIT_PAGE_GAPS))
			cursor = round_up(cursor, trial_ask(plan->trial, TRAIT_PAGE_SIZE));
	}
	regions->start[region] = cursor;
	return cursor;
}

/* Sums saturate, and the caller finds the overflow in the result. */
static void run_passes(const struct placer *placer, struct plan *plan, struct layout *layout,
		       struct regions *regions)
{
	uint64_t cursor = plan->text_start;

	for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
		enum kmodmap_region region = region_of_pass[pass];

		if (pass && region != region_of_pass[pass - 1])
			cursor = begin_region(plan, regions, region, cursor);
		for (uint32_t i = 1; i < plan->object->section_count; i++) {
			const struct slot *slot = &plan->slots[i];

			if (placer->passes[i] != pass)
				continue;
			cursor = round_up(add_saturating(cursor, slot->prepend), slot->alignment);
			layout->sections[i].offset = cursor - regions->start[region];
			cursor = add_saturating(cursor, slot->size);
		}
		layout->region_size[region] = cursor;
		if (cursor != UINT64_MAX)
			layout->region_size[region] -= regions->start[region];
	}
}

static uint64_t offset_in_allocation(const struct regions *regions, const struct placement *section)
{
	return add_saturating(regions->start[section->region], section->offset);
}

/*
 * An allocation lies where the base or its first observed section puts it. Returns whether all
 * other observed sections agree.
 */
static bool find_origins(const struct placer *placer, const struct layout *layout,
			 struct regions *regions)
{
	const struct layout_request *request = placer->request;
	bool fits = true;

	for (uint32_t i = 1; request->observed && i < request->object->section_count; i++) {
		const struct placement *section = &layout->sections[i];
		uint64_t observed = request->observed[i];

		if (observed && placer->pristine[i].allocated)
			fits &= section->loaded;
		if (!observed || placer->passes[i] >= PASS_COUNT)
			continue;

		uint64_t *origin = &regions->origin[regions->allocation[section->region]];
		uint64_t offset = offset_in_allocation(regions, section);

		if (!*origin && observed > offset) {
			*origin = observed - offset;
			fits &= *origin % SMALLEST_PAGE == 0;
		}
		fits &= *origin && add_saturating(*origin, offset) == observed;
	}
	return fits;
}

static void give_addresses(const struct placer *placer, const struct regions *regions,
			   struct layout *layout)
{
	for (uint32_t i = 1; i < placer->request->object->section_count; i++) {
		struct placement *section = &layout->sections[i];
		uint64_t origin = regions->origin[regions->allocation[section->region]];
		uint64_t offset = offset_in_allocation(regions, section);

		if (placer->passes[i] < PASS_COUNT && origin)
			section->address = add_saturating(origin, offset);
	}
}

bool place(struct placer *placer, const struct arch *arch, struct trial *trial,
	   struct layout *layout)
{
	const struct object *object = placer->request->object;
	struct plan plan = {
		.object = object,
		.slots = placer->slots,
		.tally = placer->request->stub_counts ?: placer->tally,
		.trial = trial,
	};
	struct regions *regions = &placer->regions;
	uint32_t percpu = placer->special.percpu;

	*regions = (struct regions){ .origin[KMODMAP_REGION_TEXT] = placer->request->base };
	memcpy(plan.slots, placer->pristine, object->section_count * sizeof(*plan.slots));
	if (arch && arch->adjust)
		arch->adjust(&plan);
	assign_passes(placer, &plan, layout);
	run_passes(placer, &plan, layout, regions);

	layout->region_size[KMODMAP_REGION_PERCPU] = 0;
	if (placer->passes[percpu] == PASS_ELSEWHERE)
		layout->region_size[KMODMAP_REGION_PERCPU] = plan.slots[percpu].size;
	layout->split = trial_ask(trial, TRAIT_SPLIT_REGIONS);
	layout->page_size = trait_info(TRAIT_PAGE_SIZE)->values[trial->choice[TRAIT_PAGE_SIZE]];

	bool fits = find_origins(placer, layout, regions);

	give_addresses(placer, regions, layout);
	return fits;
}
