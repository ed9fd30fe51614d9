// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/named-file.h"

#include "base/text.h"
#include "formats/text/module-name.h"

/* As in "ext4.ko.debug". */
static bool name_of_debug_file(struct module_name *name, const char *path)
{
	const char *file = path_basename(path);

	return scan_module_name(&file, name) && starts_with(file, ".ko") && strstr(file, ".debug");
}

int named_file_module(struct file_store *store, const char *path, struct arena *arena,
		      const char **ret)
{
	struct stored_file *file;
	struct module_name name;
	struct error ignored;
	int err = file_store_open(store, path, &file, &ignored);
	bool is_valid = (!err && module_name_from_object(&name, file->object)) ||
			module_name_from_path(&name, path) || name_of_debug_file(&name, path);

	*ret = arena_strdup(arena, is_valid ? name.text : path_basename(path));
	return *ret && err != -ENOMEM ? 0 : -ENOMEM;
}

bool is_unlinked_object(const char *path)
{
	return ends_with(path, ".o");
}

int named_file_open(struct file_store *store, const char *path, struct stored_file **ret,
		    struct error *error)
{
	struct stored_file *file;
	int err = file_store_open(store, path, &file, error);

	if (err)
		return err;
	if (file->object->type != ET_REL)
		return fail(error, ENOEXEC,
			    "%s: not a kernel module; for a kernel image use --vmlinux, "
			    "and for a dump --vmcore",
			    path);
	if (is_unlinked_object(path))
		return fail(error, ENOEXEC,
			    "%s: not a linked module; give the .ko that kbuild makes of it", path);
	*ret = file;
	return 0;
}
