// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/debug-scan.h"

#include "base/decompress.h"
#include "base/partial-file.h"
#include "base/text.h"
#include "files/catalog.h"

struct debug_tree {
	const char *directory;
	struct catalog catalog;
	struct debug_tree *next;
};

static bool is_separator(char c)
{
	return c == '-' || c == '_';
}

/* Compares up to the first dot. As in module names, dash and underscore are the same. */
static bool same_stem(const char *a, const char *b)
{
	size_t length = strcspn(a, ".");

	if (length != strcspn(b, "."))
		return false;
	for (size_t i = 0; i < length; i++)
		if (a[i] != b[i] && !(is_separator(a[i]) && is_separator(b[i])))
			return false;
	return true;
}

/* A build tree also holds NAME.c, NAME.o and NAME.mod, which deserve no warning. */
static bool has_wanted_name(const struct debug_query *query, const char *name)
{
	const char *own = query->name;
	const char *suffix = strchrnul(name, '.');

	if (streq(name, own) || (query->link_name && streq(name, query->link_name)))
		return true;
	return same_stem(name, own) &&
	       (starts_with(suffix, ".ko") || starts_with(suffix, ".debug"));
}

/* NULL if memory ran out. */
static struct catalog *get_catalog(struct debug_search *search, const char *root,
				   const char *directory)
{
	struct debug_tree *tree;

	for (tree = search->trees; tree; tree = tree->next)
		if (tree->catalog.root == root && streq(tree->directory, directory))
			return &tree->catalog;

	tree = arena_alloc(&search->arena, sizeof(*tree));
	if (!tree || !(tree->directory = arena_strdup(&search->arena, directory)))
		return NULL;

	/* Links to directories are not entered, as they lead into kernel source trees. */
	tree->catalog =
		(struct catalog){ .root = root, .option = "--debug-dir", .log = search->log };
	if (catalog_finish(&tree->catalog, catalog_add(&tree->catalog, tree->directory)))
		return NULL;
	tree->next = search->trees;
	search->trees = tree;
	return &tree->catalog;
}

void debug_search_release(struct debug_search *search)
{
	for (struct debug_tree *tree = search->trees; tree; tree = tree->next)
		catalog_release(&tree->catalog);
	free(search->directories.items);
	arena_release(&search->arena);
}

static bool is_compressed(const char *path)
{
	SCOPED(partial_file_release) struct partial_file file;
	struct error ignored;

	return !partial_file_open(&file, path, &ignored) &&
	       !partial_file_fetch(&file, 0, SMALLEST_PAGE, &ignored) &&
	       compression_of(&file.bytes);
}

/* Unpacking a whole tree of modules or archives on the off chance would take minutes. */
static int may_be_debug_file(void *unused __attribute__((unused)), const struct catalog_file *file)
{
	return strstr(file->name, ".debug") || !is_compressed(file->path);
}

static bool matches(const struct debug_query *query, const struct catalog_file *file,
		    enum debug_match match)
{
	if (match == BY_BUILD_ID)
		return build_id_matches(&query->build_id, &file->build_id);
	return match == BY_NAME ? has_wanted_name(query, file->name) :
				  starts_with(file->name, "vmlinux-");
}

void try_directory(struct debug_query *query, const char *root, const char *directory,
		   enum debug_match match)
{
	if (debug_query_is_over(query) || (match == BY_BUILD_ID && !query->build_id.size))
		return;

	struct catalog *catalog = get_catalog(query->search, root, directory);

	if (!catalog ||
	    (match == BY_BUILD_ID && catalog_identify(catalog, may_be_debug_file, NULL))) {
		query->err = -ENOMEM;
		return;
	}
	array_for_each(file, &catalog->files)
		if (!file->fault && matches(query, file, match))
			debug_query_try(query, file->path);
}
