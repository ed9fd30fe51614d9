// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/perf-file.h"

#include <fcntl.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/perf/perf-limits.h"

int window_make_room(struct window *window)
{
	if (!window->data)
		window->data = malloc(WINDOW_SIZE);
	if (!window->data)
		return -ENOMEM;

	memmove(window->data, window->data + window->start, window_length(window));
	window->end -= window->start;
	window->start = 0;
	return 0;
}

/* Reads the last bytes that the file had when it was opened. */
static bool read_tail(const struct perf_file *file, uint8_t *to)
{
	off_t end = file->status.st_size;
	off_t size = MIN(end, (off_t)sizeof(file->tail));

	return TEMP_FAILURE_RETRY(pread(file->fd, to, (size_t)size, end - size)) == size;
}

/* A recording that perf is still writing only grows, and what it held stays valid. */
static bool is_intact(const struct perf_file *file)
{
	const struct stat *then = &file->status;
	uint8_t tail[sizeof(file->tail)] = {};
	struct stat now;

	if (fstat(file->fd, &now) < 0)
		return false;
	if (now.st_size > then->st_size)
		return read_tail(file, tail) && memcmp(tail, file->tail, sizeof(tail)) == 0;
	return now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
	       now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

static ssize_t read_stored(struct perf_file *file, void *to, size_t size, uint64_t offset,
			   struct error *error)
{
	uint64_t end = (uint64_t)file->status.st_size;
	ssize_t got = 0;

	if (!file->seekable)
		got = TEMP_FAILURE_RETRY(read(file->fd, to, size));
	else if (offset < end)
		got = TEMP_FAILURE_RETRY(
			pread(file->fd, to, (size_t)MIN(size, end - offset), (off_t)offset));
	if (got < 0)
		return fail_errno(error, file->name);

	/* After the read, because a writer sets the time before it changes the data. */
	if (file->seekable && offset < end && !is_intact(file))
		file->changed = true;
	return file->changed ? 0 : got;
}

static ssize_t fetch(void *data, void *to, size_t room, struct error *error)
{
	struct perf_file *file = data;
	ssize_t got = read_stored(file, to, room, file->fetched, error);

	file->fetched += (uint64_t)MAX(got, 0);
	return got;
}

static ssize_t unpack(struct perf_file *file, void *to, size_t size, struct error *error)
{
	/* Set each time, as a file may be moved. */
	file->unpacker.name = file->name;
	file->unpacker.source = fetch;
	file->unpacker.data = file;

	ssize_t got = unpacker_read(&file->unpacker, to, size, error);

	if (got == -ENODATA) {
		file->cut_off = true;
		got = 0;
	}
	if (got > 0)
		file->unpacked += (uint64_t)got;
	else if (!got)
		file->size = file->unpacked;
	return got;
}

static int restart(struct perf_file *file, struct error *error)
{
	if (!file->seekable || ++file->restarts > LIMIT_PERF_RESTARTS)
		return fail(error, ESPIPE, "%s: cannot be read in order; unpack it into a file",
			    file->name);
	unpacker_release(&file->unpacker);
	file->unpacker = (struct unpacker){};
	file->fetched = 0;
	file->unpacked = 0;
	return 0;
}

/* Like pread(), but a pipe cannot go back, and a compressed file is unpacked again to do so. */
static ssize_t read_at(struct perf_file *file, void *to, size_t size, uint64_t offset,
		       struct error *error)
{
	if (offset >= file->size)
		return 0;
	if (file->is_plain)
		return read_stored(file, to, size, offset, error);

	int err = offset < file->unpacked ? restart(file, error) : 0;

	if (err)
		return err;
	while (file->unpacked < offset) {
		uint8_t skipped[32 << 10];
		size_t step = (size_t)MIN(offset - file->unpacked, sizeof(skipped));
		ssize_t got = unpack(file, skipped, step, error);

		if (got <= 0)
			return got;
	}
	return unpack(file, to, size, error);
}

bool perf_file_is_same(const struct perf_file *file, const struct perf_file *later)
{
	return file->status.st_dev == later->status.st_dev &&
	       file->status.st_ino == later->status.st_ino && !file->changed && is_intact(file);
}

static int open_named(const char *path, const char *name, struct error *error)
{
	struct stat status;
	int fd;

	if (streq(path, "-")) {
		if (isatty(STDIN_FILENO))
			return fail(error, EINVAL, "%s: a terminal, not a perf recording", name);
		fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	} else if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
		fd = open(path, O_RDONLY | O_CLOEXEC);
	} else {
		return file_open_regular(path, error);
	}
	return fd < 0 ? fail_errno(error, name) : fd;
}

