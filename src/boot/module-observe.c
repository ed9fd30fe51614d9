// SPDX-License-Identifier: LGPL-2.1-or-later
/* The true addresses of a module's sections, as far as the kernel shows them. */
#include <inttypes.h>

#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "boot/module-check.h"
#include "boot/symbol-match.h"

static int compare_by_name(const void *name, const void *section)
{
	return strcmp(name, ((const struct sysfs_section *)section)->name);
}

static const struct sysfs_section *find_shown(const sysfs_sections *sysfs, const char *name)
{
	return bsearch(name, sysfs->items, sysfs->count, sizeof(*sysfs->items), compare_by_name);
}

/* Older ppc64 kernels keep init sections loaded by turning each ".init" into "_init". */
static const struct sysfs_section *find_renamed(const sysfs_sections *sysfs, const char *name)
{
	char renamed[NAME_MAX + 1];

	if (strlen(name) > NAME_MAX)
		return NULL;
	memcpy(renamed, name, strlen(name) + 1);
	for (char *dot = renamed; (dot = strstr(dot, ".init"));)
		*dot = '_';
	return find_shown(sysfs, renamed);
}

static int observe_sysfs(const struct boot *boot, struct module_file *file,
			 const sysfs_sections *sysfs)
{
	AUTO(free) bool *in_file = calloc(sysfs->count, sizeof(*in_file));
	const struct object *object = file->stored->object;

	file->observed = calloc(object->section_count, sizeof(*file->observed));
	file->seen = SEEN_IN_SYSFS;
	if (!in_file || !file->observed)
		return -ENOMEM;

	for (uint32_t i = 1; i < object->section_count; i++) {
		const struct sysfs_section *shown = find_shown(sysfs, object->sections[i].name);

		if (!shown && object->machine == EM_PPC64)
			shown = find_renamed(sysfs, object->sections[i].name);
		if (!shown)
			continue;
		in_file[shown - sysfs->items] = true;
		if (object->sections[i].flags & SHF_ALLOC)
			file->observed[i] = shown->address;
	}

	const bool *missing = memchr(in_file, false, sysfs->count);

	if (missing)
		facts_add(&file->facts, FACT_MISFIT,
			  boot_reason(boot, "%s has no section %s" CHECK_THE_BUILD, object->path,
				      sysfs->items[missing - in_file].name));
	return 0;
}

static void compare_with_sysfs(const struct boot *boot, struct module_file *file,
			       const uint64_t *starts)
{
	const struct object *object = file->stored->object;

	for (uint32_t i = 1; i < object->section_count; i++) {
		if (!file->observed[i] || !starts[i] || file->observed[i] == starts[i])
			continue;
		facts_add(&file->facts, FACT_LOAD_DISPUTED,
			  boot_reason(
				  boot,
				  "sysfs and kallsyms put %s of %s at different places; save both "
				  "again, and check that %s is the build that was loaded",
				  object->sections[i].name, file->load->name, object->path));
		return;
	}
}

static int observe_kallsyms(const struct boot *boot, struct module_file *file)
{
	SCOPED(symbol_comparison_release) struct symbol_comparison result = {};
	const struct symbol_list *list = boot_kallsyms(boot);
	const struct symbol_owner *owner = list ? kallsyms_of_load(list, file->load) : NULL;
	const struct object *object = file->stored->object;
	struct facts *facts = &file->facts;

	if (!owner || !owner->lines.count)
		return owner ? 0 : -ENOMEM;
	if (symbols_compare(object, &owner->lines, &result))
		return -ENOMEM;
	if (result.misplaced) {
		/* If the build ID says that the file is right, kallsyms has a later build. */
		file->is_replaced = !trust_would_count(facts, FACT_DISTANCES_DIFFER);
		facts_add(
			facts, FACT_DISTANCES_DIFFER,
			boot_reason(boot,
				    "%s is not the build that is loaded: kallsyms has %s elsewhere "
				    "in %s; name the right file with --module-dir",
				    object->path, result.misplaced,
				    object->sections[result.misplaced_in].name));
		return 0;
	}

	facts_add(facts, FACT_SAVED_DOUBT, owner->why_assumed);
	facts_add(facts, FACT_LENGTH_DIFFERS, list->why_other_build);
	if (result.missing)
		facts_add(facts, FACT_MISFIT,
			  boot_reason(boot, "%s has no function %s" CHECK_THE_BUILD, object->path,
				      result.missing));
	else if (result.is_complete)
		facts->set |= FACT(KALLSYMS_AGREES);

	if (file->observed) {
		compare_with_sysfs(boot, file, result.starts);
	} else {
		file->observed = TAKE(result.starts);
		file->seen = SEEN_IN_KALLSYMS;
	}
	return 0;
}

static uint64_t lowest_code(const struct module_file *file)
{
	const struct object *object = file->stored->object;
	uint64_t lowest = UINT64_MAX;

	for (uint32_t i = 1; i < object->section_count; i++)
		if (file->observed[i] && (object->sections[i].flags & SHF_EXECINSTR) &&
		    !starts_with(object->sections[i].name, ".init"))
			lowest = MIN(lowest, file->observed[i]);
	return lowest;
}

