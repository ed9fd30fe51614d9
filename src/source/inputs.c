// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/inputs.h"

#include <sys/stat.h>

#include "files/named-file.h"
#include "source/source-memory.h"

/* The most trusted first. Each is used only if it agrees with those before it. */
static const struct source_ops *const kinds[] = {
	&recording_source, /* --perf */
	&load_source, /* --load */
	&vmcore_source, /* --vmcore */
	&qemu_source, /* --qemu */
	&list_source, /* --proc-modules */
	&kallsyms_source, /* --kallsyms */
	&kcore_source, /* the kallsyms that perf record --kcore saved */
	&root_source, /* --root */
};

static int check_directory(const char *path, struct error *error)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return fail_errno(error, path);
	if (S_ISREG(status.st_mode))
		return fail(error, ENOTDIR,
			    "%s: not a directory; unpack an archive or package first", path);
	return S_ISDIR(status.st_mode) ? 0 : fail(error, ENOTDIR, "%s: not a directory", path);
}

static int check_directories(const struct settings *settings, struct error *error)
{
	int err = check_directory(settings->root, error);

	array_for_each(directory, &settings->module_dirs)
		err = err ?: check_directory(*directory, error);
	array_for_each(directory, &settings->debug_dirs)
		err = err ?: check_directory(*directory, error);
	return err;
}

/* Inputs are read again and answers worked out again, but the user needs each message once. */
static void warn_once(void *data, const char *message)
{
	struct inputs *inputs = data;
	const struct log *log = &inputs->settings->log;

	if (!log->write || table_get(&inputs->warnings.copies, message))
		return;
	pool_add(&inputs->warnings, message);
	log->write(log->data, message);
}

static int add_source(struct inputs *inputs, const struct source_ops *ops)
{
	const char *name = ops->named(inputs);

	if (!name)
		return 0;

	struct source *source = arena_alloc(&inputs->names.arena, sizeof(*source));

	if (!source)
		return -ENOMEM;
	*source = (struct source){ .ops = ops, .inputs = inputs, .name = name };
	return array_push(&inputs->sources, source);
}

static int add_module_file(struct inputs *inputs, const char *path, struct error *error)
{
	struct named_path named = { .path = path };
	struct stored_file *file;
	int err = named_file_open(inputs->store, path, &file, error);

	err = err ?: named_file_module(inputs->store, path, &inputs->names.arena, &named.module);
	return err ?: array_push(&inputs->module_files, named);
}

int inputs_new(const struct settings *settings, struct inputs **ret, struct error *error)
{
	AUTO(inputs_free) struct inputs *inputs = calloc(1, sizeof(*inputs));

	if (!inputs)
		return -ENOMEM;
	inputs->settings = settings;
	inputs->log = (struct log){ warn_once, inputs, &inputs->causes };

	int err = check_directories(settings, error) ?: file_store_new(&inputs->store);

	array_for_each(path, &settings->module_files)
		err = err ?: add_module_file(inputs, *path, error);
	for (size_t i = 0; !err && i < ARRAY_SIZE(kinds); i++)
		err = add_source(inputs, kinds[i]);
	if (!err)
		*ret = TAKE(inputs);
	return err;
}

void inputs_free(struct inputs *inputs)
{
	if (!inputs)
		return;
	array_for_each(entry, &inputs->sources) {
		struct source *source = *entry;

		if (source->ops->release)
			source->ops->release(source);
		source_forget(source);
		free(source->watched.items);
	}
	free(inputs->sources.items);
	free(inputs->module_files.items);
	causes_release(&inputs->causes);
	file_store_free(inputs->store);
	pool_release(&inputs->names);
	pool_release(&inputs->sample_names);
	pool_release(&inputs->warnings);
	free(inputs);
}

bool inputs_refresh(struct inputs *inputs)
{
	bool changed = false;

	array_for_each(source, &inputs->sources) {
		if (source_has_changed(*source)) {
			source_forget(*source);
			changed = true;
		}
		changed |= source_age_symbols(*source);
	}
	inputs->generation += changed;
	return changed;
}