int perf_file_open(struct perf_file *file, const char *path, const char *name, struct error *error)
{
	*file = (struct perf_file){ .fd = -1, .size = PERF_SIZE_UNKNOWN, .limit = UINT64_MAX };
	file->name = strdup(name ?: path);
	if (!file->name)
		return -ENOMEM;

	file->fd = name ? open_named(path, file->name, error) : file_open_regular(path, error);
	if (file->fd < 0)
		return file->fd;
	if (fstat(file->fd, &file->status) < 0)
		return fail_errno(error, file->name);

	/* Standard input may be a file that someone has begun to read. */
	file->seekable = S_ISREG(file->status.st_mode) && lseek(file->fd, 0, SEEK_CUR) == 0;
	if (!file->seekable)
		return 0;
	read_tail(file, file->tail);

	uint8_t start[8];
	ssize_t got = read_stored(file, start, sizeof(start), 0, error);

	if (got < 0)
		return (int)got;
	file->is_plain = !codec_of(start, (size_t)got);
	if (file->is_plain)
		file->size = (uint64_t)file->status.st_size;
	return 0;
}

void perf_file_close(struct perf_file *file)
{
	unpacker_release(&file->unpacker);
	close_at_exit(&file->fd);
	free(file->name);
	free(file->window.data);
}

int perf_file_fill(struct perf_file *file, size_t wanted, struct error *error)
{
	struct window *window = &file->window;

	while (window_length(window) < wanted && file->offset < file->limit) {
		if (window_make_room(window))
			return -ENOMEM;

		size_t room = (size_t)MIN(WINDOW_SIZE - window->end, file->limit - file->offset);
		ssize_t length = read_at(file, window->data + window->end, room, file->offset,
					 error);

		if (length <= 0)
			return (int)length;
		window->end += (size_t)length;
		file->offset += (size_t)length;
	}
	return 0;
}

int perf_file_skip(struct perf_file *file, uint64_t size, struct error *error)
{
	while (size) {
		int err = perf_file_fill(file, 1, error);
		size_t step = (size_t)MIN(size, window_length(&file->window));

		if (err || !step)
			return err;
		file->window.start += step;
		size -= step;
	}
	return 1;
}

void perf_file_select(struct perf_file *file, uint64_t offset, uint64_t limit)
{
	file->window.start = file->window.end;
	file->offset = offset;
	file->limit = limit;
}

int perf_file_copy(struct perf_file *file, uint64_t offset, uint64_t size, uint8_t **ret,
		   struct error *error)
{
	if (size > LIMIT_PERF_SECTION || add_saturating(offset, size) > file->size)
		return -EBADMSG;

	AUTO(free) uint8_t *copy = malloc(MAX((size_t)size, 1));

	if (!copy)
		return -ENOMEM;

	for (size_t done = 0; done < size;) {
		ssize_t length = read_at(file, copy + done, (size_t)size - done, offset + done,
					 error);

		/* Damage to compressed data is described, and spoils more than this range. */
		if (length == -EBADMSG)
			return -EINVAL;
		if (length <= 0)
			return length ? (int)length : -EBADMSG;
		done += (size_t)length;
	}
	*ret = TAKE(copy);
	return 0;
}

int perf_file_measure(struct perf_file *file, uint64_t up_to, struct error *error)
{
	uint8_t byte;
	ssize_t length = 0;

	/* Going no further than needed leaves the byte at @up_to to be read without going back. */
	if (file->size == PERF_SIZE_UNKNOWN && file->unpacked < up_to)
		length = read_at(file, &byte, 1, up_to - 1, error);
	return (int)MIN(length, 0);
}
