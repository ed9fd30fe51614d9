// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/file-release.h"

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

bool module_is_installed(const struct object *object, const char *release)
{
	return !release || file_release_is(file_release_of(object), release);
}

bool image_is_installed(const char *path, const char *release)
{
	const char *at = release ? strstr(path, release) : NULL;

	if (!at || at == path || !strchr("-/", at[-1]))
		return false;
	at += strlen(release);
	return !*at || *at == '/' || streq(at, ".debug");
}
