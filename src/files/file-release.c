// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/file-release.h"

#include <limits.h>
#include <stdio.h>

#include "base/text.h"

/* "vmlinux-RELEASE[.debug][.xz]", or else the last "lib/modules/RELEASE/". */
static struct file_release release_in_path(const char *path)
{
	static const char *const endings[] = { ".xz", ".zst", ".gz", ".debug" };
	struct file_release release = {};
	const char *name = path_basename(path);

	if (scan_literal(&name, "vmlinux-") && is_digit(*name)) {
		release = (struct file_release){ name, strlen(name) };
		for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
			size_t size = strlen(endings[i]);

			if (release.length > size &&
			    starts_with(name + release.length - size, endings[i]))
				release.length -= size;
		}
		return release;
	}
	for (const char *at = path; (at = strstr(at, "lib/modules/"));) {
		at += strlen("lib/modules/");
		if (is_digit(*at) && strchr(at, '/'))
			release = (struct file_release){ at, strcspn(at, "/") };
	}
	return release;
}

struct file_release file_release_of(const struct object *object)
{
	if (object->type != ET_REL || object->debug_only)
		return release_in_path(object->path);

	const char *vermagic = object_modinfo(object, "vermagic");

	return (struct file_release){ vermagic, vermagic ? strcspn(vermagic, " ") : 0 };
}

bool file_release_is(struct file_release release, const char *name)
{
	return release.length && name && strlen(name) == release.length &&
	       memcmp(name, release.text, release.length) == 0;
}

/* These are kernels built from a changed tree, again and again under one name. */
static bool names_one_build(const char *release)
{
	return !ends_with(release, "+") && !ends_with(release, "-dirty");
}

/* What follows "modules/RELEASE/" in a path, or NULL. */
static const char *path_in_tree(const char *path, const char *release)
{
	for (const char *at = path; (at = strstr(at, "/modules/")); at++) {
		const char *rest = at + strlen("/modules/");

		if (scan_literal(&rest, release) && scan_literal(&rest, "/"))
			return rest;
	}
	return NULL;
}

bool module_is_installed(const struct object *object, const char *release)
{
	struct file_release own = file_release_of(object);
	char name[NAME_MAX + 1];
	char path[PATH_MAX];

	snprintf(name, sizeof(name), "%.*s", (int)MIN(own.length, NAME_MAX), own.text ?: "");

	/* A tree's "build" is a link to where the kernel was compiled, and perhaps still is. */
	if (!own.length || (release && !streq(name, release)) || !names_one_build(name) ||
	    !realpath(object->path, path))
		return false;

	const char *inside = path_in_tree(path, name);

	if (!inside || starts_with(inside, "build/") || starts_with(inside, "source/") ||
	    strstr(inside - 1, MARK_IN_PATH))
		return false;

	/* A debug file has lost its .modinfo, but only a kernel's own modules go to this folder. */
	if (object->debug_only)
		return starts_with(inside, "kernel/");
	return streq(object_modinfo(object, "intree") ?: "", "Y");
}

bool image_is_installed(const char *path, const char *release)
{
	const char *name = path_basename(path);
	const char *rest = strchr(name, '-');

	if (!release || !names_one_build(release))
		return false;
	if (!rest)
		return path_in_tree(path, release) == name;
	rest++;
	return scan_literal(&rest, release) && (!*rest || starts_with(rest, ".debug"));
}
