// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/debug-search.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/cursor.h"
#include "base/text.h"
#include "files/debug-scan.h"
#include "files/debuginfod.h"
#include "files/root.h"

#define DEBUG_TREE "/usr/lib/debug"

static const char *const debug_suffixes[] = { "", ".debug" };
static const char *const compression_suffixes[] = { "", ".xz", ".zst", ".gz" };

/* Where a file lies. */
struct origin {
	const char *root; /* NULL if it is outside the root */
	const char *directory; /* inside @root, if there is one */
	const char *name; /* without a compression suffix */
	char text[PATH_MAX];
};

static void find_origin(struct origin *origin, const char *root, const char *path)
{
	const char *inside = path_inside(root, path);

	origin->root = inside ? root : NULL;
	snprintf(origin->text, sizeof(origin->text), "%s%s", strchr(path, '/') ? "" : "./",
		 inside ?: path);

	char *name = origin->text + (path_basename(origin->text) - origin->text);
	char *suffix = strrchr(name, '.');

	if (name > origin->text)
		name[-1] = '\0';
	for (size_t i = 1; suffix && i < ARRAY_SIZE(compression_suffixes); i++)
		if (streq(suffix, compression_suffixes[i]))
			*suffix = '\0';
	origin->directory = origin->text;
	origin->name = name;
}

static void try_suffixed(struct debug_query *query, const char *root, const char *stem,
			 const char *debug, const char *compression)
{
	struct host_path path;

	if (debug_query_is_over(query))
		return;
	if (root && root_resolve(root, &path, "%s%s%s", stem, debug, compression))
		return;
	if (!root && snprintf(path.text, PATH_MAX, "%s%s%s", stem, debug, compression) >= PATH_MAX)
		return;
	debug_query_try(query, path.text);
}

/* Tries a path inside @root, or of this machine if that is NULL, with each usual suffix. */
PRINTF_LIKE(3)
static void try_path(struct debug_query *query, const char *root, const char *format, ...)
{
	struct host_path directory;
	char stem[PATH_MAX];
	va_list args;

	va_start(args, format);
	int length = vsnprintf(stem, sizeof(stem), format, args);
	va_end(args);
	if (length < 0 || length >= PATH_MAX || debug_query_is_over(query))
		return;

	/* Most directories do not exist, and each try would walk down to that from the root. */
	if (root && root_resolve(root, &directory, "%.*s", (int)(path_basename(stem) - stem), stem))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(debug_suffixes); i++)
		for (size_t j = 0; j < ARRAY_SIZE(compression_suffixes); j++)
			try_suffixed(query, root, stem, debug_suffixes[i], compression_suffixes[j]);
}

static void try_build_id_tree(struct debug_query *query, const char *root, const char *tree)
{
	struct build_id_text id = build_id_text(&query->build_id);

	if (query->build_id.size)
		try_path(query, root, "%s/.build-id/%.2s/%s", tree, id.hex, id.hex + 2);
}

static void try_given_directories(struct debug_query *query)
{
	array_for_each(directory, &query->search->directories)
		try_build_id_tree(query, NULL, *directory);
	if (query->for_shared_file)
		return;
	array_for_each(directory, &query->search->directories)
		try_directory(query, NULL, *directory, BY_NAME);
}

static void try_near(struct debug_query *query, const struct origin *origin, const char *name)
{
	const char *directory = origin->directory;

	try_path(query, origin->root, "%s/%s", directory, name);
	try_path(query, origin->root, "%s/.debug/%s", directory, name);
	if (!origin->root)
		return;

	/* Where /lib is a link to /usr/lib, the debug tree may mirror either. */
	if (starts_with(directory, "/usr/"))
		directory += strlen("/usr");
	try_path(query, origin->root, DEBUG_TREE "%s/%s", directory, name);
	try_path(query, origin->root, DEBUG_TREE "/usr%s/%s", directory, name);
}

/* For a file that is not where its package put it, or that is not at hand. */
static void try_modules_of_release(struct debug_query *query)
{
	static const char *const homes[] = { "/lib/modules", "/usr/lib/modules" };
	const struct debug_search *search = query->search;
	struct host_path tree;

	for (size_t i = 0; search->release && i < ARRAY_SIZE(homes); i++)
		if (!root_resolve(search->root, &tree, DEBUG_TREE "%s/%s", homes[i],
				  search->release))
			try_directory(query, search->root, tree.text, BY_NAME);
}

/* The last two are for kernels that people build themselves. */
static void try_image_of_release(struct debug_query *query)
{
	const char *root = query->search->root;
	const char *release = query->search->release;

	if (!release)
		return;
	try_path(query, root, DEBUG_TREE "/lib/modules/%s/vmlinux", release);
	try_path(query, root, DEBUG_TREE "/usr/lib/modules/%s/vmlinux", release);
	try_path(query, root, DEBUG_TREE "/boot/vmlinux-%s", release);
	try_path(query, root, "/lib/modules/%s/build/vmlinux", release);
	try_path(query, root, "/usr/lib/modules/%s/build/vmlinux", release);
}

