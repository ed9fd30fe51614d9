// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/catalog.h"

#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/limits.h"
#include "base/text.h"
#include "files/root.h"
#include "formats/text/module-name.h"

#define MAX_DEPTH 64

void catalog_release(struct catalog *catalog)
{
	array_for_each(file, &catalog->files)
		free(file->own_name);
	free(catalog->files.items);
	table_release(&catalog->by_module);
	table_release(&catalog->visited);
	arena_release(&catalog->strings);
	*catalog = (struct catalog){
		.root = catalog->root,
		.enters_links = catalog->enters_links,
		.option = catalog->option,
		.log = catalog->log,
	};
}

/* Returns 1 the first time, so that links cannot make the walk go round. */
static int mark_visited(struct catalog *catalog, const struct stat *status)
{
	char *key = arena_printf(&catalog->strings, "%jx:%jx", (uintmax_t)status->st_dev,
				 (uintmax_t)status->st_ino);

	if (!key)
		return -ENOMEM;
	if (table_get(&catalog->visited, key))
		return 0;
	return table_put(&catalog->visited, key, key) ?: 1;
}

/* Leaves @names empty if the directory was seen before, or lies past the limit. */
static int list_once(struct catalog *catalog, const char *directory, const struct stat *status,
		     string_array *names)
{
	int err = catalog->entry_count > LIMIT_SCANNED_FILES ? 0 : mark_visited(catalog, status);

	if (err <= 0)
		return err;
	err = list_directory(directory, &catalog->strings, names);
	catalog->entry_count += names->count;
	if (catalog->entry_count > LIMIT_SCANNED_FILES) {
		log_warning(
			catalog->log,
			"%s: the search stops at the limit of %zu files; give %s a smaller directory",
			directory, LIMIT_SCANNED_FILES, catalog->option);
		names->count = 0;
	}
	return err;
}

static int follow_link(struct catalog *catalog, struct catalog_file *file, struct stat *status)
{
	struct host_path target;

	if (catalog->root) {
		file->fault = -root_resolve(catalog->root, &target, "%s",
					    path_inside(catalog->root, file->path));
		if (file->fault)
			return 0;
		file->path = arena_strdup(&catalog->strings, target.text);
		if (!file->path)
			return -ENOMEM;
	}
	file->fault = stat(file->path, status) < 0 ? errno : 0;
	return 0;
}

static int add_file(struct catalog *catalog, struct catalog_file *file)
{
	struct module_name module;

	if (module_name_from_path(&module, file->name)) {
		file->module = arena_strdup(&catalog->strings, module.text);
		if (!file->module)
			return -ENOMEM;
	}
	return array_push(&catalog->files, *file);
}

static int descend(struct catalog *catalog, const char *directory, const char *name,
		   unsigned int depth)
{
	SCOPED(array_release) string_array names = {};
	struct catalog_file file = { .directory = directory, .name = name, .rank = catalog->rank };
	const char *slash = ends_with(directory, "/") ? "" : "/";
	struct stat status;

	file.path = arena_printf(&catalog->strings, "%s%s%s", directory, slash, name);
	if (!file.path)
		return -ENOMEM;
	file.fault = lstat(file.path, &status) < 0 ? errno : 0;

	bool is_link = !file.fault && S_ISLNK(status.st_mode);

	if (is_link && follow_link(catalog, &file, &status))
		return -ENOMEM;
	if (file.fault || !S_ISDIR(status.st_mode)) {
		file.is_regular = !file.fault && S_ISREG(status.st_mode);
		return add_file(catalog, &file);
	}
	if (depth == MAX_DEPTH || (is_link && !catalog->enters_links))
		return 0;

	if (list_once(catalog, file.path, &status, &names) == -ENOMEM)
		return -ENOMEM;
	array_for_each(inner, &names)
		if (descend(catalog, file.path, *inner, depth + 1))
			return -ENOMEM;
	return 0;
}

int catalog_list(struct catalog *catalog, const char *directory, string_array *names)
{
	struct stat status;
	int err = stat(directory, &status) < 0 ? -errno :
						 list_once(catalog, directory, &status, names);

	if (err && err != -ENOMEM)
		log_warning(catalog->log, "%s: %s", directory, strerror(-err));
	return err == -ENOMEM ? err : 0;
}

int catalog_add_name(struct catalog *catalog, const char *directory, const char *name)
{
	return descend(catalog, directory, name, 0);
}

int catalog_add(struct catalog *catalog, const char *directory)
{
	SCOPED(array_release) string_array names = {};
	int err = catalog_list(catalog, directory, &names);

	for (size_t i = 0; !err && i < names.count; i++)
		err = catalog_add_name(catalog, directory, names.items[i]);
	return err;
}

int catalog_finish(struct catalog *catalog, int err)
{
	for (size_t i = catalog->files.count; !err && i--;) {
		struct catalog_file *file = &catalog->files.items[i];

		if (!file->module)
			continue;
		file->namesake = table_get(&catalog->by_module, file->module);
		err = table_put(&catalog->by_module, file->module, file);
	}
	if (err)
		catalog_release(catalog);
	catalog->scanned = !err;
	return err;
}
