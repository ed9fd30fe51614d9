// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/merge.h"

#include "base/limits.h"

/* A rebuilt module often gets its old address, so a record's build ID counts too. */
static bool is_reload(const struct load *old, const struct load *record)
{
	if (old->when.until != FOREVER ||
	    (old->record && build_id_conflicts(&old->build_id, &record->build_id)))
		return true;
	if (!old->start || old->start == record->start || old->origin == ORIGIN_USER)
		return false;
	return !record->start_may_be_text ||
	       record->start - old->start >= (old->size ?: SMALLEST_PAGE);
}

/* --load overrides the base of a recorded module, but perf still goes by its record. */
static void take_users_base(const struct boot *boot, struct load *load, const struct load *given)
{
	if (load->start &&
	    load->start - given->start >= (load->start_may_be_text ? SMALLEST_PAGE : 1)) {
		log_warning(boot->log, "%s: --load overrides another base in the recording",
			    given->file);
		load->size = 0;
		load->size_is_exact = false;
	}
	load->start = given->start;
	load->start_may_be_text = false;
}

/* Two inputs show one load, and each may know what the other does not. */
static void fill_in(struct load *load, const struct load *more)
{
	bool is_base_of_text = load->start_may_be_text && load->start - more->start < SMALLEST_PAGE;

	if (more->start && (!load->start || is_base_of_text)) {
		load->start = more->start;
		load->start_may_be_text = more->start_may_be_text;
	}
	if (more->in_list) {
		load->in_list = true;
		load->life = more->life;
		load->listed_base = load->start == more->start ? 0 : more->start;
	}
	if (more->size && !load->listed_base &&
	    (!load->size || (more->size_is_exact && !load->size_is_exact))) {
		load->size = more->size;
		load->size_is_exact = more->size_is_exact;
	}
	if (more->why_unproven || more->record) {
		load->proven = more->proven;
		load->why_unproven = more->why_unproven;
	}
	load->origin = MAX(load->origin, more->origin);
	load->is_unrecorded &= more->origin < ORIGIN_RECORDING;
	load->build_id = load->build_id.size ? load->build_id : more->build_id;
	load->why_doubted = load->why_doubted ?: more->why_doubted;
	load->file = load->file ?: more->file;
	load->record = load->record ?: more->record;
	if (load->start == more->start)
		load->memory = load->memory ?: more->memory;
}

/* No record says that a module was unloaded, but a later one of its name or its start does. */
static int merge_module(struct boot *boot, const struct load *load)
{
	struct loads *loads = &boot->loads;
	const struct load *old = loads_named(loads, load->name, ANY_TIME);

	if (old && !(load->record && is_reload(old, load))) {
		struct load merged = *old;

		if (load->origin == ORIGIN_USER)
			take_users_base(boot, &merged, load);
		fill_in(&merged, load);
		return loads_update(loads, &merged);
	}
	if (loads->modules.count >= LIMIT_MODULES)
		return 0;
	if (load->when.from && loads_end(loads, LOAD_MODULE, load->start, load->when.from))
		return -ENOMEM;
	return loads_insert(loads, load);
}

/* perf also takes a module's mapping away when code at its start is withdrawn. mend uses that. */
static int merge_generated(struct loads *loads, const struct load *load)
{
	int err = loads_end(loads, LOAD_GENERATED, load->start, load->when.from);

	loads->has_bpf |= streq(load->owner, "bpf");
	if (load->size)
		return err ?: loads_insert(loads, load);
	return err ?: loads_end(loads, LOAD_MODULE, load->start, load->when.from);
}

int merge_load(struct boot *boot, struct load load)
{
	struct pool *names = &boot->inputs->names;

	if (load.kind == LOAD_GENERATED)
		return merge_generated(&boot->loads, &load);

	/* Answers point at these, and outlive a text and a source that is read again. */
	if (pool_keep(names, &load.name) || pool_keep(names, &load.file))
		return -ENOMEM;
	return load.kind == LOAD_MODULE ? merge_module(boot, &load) :
					  loads_insert(&boot->loads, &load);
}

bool merge_image(struct image_info *image, const struct image_info *more)
{
	bool has_text = more->text && (!image->text || image->text_may_be_stext);
	bool has_stext = more->stext && !image->stext;
	bool has_slide = more->has_slide && !image->has_slide;
	bool has_build_id = more->build_id.size && !image->build_id.size;

	if (has_text) {
		image->text = more->text;
		image->text_may_be_stext = more->text_may_be_stext;
	}
	if (has_stext)
		image->stext = more->stext;
	if (has_slide) {
		image->has_slide = true;
		image->slide = more->slide;
	}
	if (has_build_id)
		image->build_id = more->build_id;
	if (!image->start) {
		image->start = more->start;
		image->length = more->length;
	}
	return has_text || has_stext || has_slide || has_build_id;
}

/* A base from --load says nothing about what the kernel shows. */
static bool lacks_all_bases(const struct loads *loads)
{
	bool lacks_any = false;

	array_for_each(load, &loads->modules) {
		if ((*load)->start && (*load)->origin != ORIGIN_USER)
			return false;
		lacks_any |= !(*load)->start;
	}
	return lacks_any;
}

/* Of two module lists only the first counts, and names from sysfs add nothing to any list. */
static bool is_superseded(const struct kernel *kernel, const struct source_info *info)
{
	enum origin origin = info->loads.count ? info->loads.items[0].origin : ORIGIN_NONE;

	return (origin == ORIGIN_LIST && kernel->list_origin == ORIGIN_LIST) ||
	       (origin == ORIGIN_SEEN && kernel->list_origin);
}

int merge_source(struct boot *boot, const struct source_info *info)
{
	struct kernel *kernel = &boot->kernel;

	kernel->release = kernel->release ?: info->release;
	kernel->machine = kernel->machine ?: info->elf_machine;
	kernel->hides_addresses |= info->hidden;
	boot->saved = info->manifest ?: boot->saved;
	merge_image(&kernel->image, &info->image);

	array_for_each(address, &info->first_code)
		if (array_push(&kernel->first_code, *address))
			return -ENOMEM;
	module_addresses_sort(&kernel->first_code);
	if (is_superseded(kernel, info))
		return 0;

	array_for_each(entry, &info->loads) {
		struct load load = *entry;

		load.is_unrecorded = boot_has_recorded_list(boot) && load.origin < ORIGIN_RECORDING;
		if (merge_load(boot, load))
			return -ENOMEM;
	}
	if (info->list_origin == ORIGIN_LIST)
		kernel->hides_addresses = lacks_all_bases(&boot->loads);
	kernel->list_origin = info->list_origin ?: kernel->list_origin;
	return 0;
}
