// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/system.h"

#include "base/decompress.h"
#include "base/limits.h"
#include "boot/evidence.h"
#include "files/kernel-files.h"
#include "formats/elf/machines.h"

static int refuse_to_guess(const struct boot *boot, const string_array *releases,
			   struct error *error)
{
	const struct settings *settings = boot->settings;

	error_set(error, "%s holds several releases; pick one with --release:", settings->root);
	array_for_each(release, releases)
		error_set(error, "%s %s", error->message, *release);
	if (!settings->module_files.count && !settings->module_dirs.count &&
	    !settings->loads.count && !settings->kallsyms)
		return -EINVAL;

	log_warning(boot->log, "%s", error->message);
	return 0;
}

/* A source of another boot still says which of the root's trees is in use. */
static int choose_tree(struct boot *boot, const char **ret, struct error *error)
{
	SCOPED(array_release) string_array releases = {};

	*ret = boot->kernel.release;
	array_for_each(source, &boot->inputs->sources)
		*ret = *ret ?: (*source)->info.release;
	if (*ret)
		return 0;
	if (finder_list_releases(boot->settings->root, &boot->arena, &releases) == -ENOMEM)
		return -ENOMEM;
	if (releases.count > 1)
		return refuse_to_guess(boot, &releases, error);
	*ret = releases.count ? releases.items[0] : NULL;
	return pool_keep(&boot->inputs->names, ret);
}

static int read_packed_config(struct boot *boot)
{
	SCOPED(buffer_release) struct buffer packed = {};
	struct error ignored;
	int err = boot_read_file(boot, "proc/config.gz", &packed);

	if (err || !packed.length)
		return err;

	SCOPED(bytes_release)
	struct bytes text = { (uint8_t *)TAKE(packed.data), packed.length, false };

	err = decompress(&text, LIMIT_SMALL_FILE, "proc/config.gz", &ignored);
	if (!err)
		buffer_add(&boot->kernel.config, text.data, text.size);
	return err == -ENOMEM || boot->kernel.config.failed ? -ENOMEM : 0;
}

static int read_config(struct boot *boot, const char *tree)
{
	SCOPED(array_release) string_array paths = {};
	struct error ignored;

	if (kernel_files_find(boot->settings->root, tree, "config", &boot->arena, &paths))
		return -ENOMEM;
	array_for_each(path, &paths) {
		int err = file_read(*path, LIMIT_SMALL_FILE, &boot->kernel.config, &ignored);

		if (err == -ENOMEM || (!err && boot->kernel.config.length))
			return err;
		buffer_clear(&boot->kernel.config);
	}
	return read_packed_config(boot);
}

static int find_perf_cache(struct boot *boot)
{
	const char *home = secure_getenv("HOME");

	if (!boot->recording)
		return 0;
	boot->places.perf_cache = secure_getenv("PERF_BUILDID_DIR");
	if (boot->places.perf_cache || !home)
		return 0;
	boot->places.perf_cache = arena_printf(&boot->arena, "%s/.debug", home);
	return boot->places.perf_cache ? 0 : -ENOMEM;
}

/* Debug files are also looked for beside the modules. */
static int make_debug_search(struct boot *boot)
{
	const struct settings *settings = boot->settings;
	struct debug_search *search = arena_alloc(&boot->arena, sizeof(*search));
	int err = 0;

	if (!search)
		return -ENOMEM;
	*search = (struct debug_search){
		.root = settings->root,
		.release = boot->places.release,
		.debuginfod = settings->debuginfod,
		.debuginfod_failed = &boot->inputs->debuginfod_failed,
		.log = boot->log,
	};
	boot->debug_search = search;
	array_for_each(directory, &settings->debug_dirs)
		err = err ?: array_push(&search->directories, *directory);
	array_for_each(directory, &settings->module_dirs)
		err = err ?: array_push(&search->directories, *directory);
	return err;
}

static const char *text_of(const struct buffer *buffer)
{
	return buffer->length ? buffer->data : NULL;
}

static int new_configured_loader(const struct boot *boot, struct loader **ret)
{
	SCOPED(buffer_release) struct buffer cpuinfo = {};
	SCOPED(buffer_release) struct buffer cmdline = {};
	SCOPED(buffer_release) struct buffer revidr = {};
	SCOPED(buffer_release) struct buffer present = {};
	int err = boot_read_file(boot, "proc/cpuinfo", &cpuinfo);

	err = err ?: boot_read_file(boot, "proc/cmdline", &cmdline);
	err = err ?: boot_read_file(boot, SYSFS_REVIDR, &revidr);
	err = err ?: boot_read_file(boot, SYSFS_PRESENT_CPUS, &present);

	const struct loader_evidence evidence = {
		.config = text_of(&boot->kernel.config),
		.cpuinfo = text_of(&cpuinfo),
		.cmdline = text_of(&cmdline),
		.revidr = text_of(&revidr),
		.present_cpus = text_of(&present),
	};

	return err ?: loader_new(&evidence, ret);
}

int boot_make_loader(const struct boot *boot, bool bare, struct loader **ret, struct error *error)
{
	int err = bare ? loader_new(NULL, ret) : new_configured_loader(boot, ret);

	array_for_each(trait, &boot->saved->traits)
		err = err ?: loader_state_trait(*ret, *trait, error);
	array_for_each(trait, &boot->settings->traits)
		err = err ?: loader_state_trait(*ret, *trait, error);
	return err;
}

int boot_find_system(struct boot *boot, struct error *error)
{
	struct kernel *kernel = &boot->kernel;
	const char *tree;
	int err = choose_tree(boot, &tree, error);

	err = err ?: read_config(boot, tree);
	if (err)
		return err;
	if (kernel->release && !kernel->machine)
		kernel->machine = elf_machine_from_kernel(text_of(&kernel->config),
							  kernel->release);

	boot->places = (struct finder_places){
		.store = boot->inputs->store,
		.root = boot->settings->root,
		.release = tree,
		.release_is_known = kernel->release != NULL,
		.files = boot->inputs->module_files,
		.directories = &boot->settings->module_dirs,
		.log = boot->log,
	};
	err = find_perf_cache(boot) ?: finder_new(&boot->places, &boot->finder);
	err = err ?: make_debug_search(boot);
	err = err ?: boot_make_loader(boot, true, &boot->bare_loader, error);
	return err ?: boot_make_loader(boot, false, &boot->loader, error);
}
