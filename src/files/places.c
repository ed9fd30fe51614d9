// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/places.h"

#include "base/text.h"
#include "files/all-files.h"
#include "files/named-file.h"

static int scan_directories(struct finder *finder)
{
	const string_array *directories = finder->places.directories;
	struct catalog *catalog = &finder->directory_files;
	int err = 0;

	if (catalog->scanned || !directories)
		return 0;
	for (; !err && catalog->rank < directories->count; catalog->rank++)
		err = catalog_add(catalog, directories->items[catalog->rank]);
	return catalog_finish(catalog, err);
}

static int scan_tree(struct finder *finder)
{
	SCOPED(array_release) string_array names = {};
	struct catalog *catalog = &finder->tree_files;
	const char *top = finder->tree.path.text;

	if (catalog->scanned || !finder->tree.exists)
		return 0;

	int err = catalog_list(catalog, top, &names) ?: catalog_add_name(catalog, top, "updates");

	catalog->rank++;
	array_for_each(name, &names) {
		/* These two lead to the kernel's sources. */
		if (!err && !streq(*name, "build") && !streq(*name, "source"))
			err = catalog_add_name(catalog, top, *name);
	}
	return catalog_finish(catalog, err);
}

static int offer(struct candidate_list *list, const struct candidate *candidate)
{
	array_for_each(known, &list->candidates)
		if (streq(known->path, candidate->path))
			return 0;
	return array_push(&list->candidates, *candidate);
}

static int offer_path(struct candidate_list *list, struct finder *finder,
		      const struct host_path *path)
{
	struct candidate candidate = {
		.path = arena_strdup(&finder->paths, path->text),
		.any_release = tree_holds(&finder->tree, path->text),
	};

	return candidate.path ? offer(list, &candidate) : -ENOMEM;
}

static int offer_file(struct candidate_list *list, const struct finder *finder,
		      const struct catalog *catalog, const struct catalog_file *file)
{
	struct candidate candidate = {
		.path = file->path,
		.fault = file->fault,
		.rank = file->rank,
		.any_release = catalog == &finder->tree_files &&
			       tree_holds(&finder->tree, file->directory),
	};

	return offer(list, &candidate);
}

static int offer_namesakes(struct candidate_list *list, const struct finder *finder,
			   const struct catalog *catalog)
{
	const struct catalog_file *file = table_get(&catalog->by_module, list->wanted->name);

	for (; file; file = file->namesake)
		if (offer_file(list, finder, catalog, file))
			return -ENOMEM;
	return 0;
}

/* By build ID first, as a file of the same name may be another build. */
static int offer_by_content(struct candidate_list *list, const struct finder *finder,
			    const struct catalog *catalog)
{
	array_for_each(file, &catalog->files)
		if (file->is_relocatable &&
		    build_id_matches(&file->build_id, &list->wanted->build_id) &&
		    offer_file(list, finder, catalog, file))
			return -ENOMEM;
	array_for_each(file, &catalog->files)
		if (file->own_name && streq(file->own_name, list->wanted->name) &&
		    offer_file(list, finder, catalog, file))
			return -ENOMEM;
	return 0;
}

static int look_at_named_files(struct candidate_list *list, struct finder *finder)
{
	array_for_each(file, &finder->places.files)
		if (streq(file->module, list->wanted->name) &&
		    offer(list, &(struct candidate){ .path = file->path, .any_release = true }))
			return -ENOMEM;
	return 0;
}

static int look_in_directories(struct candidate_list *list, struct finder *finder)
{
	return scan_directories(finder) ?: offer_namesakes(list, finder, &finder->directory_files);
}

static int look_in_index(struct candidate_list *list, struct finder *finder)
{
	const struct tree *tree = &finder->tree;
	struct candidate candidate = { .any_release = true };
	const char *listed;
	int err = module_index_lookup(&finder->index, list->wanted->name, &finder->paths, &listed);

	if (err || !listed)
		return err;
	err = tree_follow(tree, tree->path.text, listed, &finder->paths, &candidate);
	return err ?: offer(list, &candidate);
}

