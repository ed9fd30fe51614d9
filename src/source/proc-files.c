// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/proc-files.h"

int source_read_list(struct source *source, int fd, const char *path, struct error *error)
{
	SCOPED(array_release) module_list list = {};
	int err = module_list_read(fd, path, &source->inputs->log, &source->arena, &list, error);

	return err ?: info_add_list(&source->info, &list);
}

bool source_list_differs(const struct source *source, const char *path)
{
	static const struct log silent;
	SCOPED(array_release) module_list list = {};
	SCOPED(arena_release) struct arena names = {};
	struct error ignored;
	AUTO(close) int fd = file_open_regular(path, &ignored);

	if (fd < 0 || module_list_read(fd, path, &silent, &names, &list, &ignored))
		return source->info.list_origin;
	return !source->info.list_origin || !info_has_list(&source->info, &list);
}

int kallsyms_read_found(const char *path, const struct log *log, struct kallsyms *table)
{
	struct error cause;
	AUTO(close) int fd = file_open_regular(path, &cause);
	int err = fd < 0 ? fd : kallsyms_read(fd, path, log, table, &cause);

	if (!err || err == -ENOMEM)
		return err;
	log_warning(log, "%s", cause.message);
	return 0;
}

int kallsyms_read_inside(const char *root, const char *path, const struct log *log,
			 struct kallsyms *table)
{
	struct host_path found;

	if (root_resolve(root, &found, "%s", path))
		return 0;
	return kallsyms_read_found(found.text, log, table);
}
