// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/kernel-files.h"

#include "base/text.h"
#include "files/root.h"

/* A file has the release either in its own name or in that of its folder. */
static const struct {
	const char *folder;
	bool has_release_folders;
} kernel_places[] = {
	{ "boot", false },
	{ "lib/modules", true },
	{ "usr/lib/modules", true },
	{ "usr/lib/debug/boot", false },
};

int kernel_files_find(const char *root, const char *release, const char *name, struct arena *arena,
		      string_array *paths)
{
	for (size_t i = 0; release && i < ARRAY_SIZE(kernel_places); i++) {
		const char *folder = kernel_places[i].folder;
		struct host_path path;
		int err = kernel_places[i].has_release_folders ?
				  root_resolve(root, &path, "%s/%s/%s", folder, release, name) :
				  root_resolve(root, &path, "%s/%s-%s", folder, name, release);

		/* lib is often a link to usr/lib. */
		if (err || (paths->count && streq(paths->items[paths->count - 1], path.text)))
			continue;

		const char *copy = arena_strdup(arena, path.text);

		if (!copy || array_push(paths, copy))
			return -ENOMEM;
	}
	return 0;
}
