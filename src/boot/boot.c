// SPDX-License-Identifier: LGPL-2.1-or-later
/* Builds a boot from the sources that agree with each other. */
#include "boot/boot.h"

#include "boot/compare.h"
#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "boot/merge.h"
#include "boot/module-file.h"
#include "boot/results.h"
#include "boot/system.h"
#include "files/file-release.h"

void boot_free(struct boot *boot)
{
	if (!boot)
		return;
	if (boot->results) {
		results_forget_loads(boot->results);
		results_forget_image(boot->results);
	}
	if (boot->debug_search)
		debug_search_release(boot->debug_search);
	finder_free(boot->finder);
	loader_free(boot->loader);
	loader_free(boot->bare_loader);
	loads_release(&boot->loads);
	buffer_release(&boot->kernel.config);
	free(boot->kernel.first_code.items);
	free(boot->sources.items);
	arena_release(&boot->arena);
	free(boot);
}

static int find_code_in_sysfs(struct boot *boot, struct source *source, module_address_array *code)
{
	SCOPED(array_release) sysfs_sections sections = {};

	array_for_each(load, &source->info.loads) {
		const char *module = load->name;

		if (!loads_in_kernel(&boot->loads, module) &&
		    !module_addresses_of(&boot->kernel.first_code, module).count)
			continue;
		sections.count = 0;
		if (source->ops->sections(source, module, &boot->arena, &sections))
			return -ENOMEM;
		array_for_each(section, &sections)
			if (strstr(section->name, ".text") &&
			    !starts_with(section->name, ".init") &&
			    array_push(code, (struct module_address){ module, section->address }))
				return -ENOMEM;
	}
	module_addresses_sort(code);
	return 0;
}

/* A source's kallsyms and sysfs are read for this only where its list leaves something open. */
static int compare_source(struct boot *boot, struct source *source, struct boot_comparison *result)
{
	SCOPED(info_release) struct source_info more = {};
	struct source_info shown = source->info;
	bool needs_code = !info_has_bases(&shown) && !shown.first_code.count &&
			  (boot->loads.modules.count || boot->kernel.first_code.count);
	bool needs_image = image_is_located(&boot->kernel.image) && !image_is_located(&shown.image);

	if ((needs_code || needs_image) &&
	    (source_read_symbols(source) || info_add_symbols(&more, &source->symbols)))
		return -ENOMEM;
	if (needs_code && !more.first_code.count && source->ops->sections &&
	    find_code_in_sysfs(boot, source, &more.first_code))
		return -ENOMEM;
	if (needs_image)
		shown.image = more.image;
	if (needs_code)
		shown.first_code = more.first_code;
	boot_compare(boot, &shown, result);
	return 0;
}

/* Returns 0 if a --module-file is for another kernel, and the running one has not loaded it. */
static int may_run_module_files(const struct boot *boot, struct source *host)
{
	array_for_each(named, &boot->inputs->module_files) {
		struct build_id loaded = {};
		struct stored_file *file;
		struct error ignored;
		int err = file_store_open(boot->inputs->store, named->path, &file, &ignored);

		if (err == -ENOMEM || host->ops->build_id(host, named->module, &loaded))
			return -ENOMEM;
		if (!err && !build_id_matches(&loaded, &file->object->build_id) &&
		    !file_release_is(file_release_of(file->object), host->info.release))
			return 0;
	}
	return 1;
}

/*
 * The running system has to prove itself, so that a file from elsewhere never picks up this
 * machine's symbols. Returns 1 if it does.
 */
static int accept_host(struct boot *boot, struct source *source)
{
	const struct settings *settings = boot->settings;
	const char *release = boot->kernel.release;
	struct boot_comparison result = {};

	if ((boot->recording && settings->perf.guest) || settings->vmcore || settings->qemu)
		return 0;
	boot_compare(boot, &source->info, &result);
	if (result.match == MATCH_DIFFERENT)
		return 0;
	if (inputs_are_default(boot->inputs))
		return may_run_module_files(boot, source);

	/* Its kallsyms is slow to read, and without a release only a module could prove it. */
	if (result.match != MATCH_SAME && !release && source->info.list_origin)
		return 0;
	if (compare_source(boot, source, &result))
		return -ENOMEM;
	return result.match == MATCH_SAME || (result.match == MATCH_IMAGE_ONLY && release);
}

/* --release still picks the files, but is then no evidence for them. */
static void check_given_release(struct boot *boot, const struct source *source)
{
	const char *release = source->info.release;

	if (!release || !boot->kernel.release || streq(release, boot->kernel.release))
		return;
	boot->kernel.release_is_disputed = true;
	log_warning(boot->log, "%s is of release %s, but the files of %s are used as asked",
		    source->name, release, boot->kernel.release);
}

