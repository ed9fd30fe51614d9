// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/source-memory.h"

#include "files/debug-search.h"
#include "files/kernel-files.h"
#include "source/inputs.h"

static const char *vmcore_named(const struct inputs *inputs)
{
	return inputs->settings->vmcore;
}

static const char *qemu_named(const struct inputs *inputs)
{
	return inputs->settings->qemu;
}

static int add_path(struct source *source, const char *path, string_array *paths)
{
	const char *copy = arena_strdup(&source->arena, path);

	return copy ? array_push(paths, copy) : -ENOMEM;
}

static int list_debug_file(struct source *source, const struct kernel_memory *kernel,
			   string_array *paths)
{
	const struct settings *settings = source->inputs->settings;
	AUTO(object_free) struct object *found = NULL;
	SCOPED(debug_search_release)
	struct debug_search search = {
		.root = settings->root,
		.release = kernel->release,
		.debuginfod = settings->debuginfod,
		.debuginfod_failed = &source->inputs->debuginfod_failed,
		.log = &source->inputs->log,
	};

	array_for_each(directory, &settings->debug_dirs)
		if (array_push(&search.directories, *directory))
			return -ENOMEM;

	int err = debug_image_find(&search, &kernel->build_id, kernel->release, &found);

	return err || !found ? err : add_path(source, found->path, paths);
}

static int list_files(void *data, const struct kernel_memory *kernel, string_array *paths)
{
	struct source *source = data;
	const struct settings *settings = source->inputs->settings;
	int err = settings->vmlinux ? array_push(paths, settings->vmlinux) : 0;

	err = err   ?:
		      kernel_files_find(settings->root, kernel->release, "System.map",
					&source->arena, paths);
	return err ?: list_debug_file(source, kernel, paths);
}

static struct memory_input input_of(struct source *source)
{
	return (struct memory_input){ source->name, source->ops == &qemu_source, list_files,
				      source };
}

static void release(struct source *source)
{
	kernel_memory_free(TAKE(source->state));
}

static int describe(struct source *source, struct error *error)
{
	SCOPED(array_release) module_list list = {};
	struct memory_input input = input_of(source);
	struct source_info *info = &source->info;
	struct kernel_memory *kernel;
	int err = input.is_live ? 0 : source_watch(source, source->name);

	release(source);
	err = err ?: kernel_memory_read(&input, &source->inputs->log, &kernel, error);
	if (err)
		return err;
	source->state = kernel;
	info->release = kernel->release;
	info->elf_machine = kernel->machine;
	info->image.text = kernel->text;
	info->image.stext = kernel->stext;
	info->image.build_id = kernel->build_id;

	array_for_each(module, &kernel->modules.list)
		if (array_push(&list, module->listed))
			return -ENOMEM;
	if (kernel->has_module_list && info_add_list(info, &list))
		return -ENOMEM;
	for (size_t i = 0; i < info->loads.count; i++)
		info->loads.items[i].memory = &kernel->modules.list.items[i];
	return 0;
}

/* If the guest cannot be asked, reading it again will say why. */
static bool guest_changed(struct source *source)
{
	struct memory_input input = input_of(source);
	struct error ignored;
	bool changed;

	return kernel_memory_changed(source->state, &input, &changed, &ignored) || changed;
}

static int read_symbols(struct source *source, struct kallsyms *table)
{
	struct memory_input input = input_of(source);
	struct error error;
	int err = kernel_memory_symbols(source->state, &input, table, &error);

	if (err && err != -ENOMEM)
		log_warning(&source->inputs->log, "%s", error.message);
	return err == -ENOMEM ? err : 0;
}

static const struct memory_module *find_module(const struct source *source, const char *name)
{
	const struct kernel_memory *kernel = source->state;

	return table_get(&kernel->modules.by_name, name);
}

static int read_sections(struct source *source, const char *name, struct arena *arena,
			 sysfs_sections *sections)
{
	const struct memory_module *module = find_module(source, name);

	if (!module)
		return 0;
	array_for_each(section, &module->sections) {
		struct sysfs_section copy = { arena_strdup(arena, section->name),
					      section->address };

		if (!copy.name || array_push(sections, copy))
			return -ENOMEM;
	}
	return 0;
}

static int read_build_id(struct source *source, const char *name, struct build_id *id)
{
	const struct memory_module *module = name ? find_module(source, name) : NULL;
	const struct kernel_memory *kernel = source->state;

	if (!name || module)
		*id = name ? module->build_id : kernel->build_id;
	return 0;
}

const struct source_ops vmcore_source = {
	.named = vmcore_named,
	.describe = describe,
	.symbols = read_symbols,
	.sections = read_sections,
	.build_id = read_build_id,
	.release = release,
};

const struct source_ops qemu_source = {
	.named = qemu_named,
	.describe = describe,
	.changed = guest_changed,
	.symbols = read_symbols,
	.sections = read_sections,
	.build_id = read_build_id,
	.release = release,
};
