// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/root.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/limits.h"
#include "base/text.h"

#define MAX_LINKS 40

struct walk {
	char *done; /* the root, and the components that are known not to be links */
	size_t length;
	size_t root_length;
	char rest[PATH_MAX];
	unsigned int links;
};

static void cut_to(struct walk *walk, size_t length)
{
	walk->length = length;
	walk->done[length] = '\0';
}

static void go_up(struct walk *walk)
{
	if (walk->length > walk->root_length)
		cut_to(walk, (size_t)(strrchr(walk->done, '/') - walk->done));
}

/* Enters one component. For a link, returns 1 and leaves its target at the head of walk->rest. */
static int go_down(struct walk *walk, const char *name, size_t length)
{
	char target[PATH_MAX];

	if (walk->length + length + 2 > PATH_MAX)
		return -ENAMETOOLONG;
	walk->done[walk->length] = '/';
	memcpy(walk->done + walk->length + 1, name, length);
	cut_to(walk, walk->length + 1 + length);

	ssize_t size = readlink(walk->done, target, sizeof(target));
	size_t tail = strlen(name + length) + 1;

	if (size < 0)
		return errno == EINVAL ? 0 : -errno;
	if (++walk->links > MAX_LINKS)
		return -ELOOP;
	if ((size_t)size + tail > sizeof(walk->rest))
		return -ENAMETOOLONG;

	memmove(walk->rest + size, name + length, tail);
	memcpy(walk->rest, target, (size_t)size);
	go_up(walk);
	if (target[0] == '/')
		cut_to(walk, walk->root_length);
	return 1;
}

static int walk_rest(struct walk *walk)
{
	for (const char *at = walk->rest; *(at += strspn(at, "/"));) {
		size_t length = strcspn(at, "/");
		int result = 0;

		if (length == 2 && starts_with(at, ".."))
			go_up(walk);
		else if (length != 1 || at[0] != '.')
			result = go_down(walk, at, length);
		if (result < 0)
			return result;
		at = result ? walk->rest : at + length;
	}
	return 0;
}

static size_t length_without_slash(const char *path)
{
	size_t length = strlen(path);

	while (length && path[length - 1] == '/')
		length--;
	return length;
}

__attribute__((format(printf, 3, 0))) static int
resolve_formatted(const char *root, struct host_path *path, const char *format, va_list args)
{
	struct walk walk = { .done = path->text, .root_length = length_without_slash(root) };
	int length = vsnprintf(walk.rest, sizeof(walk.rest), format, args);

	if (length < 0 || length >= PATH_MAX || walk.root_length >= PATH_MAX)
		return -ENAMETOOLONG;

	memcpy(walk.done, root, walk.root_length);
	cut_to(&walk, walk.root_length);

	int err = walk_rest(&walk);

	if (!walk.length)
		memcpy(path->text, "/", 2);
	return err;
}

int root_resolve(const char *root, struct host_path *path, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int err = resolve_formatted(root, path, format, args);
	va_end(args);
	return err;
}

int root_read(const char *root, struct buffer *contents, const char *format, ...)
{
	struct host_path path;
	struct error ignored;
	va_list args;

	va_start(args, format);
	int err = resolve_formatted(root, &path, format, args);
	va_end(args);

	buffer_clear(contents);
	if (err)
		return 0;
	err = file_read(path.text, LIMIT_SMALL_FILE, contents, &ignored);
	if (err)
		buffer_clear(contents);
	return err == -ENOMEM ? err : 0;
}

const char *path_inside(const char *root, const char *path)
{
	size_t length = length_without_slash(root);

	return strncmp(path, root, length) == 0 && path[length] == '/' ? path + length : NULL;
}

int list_directory(const char *path, struct arena *arena, string_array *names)
{
	DIR *directory = opendir(path);
	int err = 0;

	if (!directory)
		return -errno;

	for (const struct dirent *entry; !err && (entry = readdir(directory));) {
		if (streq(entry->d_name, ".") || streq(entry->d_name, ".."))
			continue;

		const char *name = arena_strdup(arena, entry->d_name);

		err = name ? array_push(names, name) : -ENOMEM;
	}
	closedir(directory);
	array_sort(names, compare_strings);
	return err;
}
