// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/sysfs.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/text/pasted.h"

static int only_no_memory(int err)
{
	return err == -ENOMEM ? err : 0;
}

/* There are thousands of these files, so only a link is walked from the root. Negative if none. */
static int open_section(const char *root, const char *module, int directory, const char *name)
{
	struct host_path target;
	struct error ignored;
	struct stat status;

	/* Look first: merely opening a device can have effects. */
	if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return -1;
	if (S_ISREG(status.st_mode))
		return openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
	return root_resolve(root, &target, "sys/module/%s/sections/%s", module, name) ?:
		       file_open_regular(target.text, &ignored);
}

/* Returns 0 for no address. */
static uint64_t read_address(int fd)
{
	char text[64] = "";
	ssize_t length = TEMP_FAILURE_RETRY(read(fd, text, sizeof(text) - 1));
	const char *at = text;
	uint64_t address;

	if (!scan_hex(&at, &address))
		return 0;

	/* A value with no line end may have been cut short, unless it is as wide as a pointer. */
	size_t digits = (size_t)length - strlen("0x");

	return *at || digits == DIGITS_32BIT || digits == DIGITS_64BIT ? address : 0;
}

int sysfs_read_sections(const char *root, const char *module, struct arena *arena,
			sysfs_sections *sections)
{
	SCOPED(array_release) string_array names = {};
	struct host_path path;

	if (root_resolve(root, &path, "sys/module/%s/sections", module))
		return 0;

	AUTO(close) int directory = open(path.text, O_PATH | O_DIRECTORY | O_CLOEXEC);
	int err = only_no_memory(list_directory(path.text, arena, &names));

	for (size_t i = 0; !err && i < names.count; i++) {
		AUTO(close) int fd = open_section(root, module, directory, names.items[i]);
		const struct sysfs_section section = {
			.name = names.items[i],
			.address = fd < 0 ? 0 : read_address(fd),
		};

		if (section.address)
			err = array_push(sections, section);
	}
	return err;
}

int sysfs_list_modules(const char *root, struct arena *arena, string_array *modules)
{
	SCOPED(array_release) string_array names = {};
	struct host_path path;
	int err = root_resolve(root, &path, "sys/module");

	err = only_no_memory(err ?: list_directory(path.text, arena, &names));
	for (size_t i = 0; !err && i < names.count; i++)
		if (root_resolve(root, &path, "sys/module/%s/sections", names.items[i]) == 0)
			err = array_push(modules, names.items[i]);
	return err;
}

int sysfs_read_build_id(const char *root, const char *module, struct build_id *id)
{
	SCOPED(buffer_release) struct buffer notes = {};
	int err;

	if (module)
		err = root_read(root, &notes, "sys/module/%s/notes/.note.gnu.build-id", module);
	else
		err = root_read(root, &notes, "sys/kernel/notes");

	/* Nothing says which byte order the notes have, but only one makes sense of them. */
	if (!err && !build_id_from_notes(id, notes.data, notes.length, false))
		build_id_from_notes(id, notes.data, notes.length, true);
	return err;
}
