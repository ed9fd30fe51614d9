// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/staging.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "files/root.h"
#include "operations/writing/scratch.h"

struct entries {
	struct arena arena;
	string_array names;
};

static void entries_release(struct entries *entries)
{
	free(entries->names.items);
	arena_release(&entries->arena);
}

static int check_target(struct staging *staging, struct error *error)
{
	SCOPED(entries_release) struct entries entries = {};
	const char *target = staging->target.data;
	int err = list_directory(target, &entries.arena, &entries.names);

	staging->target_exists = !err;
	if (err && err != -ENOENT)
		return fail(error, -err, "%s: %s", target, strerror(-err));
	if (entries.names.count)
		return fail(error, ENOTEMPTY,
			    "%s: not empty, as it holds %s; name a new or empty folder", target,
			    entries.names.items[0]);
	return 0;
}

/* Opens and locks a new scratch folder in @place. Returns 1 if that has to be tried again. */
static int make_scratch(struct staging *staging, const char *place, struct folder *folder,
			struct error *error)
{
	SIGNALS_HELD;
	struct buffer *scratch = &staging->scratch;

	buffer_clear(scratch);
	buffer_printf(scratch, "%s/" SCRATCH_PREFIX "XXXXXX", place);
	if (scratch->failed)
		return -ENOMEM;
	if (!mkdtemp(scratch->data))
		return fail_errno(error, staging->target.data);
	if (unfinished_add(folder->unfinished, "%s", scratch->data)) {
		rmdir(scratch->data);
		return -ENOMEM;
	}

	/* The umask may have taken some of the mode. */
	if (chmod(scratch->data, S_IRWXU) == 0)
		folder->fd = open(scratch->data, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (folder->fd < 0)
		return errno == ENOENT ? 1 : fail_errno(error, staging->target.data);
	if (!scratch_lock(folder->fd)) {
		folder_release(folder);
		return 1;
	}
	folder->path = staging->target.data;
	folder->location = scratch->data;
	return 0;
}

int staging_begin(struct staging *staging, const char *target, struct folder *folder,
		  struct error *error)
{
	size_t length = target ? strlen(target) : 0;

	if (!length)
		return fail(error, EINVAL, "the folder to write to was given an empty name");
	while (length > 1 && target[length - 1] == '/')
		length--;
	buffer_add(&staging->target, target, length);

	AUTO(free) char *copy = strndup(target, length);

	if (staging->target.failed || !copy)
		return -ENOMEM;

	const char *parent = dirname(copy);

	scratch_sweep(parent);
	scratch_sweep(target);

	int result = check_target(staging, error);

	if (result)
		return result;

	/* An existing folder may be a mount point or someone's working directory, so it must stay.
	 */
	do
		result = make_scratch(staging, staging->target_exists ? target : parent, folder,
				      error);
	while (result > 0);
	return result;
}

/* Moves all that the scratch folder holds into the target around it, or else nothing. */
static int move_up(struct staging *staging, const struct folder *folder, struct error *error)
{
	SCOPED(entries_release) struct entries entries = {};
	const char *target = staging->target.data;
	AUTO(close) int outer = open(target, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (outer < 0 || fchmod(outer, S_IRWXU) < 0)
		return fail_errno(error, target);

	int err = list_directory(staging->scratch.data, &entries.arena, &entries.names);
	const char **names = entries.names.items;

	if (err)
		return fail(error, -err, "%s: %s", target, strerror(-err));
	for (size_t i = 0; i < entries.names.count; i++) {
		if (rename_to_new(folder->fd, names[i], outer, names[i]) == 0)
			continue;
		err = fail_errno(error, target);
		while (i--)
			rename_to_new(outer, names[i], folder->fd, names[i]);
		return err;
	}
	rmdir(staging->scratch.data);
	return 0;
}

int staging_commit(struct staging *staging, struct folder *folder, struct error *error)
{
	SIGNALS_HELD;
	int err = 0;

	if (staging->target_exists)
		err = move_up(staging, folder, error);
	else if (rename_to_new(AT_FDCWD, staging->scratch.data, AT_FDCWD, staging->target.data) < 0)
		err = fail_errno(error, staging->target.data);
	if (!err)
		folder_finish(folder);
	return err;
}

void staging_release(struct staging *staging)
{
	buffer_release(&staging->scratch);
	buffer_release(&staging->target);
}
