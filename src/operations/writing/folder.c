// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/folder.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "operations/writing/scratch.h"

#define PRIVATE_FOLDER 0700
#define PRIVATE_FILE 0600
#define TEMPORARY_NAMES 1000

/* One of the folders on the way to a file. */
struct step {
	const struct folder *folder;
	int fd;
	const char *path; /* of the file, below @folder */
	int length; /* of the part of @path that leads here, with its last slash */
};

/* Notes what was just made at @step, or else removes it again. */
static int note_made(const struct step *step, const char *name, int unlink_flags)
{
	int err = unfinished_add(step->folder->unfinished, "%s/%.*s%s", step->folder->location,
				 step->length, step->path, name);

	if (err)
		unlinkat(step->fd, name, unlink_flags);
	return err;
}

/* Returns 1 if the folder is new. The mode is set afterwards, whatever the umask took from it. */
static int make_folder(int parent, const char *name)
{
	if (mkdirat(parent, name, PRIVATE_FOLDER) < 0)
		return errno == EEXIST ? 0 : -errno;
	(void)!fchmodat(parent, name, PRIVATE_FOLDER, 0); /* some file systems have no modes */
	return 1;
}

int folder_open(struct folder *folder, const char *path, struct error *error)
{
	SIGNALS_HELD;
	int made = make_folder(AT_FDCWD, path);

	if (made < 0)
		return fail_errno(error, path);
	if (made && unfinished_add(folder->unfinished, "%s", path)) {
		rmdir(path);
		return -ENOMEM;
	}
	scratch_sweep(path);
	folder->path = folder->location = path;
	folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return folder->fd < 0 ? fail_errno(error, path) : 0;
}

void folder_finish(struct folder *folder)
{
	unfinished_forget(folder->unfinished);
}

void folder_release(struct folder *folder)
{
	SIGNALS_HELD;

	close_at_exit(&folder->fd);
	folder->fd = -1;
	unfinished_remove(folder->unfinished);
	unfinished_forget(folder->unfinished);
}

int rename_to_new(int from_folder, const char *from, int to_folder, const char *to)
{
	struct stat status;

	if (renameat2(from_folder, from, to_folder, to, RENAME_NOREPLACE) == 0)
		return 0;
	if (errno != EINVAL && errno != ENOSYS)
		return -1;

	/* NFS, among others, lacks the flag. */
	if (fstatat(to_folder, to, &status, AT_SYMLINK_NOFOLLOW) < 0)
		return errno == ENOENT ? renameat(from_folder, from, to_folder, to) : -1;
	errno = EEXIST;
	return -1;
}

static bool has_contents(int folder, const char *name, const char *data, size_t size)
{
	AUTO(close) int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char chunk[16384];

	while (fd >= 0 && size) {
		ssize_t length = TEMP_FAILURE_RETRY(read(fd, chunk, MIN(size, sizeof(chunk))));

		if (length <= 0 || memcmp(chunk, data, (size_t)length) != 0)
			return false;
		data += length;
		size -= (size_t)length;
	}
	return fd >= 0;
}

static int fill_and_close(int fd, const char *data, size_t size)
{
	int err = 0;

	while (!err && size) {
		ssize_t length = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (length <= 0) {
			err = length ? -errno : -ENOSPC;
		} else {
			data += length;
			size -= (size_t)length;
		}
	}
	return close(fd) < 0 && !err ? -errno : err;
}

static int create_file(const struct step *step, const char *name)
{
	SIGNALS_HELD;
	int fd = openat(step->fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);

	if (fd < 0)
		return -errno;
	if (note_made(step, name, 0)) {
		close(fd);
		return -ENOMEM;
	}
	/* Some file systems have no modes, and the umask can only have made it stricter. */
	(void)fchmod(fd, PRIVATE_FILE);
	return fd;
}

static int give_name(const struct step *step, const char *temporary, const char *name)
{
	SIGNALS_HELD;

	if (rename_to_new(step->folder->fd, temporary, step->fd, name) < 0)
		return -errno;
	return note_made(step, name, 0);
}

