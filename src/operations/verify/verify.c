// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/verify/verify.h"

#include "boot/listed-files.h"
#include "boot/select.h"
#include "formats/elf/machines.h"

struct verification {
	const struct boot *boot;
	struct arena *arena;
	struct kmodmap_verdict *verdict;
	ARRAY(const struct kmodmap_difference *) differences;
	const struct module *example; /* whose traits are reported: one that differs, if any does */
	struct loader *loader; /* it knows no observed address */
	bool from_sysfs;
	bool from_kallsyms;
	struct error *error;
};

/* One module's observed addresses beside its computed ones. */
struct comparison {
	const struct module *module;
	struct layout layout; /* from the bases and sizes alone */
	uint64_t origins[REGION_COUNT]; /* where each region starts, if that is known */
	uint32_t anchors[REGION_COUNT]; /* the only section that shows that, if there is just one */
	const char *explanation;
	bool explained;
};

static void verification_release(struct verification *verification)
{
	free(verification->differences.items);
	loader_free(verification->loader);
}

static void comparison_release(struct comparison *comparison)
{
	layout_release(&comparison->layout);
}

static bool is_comparable(const struct comparison *comparison, uint32_t section)
{
	const struct placement *place = &comparison->layout.sections[section];

	return place->loaded && place->size && place->region != KMODMAP_REGION_PERCPU &&
	       place->offset != KMODMAP_UNKNOWN && comparison->module->file->observed[section];
}

static uint64_t implied_origin(const struct comparison *comparison, uint32_t section)
{
	return comparison->module->file->observed[section] -
	       comparison->layout.sections[section].offset;
}

/*
 * A region that the base does not locate is taken to start where most of its sections say (a
 * majority vote), so that one stray section does not make all the others differ.
 */
static void locate_region(struct comparison *comparison, enum kmodmap_region region)
{
	const struct layout *layout = &comparison->layout;
	uint64_t *leader = &comparison->origins[region];
	size_t lead = 0;
	size_t voters = 0;

	for (uint32_t i = 1; i < comparison->module->object->section_count; i++) {
		if (!is_comparable(comparison, i) || layout->sections[i].region != region)
			continue;

		uint64_t vote = implied_origin(comparison, i);

		/* In a tie, the start of a page is the likelier. */
		if (!lead && (!voters || vote % SMALLEST_PAGE == 0 || *leader % SMALLEST_PAGE))
			*leader = vote;
		if (vote == *leader)
			lead++;
		else if (lead)
			lead--;
		comparison->anchors[region] = voters ? 0 : i;
		voters++;
	}
	/* An allocation starts on a page, which tests even a section that is alone in it. */
	if (layout->split || region == KMODMAP_REGION_TEXT || region == KMODMAP_REGION_INIT_TEXT) {
		*leader -= *leader % SMALLEST_PAGE;
		comparison->anchors[region] = 0;
	}
}

static int explain(struct verification *verification, struct comparison *comparison)
{
	SCOPED(buffer_release) struct buffer text = {};
	const struct module *module = comparison->module;
	struct layout_request request = file_layout_request(verification->boot, module->file);

	if (comparison->explained)
		return 0;
	comparison->explained = true;
	if (!verification->differences.count)
		verification->example = module;

	int err = layout_explain(verification->loader, &request, &text, verification->error);

	if (err || !text.length)
		return err;
	comparison->explanation = arena_strdup(verification->arena, text.data);
	return comparison->explanation ? 0 : -ENOMEM;
}

static int compare_section(struct verification *verification, struct comparison *comparison,
			   uint32_t section)
{
	const struct module *module = comparison->module;
	const struct placement *place = &comparison->layout.sections[section];
	uint64_t computed = place->address ?: comparison->origins[place->region] + place->offset;

	if (!place->address && comparison->anchors[place->region] == section)
		return 0;
	verification->verdict->sections_compared++;
	if (computed == module->file->observed[section])
		return 0;

	struct kmodmap_difference *difference = arena_alloc(verification->arena,
							    sizeof(*difference));
	int err = difference ? explain(verification, comparison) : -ENOMEM;

	if (err)
		return err;
	*difference = (struct kmodmap_difference){
		.module = module->name,
		.section = module->object->sections[section].name,
		.computed = computed,
		.observed = module->file->observed[section],
		.basis = place->basis,
		.explanation = comparison->explanation,
	};
	return array_push(&verification->differences, difference);
}

