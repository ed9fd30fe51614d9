// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/text.h"

#define OPEN_ENTRY (O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)

/* Where the file system has no locks, nothing is swept either. */
bool scratch_lock(int fd)
{
	struct stat status;

	if (flock(fd, LOCK_EX | LOCK_NB) < 0)
		return errno != EWOULDBLOCK;
	return fstat(fd, &status) < 0 || status.st_nlink;
}

/* Takes over @fd. All goes by descriptors, so that no link can lead out of the folder. */
static void visit_entries(int fd, void (*visit)(int folder, const char *name))
{
	DIR *folder = fd < 0 ? NULL : fdopendir(fd);

	if (!folder) {
		close_at_exit(&fd);
		return;
	}
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (!streq(entry->d_name, ".") && !streq(entry->d_name, ".."))
			visit(fd, entry->d_name);
	closedir(folder);
}

static void remove_tree(int folder, const char *name)
{
	if (unlinkat(folder, name, 0) == 0)
		return;
	visit_entries(openat(folder, name, OPEN_ENTRY | O_DIRECTORY), remove_tree);
	unlinkat(folder, name, AT_REMOVEDIR);
}

static void remove_if_abandoned(int folder, const char *name)
{
	AUTO(close)
	int fd = starts_with(name, SCRATCH_PREFIX) ? openat(folder, name, OPEN_ENTRY) : -1;
	struct stat status;

	if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
	    flock(fd, LOCK_EX | LOCK_NB) == 0)
		remove_tree(folder, name);
}

void scratch_sweep(const char *folder)
{
	visit_entries(open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), remove_if_abandoned);
}
