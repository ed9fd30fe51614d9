// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where the files of the booted kernel are: its modules, debug data and configuration. */
#include "base/decompress.h"
#include "base/limits.h"
#include "boot/boot.h"
#include "formats/elf/machines.h"

static int refuse_to_guess(const struct boot *boot, const string_array *releases,
			   struct error *error)
{
	const struct settings *settings = boot->settings;

	error_set(error, "%s holds several releases; pick one with --release:", settings->root);
	array_for_each(release, releases)
		error_set(error, "%s %s", error->message, *release);
	if (!settings->module_dirs.count && !settings->loads.count && !settings->kallsyms)
		return -EINVAL;

	log_warning(boot->log, "%s", error->message);
	return 0;
}

static int choose_tree(struct boot *boot, struct error *error)
{
	SCOPED(array_release) string_array releases = {};

	boot->tree = boot->release ?: boot->tree;
	if (boot->tree)
		return 0;
	if (finder_list_releases(boot->settings->root, &boot->arena, &releases) == -ENOMEM)
		return -ENOMEM;
	if (releases.count > 1)
		return refuse_to_guess(boot, &releases, error);
	boot->tree = releases.count ? releases.items[0] : NULL;
	return 0;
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
		buffer_add(&boot->config, text.data, text.size);
	return err == -ENOMEM || boot->config.failed ? -ENOMEM : 0;
}

static int read_config(struct boot *boot)
{
	const char *root = boot->settings->root;
	struct buffer *config = &boot->config;
	int err = 0;

	if (boot->tree)
		err = root_read(root, config, "boot/config-%s", boot->tree);
	if (!err && boot->tree && !config->length)
		err = root_read(root, config, "usr/lib/modules/%s/config", boot->tree);
	return err || config->length ? err : read_packed_config(boot);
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
static int describe_debug_search(struct boot *boot)
{
	const struct settings *settings = boot->settings;
	struct debug_search *search = &boot->debug_search;
	int err = 0;

	*search = (struct debug_search){
		.root = settings->root,
		.release = boot->tree,
		.debuginfod = settings->debuginfod,
		.debuginfod_failed = &boot->inputs->debuginfod_failed,
		.log = boot->log,
	};
	array_for_each(directory, &settings->debug_dirs)
		err = err ?: array_push(&search->directories, *directory);
	array_for_each(directory, &settings->module_dirs)
		err = err ?: array_push(&search->directories, *directory);
	return err;
}

int boot_find_files(struct boot *boot, struct error *error)
{
	struct report report = {};
	int err = choose_tree(boot, error);

	err = err ?: pool_keep(&boot->inputs->names, &boot->tree);
	err = err ?: read_config(boot);
	if (err)
		return err;
	if (boot->release)
		report.elf_machine = elf_machine_from_kernel(
			boot->config.length ? boot->config.data : NULL, boot->release);

	boot->places = (struct finder_places){
		.store = boot->inputs->store,
		.root = boot->settings->root,
		.release = boot->tree,
		.release_is_known = boot->release != NULL,
		.directories = &boot->settings->module_dirs,
		.log = boot->log,
	};
	err = boot_apply(boot, &report) ?: find_perf_cache(boot);
	return err ?: finder_new(&boot->places, &boot->finder) ?: describe_debug_search(boot);
}