/* Returns 1 if the source is of this boot. One that the user named is, unless it disagrees. */
static int accept_source(struct boot *boot, struct source *source)
{
	struct boot_comparison result = {};

	if (source->ops->defines_boot) {
		check_given_release(boot, source);
		return 1;
	}
	if (source->is_host)
		return accept_host(boot, source);
	if (compare_source(boot, source, &result))
		return -ENOMEM;
	if (result.match != MATCH_DIFFERENT)
		return 1;
	log_warning(boot->log, "%s is from another boot, so its addresses are ignored: in it, %s",
		    source->name, result.why.message);
	return 0;
}

/* Keeps the module files that the user named, and nothing that gives an address. */
static int take_files(struct boot *boot, const struct source_info *info)
{
	array_for_each(load, &info->loads) {
		const struct load file = { load->name, .origin = load->origin, .file = load->file };

		if (load->file && merge_load(boot, file))
			return -ENOMEM;
	}
	return 0;
}

static int take_source(struct boot *boot, struct source *source, struct error *error)
{
	int result = source_describe(source, error);

	if (result || boot->files_only)
		return result ?: take_files(boot, &source->info);

	result = accept_source(boot, source);
	if (result <= 0)
		return result;
	if (source->ops == &recording_source)
		boot->recording = boot->inputs->recording;
	return array_push(&boot->sources, source) ?: merge_source(boot, &source->info);
}

/* A root's kallsyms is slow to read. Beside a list, the modules that it alone has get no load. */
static int add_modules_of_kallsyms(struct boot *boot)
{
	if (boot->kernel.list_origin && !boot->recording && !boot->settings->kallsyms)
		return 0;

	const struct symbol_list *list = boot_kallsyms(boot);

	if (!list)
		return -ENOMEM;
	boot->kernel.hides_addresses |= !boot->kernel.list_origin && list->table->hidden;
	array_for_each(entry, &list->owners) {
		const struct symbol_owner *owner = *entry;
		const struct load load = {
			.name = owner->name,
			.origin = ORIGIN_SEEN,
			.is_unrecorded = boot_has_recorded_list(boot),
		};

		if (!list->is_ignored && !owner->has_moved && owner->lines.count &&
		    !is_generated_owner(owner->name) && merge_load(boot, load))
			return -ENOMEM;
	}
	return 0;
}

/* A module that has stayed keeps its file, whatever has been written to that path since. */
static int keep_files(struct boot *boot, const struct boot *previous)
{
	if (!previous || previous->places.release != boot->places.release)
		return 0;
	array_for_each(entry, &boot->loads.modules) {
		const struct load *old = loads_in_kernel(&previous->loads, (*entry)->name);
		struct load load = **entry;

		if (!old || !load.start || old->start != load.start || old->size != load.size ||
		    !load_is_current(&load))
			continue;

		const struct load_results *results = results_of_load(previous, old);

		if (!results)
			return -ENOMEM;
		load.previous_file = old->previous_file;
		if (results->file && !results->file->facts.why[FACT_RIVAL_FILE])
			load.previous_file = results->file->stored;
		if (loads_update(&boot->loads, &load))
			return -ENOMEM;
	}
	return 0;
}

int boot_new(struct inputs *inputs, const struct boot_options *options, const struct boot *previous,
	     struct boot **ret, struct error *error)
{
	static const struct snapshot_manifest no_manifest;
	AUTO(boot_free) struct boot *boot = malloc(sizeof(*boot));

	if (!boot)
		return -ENOMEM;
	*boot = (struct boot){
		.inputs = inputs,
		.settings = inputs->settings,
		.log = &inputs->log,
		.files_only = options->files_only,
		.saved = &no_manifest,
		.kernel.release = inputs->settings->release ?: options->release,
		.kernel.machine = options->machine,
	};
	boot->results = arena_alloc(&boot->arena, sizeof(*boot->results));

	int err = boot->results ? pool_keep(&inputs->names, &boot->kernel.release) : -ENOMEM;

	array_for_each(source, &inputs->sources)
		err = err ?: take_source(boot, *source, error);
	err = err ?: boot_find_system(boot, error);
	err = err ?: add_modules_of_kallsyms(boot);
	err = err ?: keep_files(boot, previous);
	if (!err)
		*ret = TAKE(boot);
	return err;
}

int boot_add(struct boot *boot, const struct source_info *info)
{
	if (merge_image(&boot->kernel.image, &info->image)) {
		results_forget_loads(boot->results);
		results_forget_image(boot->results);
	}
	array_for_each(load, &info->loads) {
		const struct load *module = loads_below(&boot->loads, load->start, ANY_TIME);

		/* No result depends on generated code, unless it ends a module. */
		if (load->kind != LOAD_GENERATED || (module && module->start == load->start))
			results_forget_loads(boot->results);
		if (merge_load(boot, *load))
			return -ENOMEM;
	}
	return 0;
}