/* What is slow comes last: opening every file in the given directories, and the network. */
static int try_last_resorts(struct debug_query *query, struct object **ret)
{
	array_for_each(directory, &query->search->directories)
		try_directory(query, NULL, *directory, BY_BUILD_ID);
	try_debuginfod(query);
	return debug_query_finish(query, ret);
}

/* A link section holds a file name, and then what identifies the file. NULL if there is none. */
static const char *read_link(const struct object *object, const char *section_name,
			     struct cursor *rest)
{
	const struct object_section *link =
		&object->sections[object_find_section(object, section_name)];

	if (!link->data || !memchr(link->data, '\0', (size_t)link->size))
		return NULL;
	*rest = cursor_over(link->data, (size_t)link->size, object->big_endian);
	return (const char *)cursor_take(rest, strlen((const char *)link->data) + 1);
}

static void read_debuglink(struct debug_query *query)
{
	struct cursor rest;
	const char *name = read_link(query->object, ".gnu_debuglink", &rest);

	if (!name || !name[0] || strchr(name, '/'))
		return;
	cursor_take(&rest, 3 - strlen(name) % 4); /* padding */
	query->link_crc = cursor_u32(&rest);
	query->link_name = rest.overrun ? NULL : name;
}

int debug_file_find_parts(struct debug_search *search, const struct object *object,
			  enum object_parts parts, struct object **ret)
{
	struct debug_query query = {
		.search = search,
		.consider = consider_debug_file,
		.name = path_basename(object->path),
		.object = object,
		.parts = parts,
		.build_id = object->build_id,
	};
	struct origin origin;

	find_origin(&origin, search->root, object->path);
	read_debuglink(&query);
	debug_query_mark_seen(&query, object->path);

	try_given_directories(&query);
	try_build_id_tree(&query, search->root, DEBUG_TREE);
	try_near(&query, &origin, origin.name);
	if (query.link_name)
		try_near(&query, &origin, query.link_name);
	if (object->type == ET_REL)
		try_modules_of_release(&query);
	else
		try_image_of_release(&query);
	return try_last_resorts(&query, ret);
}

int shared_file_find(struct debug_search *search, const struct object *debug, struct object **ret)
{
	struct debug_query query = {
		.search = search,
		.consider = consider_debug_file,
		.object = debug,
		.parts = OBJECT_WHOLE, /* libdw reads it unasked, so nothing can be deferred */
		.for_shared_file = true,
	};
	struct origin origin;
	struct cursor id;
	const char *path = read_link(debug, ".gnu_debugaltlink", &id);

	*ret = NULL;
	if (!path || !id.left || id.left > BUILD_ID_MAX)
		return 0;
	query.build_id.size = (uint8_t)id.left;
	cursor_copy(&id, query.build_id.bytes, id.left);
	find_origin(&origin, search->root, debug->path);

	try_given_directories(&query);
	try_build_id_tree(&query, search->root, DEBUG_TREE);
	if (path[0] == '/')
		try_path(&query, search->root, "%s", path);
	else if (origin.root)
		try_path(&query, origin.root, "%s/%s", origin.directory, path);
	else
		try_path(&query, NULL, "%s/%s", origin.directory, path_basename(path));

	int err = try_last_resorts(&query, ret);

	if (!err && !*ret)
		log_warning(search->log, "%s: its dwz file %s was not found; names will be missing",
			    debug->path, path);
	return err;
}

int debug_image_find(struct debug_search *search, const struct build_id *id, const char *release,
		     struct object **ret)
{
	struct debug_query query = {
		.search = search,
		.consider = consider_debug_image,
		.name = "vmlinux",
		.build_id = *id,
		.data = (void *)release,
	};

	try_given_directories(&query);
	array_for_each(directory, &search->directories)
		try_directory(&query, NULL, *directory, BY_IMAGE_NAME);
	try_build_id_tree(&query, search->root, DEBUG_TREE);
	try_image_of_release(&query);
	try_debuginfod(&query);
	return debug_query_finish(&query, ret);
}

static void list_path(struct debug_query *query, const char *path)
{
	const char *copy = arena_strdup(&query->search->arena, path);

	query->err = copy ? array_push((string_array *)query->data, copy) : -ENOMEM;
}

int debug_files_list(struct debug_search *search, const char *module, const struct build_id *id,
		     string_array *paths)
{
	char name[NAME_MAX + 1];
	struct object *none;
	struct debug_query query = {
		.search = search,
		.consider = list_path,
		.name = name,
		.build_id = *id,
		.data = paths,
	};

	snprintf(name, sizeof(name), "%s.ko", module);
	try_given_directories(&query);
	try_build_id_tree(&query, search->root, DEBUG_TREE);
	try_modules_of_release(&query);
	return debug_query_finish(&query, &none);
}