/* It is at the top of the folder, where the next run looks for what a killed one left. */
static int create_temporary(const struct folder *folder, char *name, size_t size)
{
	for (int i = 0; i < TEMPORARY_NAMES; i++) {
		snprintf(name, size, SCRATCH_PREFIX "%d-%d", getpid(), i);

		int fd = create_file(&(struct step){ folder, folder->fd, name, 0 }, name);

		if (fd < 0 ? fd != -EEXIST : scratch_lock(fd))
			return fd;
		close_at_exit(&fd);
	}
	return -EEXIST;
}

static int write_whole(const struct step *step, const char *name, const void *data, size_t size)
{
	char temporary[64];
	struct stat status;

	if (fstatat(step->fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
		bool alike = S_ISREG(status.st_mode) && (uint64_t)status.st_size == size;

		return alike && has_contents(step->fd, name, data, size) ? 0 : -EEXIST;
	}

	AUTO(close) int locked = create_temporary(step->folder, temporary, sizeof(temporary));

	if (locked < 0)
		return locked;

	/* Some file systems tell of a full disk only on closing, and the lock must outlast that. */
	int fd = fcntl(locked, F_DUPFD_CLOEXEC, 0);
	int err = fd < 0 ? -errno : fill_and_close(fd, data, size);

	err = err ?: give_name(step, temporary, name);
	if (err)
		unlinkat(step->folder->fd, temporary, 0);
	return err;
}

static int enter_folder(const struct step *step, const char *name)
{
	SIGNALS_HELD;
	int made = make_folder(step->fd, name);
	int err = made > 0 ? note_made(step, name, AT_REMOVEDIR) : made;

	if (err)
		return err;

	int fd = openat(step->fd, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);

	return fd < 0 ? -errno : fd;
}

static int write_below(struct step step, const void *data, size_t size)
{
	const char *rest = step.path + step.length;
	size_t length = strcspn(rest, "/");
	char name[NAME_MAX + 1];

	if (length > NAME_MAX)
		return -ENAMETOOLONG;
	memcpy(name, rest, length);
	name[length] = '\0';
	if (!length || streq(name, ".") || streq(name, ".."))
		return -EINVAL;
	if (!rest[length])
		return write_whole(&step, name, data, size);

	AUTO(close) int inner = enter_folder(&step, name);

	step.fd = inner;
	step.length += (int)length + 1;
	return inner < 0 ? inner : write_below(step, data, size);
}

static int fail_to_write(const struct folder *folder, const char *path, int err,
			 struct error *error)
{
	const char *cause = strerror(-err);

	if (err == -EEXIST)
		cause = "something else has that name; remove it, or name another folder";
	else if (err == -ENOTDIR || err == -ELOOP)
		cause = "a link or a file is in the way; remove it, or name another folder";
	return fail(error, -err, "%s/%s: %s", folder->path, path, cause);
}

int folder_put(const struct folder *folder, const char *path, const void *data, size_t size,
	       struct error *error)
{
	int err = write_below((struct step){ folder, folder->fd, path, 0 }, data, size);

	return err ? fail_to_write(folder, path, err, error) : 0;
}

int folder_create(const struct folder *folder, const char *name, struct error *error)
{
	int fd = create_file(&(struct step){ folder, folder->fd, name, 0 }, name);

	return fd < 0 ? fail_to_write(folder, name, fd, error) : fd;
}

int folder_put_text(const struct folder *folder, const char *path, const struct buffer *text,
		    struct error *error)
{
	return text->failed ? -ENOMEM : folder_put(folder, path, text->data, text->length, error);
}

struct file_name file_name_for(const char *name)
{
	struct file_name spelt = {};
	size_t length = 0;

	/* A dot or a dash may not come first. */
	for (const char *at = name; *at && length + sizeof("%00") <= sizeof(spelt.text); at++) {
		if (is_letter(*at) || is_digit(*at) || *at == '_' ||
		    (length && strchr(".+-~", *at)))
			spelt.text[length++] = *at;
		else
			length += (size_t)snprintf(spelt.text + length, sizeof("%00"), "%%%02x",
						   (unsigned char)*at);
	}
	return spelt;
}
