// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dwarf/scan.h"

#include <sys/stat.h>

#include "base/text.h"
#include "target/root.h"

#define MAX_DEPTH 32

struct scan {
	struct hunt *hunt;
	const char *root;
	enum scan_for goal;
};

const char *path_inside(const char *root, const char *path)
{
	size_t length = strlen(root);

	while (length && root[length - 1] == '/')
		length--;
	return strncmp(path, root, length) == 0 && path[length] == '/' ? path + length : NULL;
}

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
static bool has_wanted_name(const struct hunt *hunt, const char *name)
{
	const char *own = path_basename(hunt->object->path);
	const char *suffix = strchrnul(name, '.');

	if (streq(name, own) || (hunt->link_name && streq(name, hunt->link_name)))
		return true;
	return same_stem(name, own) &&
	       (starts_with(suffix, ".ko") || starts_with(suffix, ".debug"));
}

static void try_file(const struct scan *scan, const char *path)
{
	struct host_path confined;

	if (scan->goal == SCAN_FOR_NAME && !has_wanted_name(scan->hunt, path_basename(path)))
		return;
	if (scan->root) {
		if (root_resolve(scan->root, &confined, "%s", path_inside(scan->root, path)))
			return;
		path = confined.text;
	}
	if (scan->goal == SCAN_FOR_NAME)
		hunt_try(scan->hunt, path);
	else
		hunt_try_stranger(scan->hunt, path);
}

/* Links to directories are not followed: they lead in circles, and into kernel source trees. */
static void scan_directory(const struct scan *scan, const char *directory, unsigned int depth)
{
	SCOPED(arena_release) struct arena arena = {};
	SCOPED(array_release) string_array names = {};

	if (hunt_is_over(scan->hunt) || depth > MAX_DEPTH)
		return;
	if (list_directory(directory, &arena, &names) == -ENOMEM)
		scan->hunt->err = -ENOMEM;

	for (size_t i = 0; i < names.count && !hunt_is_over(scan->hunt); i++) {
		const char *path = arena_printf(&arena, "%s/%s", directory, names.items[i]);
		struct stat status;

		if (!path)
			scan->hunt->err = -ENOMEM;
		else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
			scan_directory(scan, path, depth + 1);
		else
			try_file(scan, path);
	}
}

void hunt_scan(struct hunt *hunt, const char *root, const char *directory, enum scan_for goal)
{
	if (goal == SCAN_FOR_NAME || hunt->build_id.size)
		scan_directory(&(struct scan){ hunt, root, goal }, directory, 0);
}
