/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The bytes of one file or pipe, unpacked if it is compressed, and read through a small buffer. A
 * file that is overwritten or cut short while it is read ends there: none of its new contents come
 * out.
 */
#pragma once

#include <sys/stat.h>

#include "base/unpacker.h"

#define PERF_SIZE_UNKNOWN UINT64_MAX

/* Holds the largest record twice over, and still fits in a CPU's cache. */
#define WINDOW_SIZE ((size_t)128 << 10)

/* Bytes from @start up to @end are yet to be used. */
struct window {
	uint8_t *data;
	size_t start;
	size_t end;
};

static inline size_t window_length(const struct window *window)
{
	return window->end - window->start;
}

/* Moves the unused bytes to the front, so that all the room follows them. 0 or -ENOMEM. */
int window_make_room(struct window *window);

struct perf_file {
	char *name; /* for messages */
	int fd;
	bool seekable;
	bool is_plain; /* seekable, and not compressed */
	bool changed;
	bool cut_off; /* in the middle of its compressed data */
	uint64_t size; /* unpacked; unless it is plain, PERF_SIZE_UNKNOWN until its end is met */
	uint64_t offset; /* of the byte after the window's last */
	uint64_t limit; /* reading stops at this offset */
	struct window window;

	/* The file as it was opened. */
	struct stat status;
	uint8_t tail[64];

	struct unpacker unpacker; /* unless it is plain */
	uint64_t fetched; /* how much the unpacker has taken, and how much it has given */
	uint64_t unpacked;
	unsigned int restarts;
};

/*
 * Opens a regular file. One that the user named has a @name for messages, and may also be a FIFO
 * or "-". Close it even if this fails.
 */
int perf_file_open(struct perf_file *file, const char *path, const char *name, struct error *error);
void perf_file_close(struct perf_file *file);

/* Whether @later is the file that @file opened, and it has at most grown in between. */
bool perf_file_is_same(const struct perf_file *file, const struct perf_file *later);

/* Reads until the window holds @wanted bytes, or all that is left. */
int perf_file_fill(struct perf_file *file, size_t wanted, struct error *error);

/* Passes over @size bytes. Returns 1, or 0 if there were fewer. */
int perf_file_skip(struct perf_file *file, uint64_t size, struct error *error);

/* The next three are for seekable files. This one confines reading to a range. */
void perf_file_select(struct perf_file *file, uint64_t offset, uint64_t limit);

/* Copies a range for the caller to free. -EBADMSG, undescribed, if the file does not hold it. */
int perf_file_copy(struct perf_file *file, uint64_t offset, uint64_t size, uint8_t **ret,
		   struct error *error);

/* The size of a compressed file is unknown at first. This sets it, if it is less than @up_to. */
int perf_file_measure(struct perf_file *file, uint64_t up_to, struct error *error);

/* The offset of the next unused byte. */
static inline uint64_t perf_file_position(const struct perf_file *file)
{
	return file->offset - window_length(&file->window);
}