static int compare_module(struct verification *verification, const struct module *module)
{
	SCOPED(comparison_release) struct comparison comparison = { .module = module };
	struct layout_request request = file_layout_request(verification->boot, module->file);

	request.observed = NULL;

	int err = layout_compute(verification->loader, &request, &comparison.layout,
				 verification->error);

	for (enum kmodmap_region region = 0; !err && region < REGION_COUNT; region++)
		locate_region(&comparison, region);
	for (uint32_t i = 1; !err && i < module->object->section_count; i++)
		if (is_comparable(&comparison, i))
			err = compare_section(verification, &comparison, i);

	verification->example = verification->example ?: module;
	verification->verdict->modules_compared++;
	if (module->file->seen == SEEN_IN_SYSFS)
		verification->from_sysfs = true;
	else
		verification->from_kallsyms = true;
	return err;
}

/* A file from elsewhere is not of the root's release. Returns NULL if nothing names its own. */
static const char *built_release(struct arena *arena, const struct object *object)
{
	const char *vermagic = object_modinfo(object, "vermagic");

	return vermagic ? arena_strndup(arena, vermagic, strcspn(vermagic, " ")) : NULL;
}

static const char *architecture_name(struct arena *arena, uint16_t elf_machine)
{
	const char *name = elf_machine_name(elf_machine);

	return name ?: arena_printf(arena, "ELF machine %u", elf_machine);
}

static const char *evidence_name(const struct verification *verification)
{
	if (verification->from_sysfs && verification->from_kallsyms)
		return "sysfs and kallsyms";
	return verification->from_sysfs ? "sysfs" : "kallsyms";
}

static int describe_kernel(struct verification *verification)
{
	SCOPED(buffer_release) struct buffer traits = {};
	const struct boot *boot = verification->boot;
	struct kmodmap_verdict *verdict = verification->verdict;
	const struct module *example = verification->example;
	struct layout_request request = file_layout_request(boot, example->file);

	/* The traits that were compared with, and not those that the addresses would show. */
	request.observed = NULL;

	int err = layout_describe_traits(verification->loader, &request, &traits,
					 verification->error);

	if (err)
		return err;
	verdict->release = boot->places.release;
	if (!boot->kernel.release && example->file->is_foreign)
		verdict->release = built_release(verification->arena, request.object);
	verdict->architecture = architecture_name(verification->arena, example->object->machine);
	verdict->evidence = evidence_name(verification);
	verdict->traits = arena_strdup(verification->arena, traits.length ? traits.data : "");
	return verdict->architecture && verdict->traits ? 0 : -ENOMEM;
}

static int list_differences(struct verification *verification)
{
	size_t count = verification->differences.count;
	const struct kmodmap_difference **list = arena_alloc(verification->arena,
							     (count + 1) * sizeof(void *));

	if (!list)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		list[i] = verification->differences.items[i];
	verification->verdict->differences = list;
	return 0;
}

int verify_layout(const struct session *session, struct arena *arena,
		  const struct kmodmap_verdict **ret, struct error *error)
{
	struct kmodmap_verdict *verdict = arena_alloc(arena, sizeof(*verdict));
	SCOPED(verification_release)
	struct verification verification = { session->boot, arena, verdict, .error = error };
	SCOPED(array_release) module_array modules = {};

	if (!verdict)
		return -ENOMEM;

	int failures = boot_select(session->boot, NULL, session->at, &modules, error);
	int err = MIN(failures, 0) ?: boot_pool_sizes(session->boot, &verification.loader);

	for (size_t i = 0; !err && i < modules.count; i++) {
		const struct module *module = modules.items[i];

		if (module->file->status == KMODMAP_STATUS_OK &&
		    (module->file->seen == SEEN_IN_SYSFS || module->file->seen == SEEN_IN_KALLSYMS))
			err = compare_module(&verification, module);
		else
			verdict->modules_skipped++;
	}
	if (err)
		return err;
	if (!verification.example || !verdict->sections_compared)
		return fail(error, ENODATA,
			    "nothing to compare: that takes a module's file, and its addresses in "
			    "sys/module or kallsyms, which only root can read");

	*ret = verdict;
	return describe_kernel(&verification) ?: list_differences(&verification);
}