/* Leaves the layout empty for a damaged file, which file_check_fit() reports. */
static int lay_out_without_base(const struct boot *boot, const struct module_file *file,
				struct layout *layout)
{
	struct layout_request request = file_layout_request(boot, file);
	struct error ignored;

	request.base = 0;

	int err = layout_compute(file_own_loader(boot, file), &request, layout, &ignored);

	return err == -ENOMEM ? err : 0;
}

/* A sosreport copies its files one by one, and a module may be reloaded in between. */
static int check_for_reload(const struct boot *boot, struct module_file *file)
{
	SCOPED(layout_release) struct layout layout = {};
	uint64_t base = 0;

	if (!file->base || file->base % SMALLEST_PAGE ||
	    lowest_code(file) - file->base < SMALLEST_PAGE)
		return 0;
	if (lay_out_without_base(boot, file, &layout))
		return -ENOMEM;
	for (uint32_t i = 1; layout.sections && i < file->stored->object->section_count; i++) {
		const struct placement *place = &layout.sections[i];

		if (place->basis == KMODMAP_BASIS_OBSERVED && place->size &&
		    place->region == KMODMAP_REGION_TEXT)
			base = place->address - place->offset;
	}
	if (layout.contradicted || !base || base == file->base || base % SMALLEST_PAGE)
		return 0;

	facts_add(&file->facts, FACT_LOAD_DISPUTED,
		  boot_reason(boot,
			      "%s was reloaded: %s has it at %#" PRIx64 ", not at %#" PRIx64
			      "; save the inputs again",
			      file->load->name, file->seen == SEEN_IN_SYSFS ? "sysfs" : "kallsyms",
			      base, file->base));
	free(TAKE(file->observed));
	file->seen = SEEN_NOWHERE;
	file->is_replaced = true;
	return 0;
}

static int find_text_offset(const struct boot *boot, const struct module_file *file, uint32_t text,
			    uint64_t *offset)
{
	SCOPED(layout_release) struct layout layout = {};
	int err = lay_out_without_base(boot, file, &layout);

	*offset = layout.sections ? layout.sections[text].offset : 0;
	return err;
}

/*
 * On s390 perf records the address of .text if it can read that, and otherwise the base. A base
 * is page-aligned, and .text hardly ever.
 */
static int interpret_recorded_start(const struct boot *boot, struct module_file *file)
{
	const struct object *object = file->stored->object;
	uint32_t text = object_find_section(object, ".text");
	uint64_t start = file->load->start;
	uint64_t offset = 0;

	if (start % SMALLEST_PAGE == 0 && find_text_offset(boot, file, text, &offset))
		return -ENOMEM;
	if (!object->sections[text].size || offset % SMALLEST_PAGE) {
		file->base = start;
		return 0;
	}
	if (!file->observed) {
		file->observed = calloc(object->section_count, sizeof(*file->observed));
		file->seen = SEEN_IN_RECORD;
	}
	if (!file->observed)
		return -ENOMEM;
	file->observed[text] = start;

	int err = find_text_offset(boot, file, text, &offset);

	file->base = start - offset;
	file->size = add_saturating(file->load->size, offset);
	return err;
}

/* For a module with no base or no code to go by, sysfs has to agree with some other's base. */
static int check_sysfs_boot(const struct boot *boot, struct module_file *file)
{
	const char *why = NULL;

	array_for_each(other, &boot->loads.modules) {
		if (!(*other)->start || (*other)->origin == ORIGIN_USER)
			continue;

		const sysfs_sections *sysfs = boot_sysfs(boot, *other);

		if (!sysfs)
			return -ENOMEM;
		array_for_each(section, sysfs) {
			if (section->address - (*other)->start < SMALLEST_PAGE)
				return 0;
			why = "sysfs has no module at its listed base, and may be of another boot; "
			      "save both again";
		}
	}
	facts_add(&file->facts, FACT_LOAD_DISPUTED, why);
	return 0;
}

static int observe(const struct boot *boot, struct module_file *file)
{
	const sysfs_sections *sysfs = boot_sysfs(boot, file->load);

	if (!sysfs || (sysfs->count && observe_sysfs(boot, file, sysfs)))
		return -ENOMEM;
	if (sysfs->count && (!file->load->start || lowest_code(file) == UINT64_MAX) &&
	    check_sysfs_boot(boot, file))
		return -ENOMEM;

	/* kallsyms is large, and can add nothing where a base, sysfs and a build ID all agree. */
	if ((!sysfs->count || !file->load->start || !(file->facts.set & FACT(BUILD_ID_MATCHES))) &&
	    observe_kallsyms(boot, file))
		return -ENOMEM;
	return file->observed ? check_for_reload(boot, file) : 0;
}

int file_observe(const struct boot *boot, struct module_file *file)
{
	int err = load_is_current(file->load) && !file->is_replaced ? observe(boot, file) : 0;

	return err || !file->load->start_may_be_text ? err : interpret_recorded_start(boot, file);
}