static int look_at_recorded_path(struct candidate_list *list, struct finder *finder)
{
	const char *recorded = list->wanted->recorded_path;
	struct host_path path;

	if (!recorded || !*recorded || root_resolve(finder->places.root, &path, "%s", recorded))
		return 0;
	return offer_path(list, finder, &path);
}

static int look_in_tree(struct candidate_list *list, struct finder *finder)
{
	return scan_tree(finder) ?: offer_namesakes(list, finder, &finder->tree_files);
}

/* An entry is a directory that holds "elf" or, from older versions of perf, the file itself. */
static int look_in_perf_cache(struct candidate_list *list, struct finder *finder)
{
	struct build_id_text id = build_id_text(&list->wanted->build_id);
	const char *cache = finder->places.perf_cache;
	struct host_path path;

	if (!cache || !list->wanted->build_id.size)
		return 0;

	int err = root_resolve(cache, &path, ".build-id/%.2s/%s/elf", id.hex, id.hex + 2);

	if (err == -ENOTDIR)
		err = root_resolve(cache, &path, ".build-id/%.2s/%s", id.hex, id.hex + 2);
	return err ? 0 : offer_path(list, finder, &path);
}

/* In the user's directories a module may have any name but that of one of its parts. */
static int may_be_module(void *unused __attribute__((unused)), const struct catalog_file *file)
{
	return !is_unlinked_object(file->name);
}

static int look_for_renamed_in_directories(struct candidate_list *list, struct finder *finder)
{
	int err = catalog_identify(&finder->directory_files, may_be_module, NULL);

	return err ?: offer_by_content(list, finder, &finder->directory_files);
}

/* The modules under kernel/ that depmod lists are what their names say. */
static int may_be_renamed(void *data, const struct catalog_file *file)
{
	struct finder *finder = data;
	const char *inside = file->directory;
	const char *listed = NULL;

	if (!file->module)
		return 0;
	if (scan_literal(&inside, finder->tree.path.text) && scan_literal(&inside, "/kernel") &&
	    (!*inside || *inside == '/') &&
	    module_index_lookup(&finder->index, file->module, &finder->paths, &listed))
		return -ENOMEM;
	return !listed;
}

static int look_for_renamed_in_tree(struct candidate_list *list, struct finder *finder)
{
	int err = catalog_identify(&finder->tree_files, may_be_renamed, finder);

	return err ?: offer_by_content(list, finder, &finder->tree_files);
}

/* Debian's are the modules before stripping. Fedora's and SUSE's have the headers and symbols. */
static int look_in_debug_packages(struct candidate_list *list,
				  struct finder *finder __attribute__((unused)))
{
	const struct wanted_module *wanted = list->wanted;
	SCOPED(array_release) string_array paths = {};

	if (!wanted->debug_search)
		return 0;
	if (debug_files_list(wanted->debug_search, wanted->name, &wanted->build_id, &paths))
		return -ENOMEM;
	array_for_each(path, &paths)
		if (offer(list, &(struct candidate){ .path = *path }))
			return -ENOMEM;
	return 0;
}

int candidate_list_extend(struct candidate_list *list, struct finder *finder)
{
	static int (*const places[])(struct candidate_list *, struct finder *) = {
		look_at_named_files,
		look_in_directories,
		look_in_index,
		look_at_recorded_path,
		look_in_tree,
		look_in_perf_cache,
		look_for_renamed_in_directories,
		look_for_renamed_in_tree,
		look_in_debug_packages,
	};

	if (list->places_seen == ARRAY_SIZE(places))
		return 0;
	return places[list->places_seen++](list, finder) ?: 1;
}

static int append_modules(const struct catalog *catalog, named_path_array *files)
{
	array_for_each(file, &catalog->files)
		if (file->module && !file->fault &&
		    array_push(files, (struct named_path){ file->module, file->path }))
			return -ENOMEM;
	return 0;
}

int finder_list_files(struct finder *finder, named_path_array *files)
{
	int err = scan_directories(finder) ?: scan_tree(finder);

	array_for_each(file, &finder->places.files)
		err = err ?: array_push(files, *file);
	err = err ?: append_modules(&finder->directory_files, files);
	return err ?: append_modules(&finder->tree_files, files);
}
