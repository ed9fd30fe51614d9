// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/flattened.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/cursor.h"
#include "formats/memory/ram.h"

#define HEADER_SIZE 4096
#define END_MARK UINT64_MAX
#define COPY_SIZE ((size_t)256 << 10)

/* The ordinary form is as large as the stream, but for holes in its bitmaps. */
#define HOLE_LIMIT ((uint64_t)4 << 30)

/* /tmp is often in memory, and a dump can be large. */
static const char *temporary_folder(void)
{
	return secure_getenv("TMPDIR") ?: "/var/tmp";
}

static int fail_to_write(struct error *error)
{
	return fail(error, EIO,
		    "a flattened dump is rearranged in %s, which failed: %s; set TMPDIR, or "
		    "rearrange it with makedumpfile -R",
		    temporary_folder(), strerror(errno));
}

static int read_exactly(int fd, void *to, size_t size, uint64_t *position, struct error *error)
{
	ssize_t got = pread(fd, to, size, (off_t)*position);

	if (got < 0)
		return fail_errno(error, "cannot read the dump");
	if ((size_t)got < size)
		return fail(error, EBADMSG, INCOMPLETE_DUMP);
	*position += size;
	return 0;
}

/* Each piece is its offset and its size, both big-endian, and then its bytes. */
static int copy_pieces(int from, int to, uint64_t size_limit, struct error *error)
{
	AUTO(free) uint8_t *buffer = malloc(COPY_SIZE);
	uint64_t position = HEADER_SIZE;

	if (!buffer)
		return -ENOMEM;
	for (;;) {
		uint64_t header[2];
		int err = read_exactly(from, header, sizeof(header), &position, error);

		if (err || header[0] == END_MARK)
			return err;

		uint64_t offset = be64toh(header[0]);
		uint64_t end = add_saturating(offset, be64toh(header[1]));

		if (end > size_limit || end == offset)
			return fail(error, EBADMSG, "a piece of the flattened dump is damaged");
		while (offset < end) {
			size_t size = (size_t)MIN(end - offset, COPY_SIZE);

			err = read_exactly(from, buffer, size, &position, error);
			if (err)
				return err;
			errno = ENOSPC; /* the cause of a short write */
			if (pwrite(to, buffer, size, (off_t)offset) != (ssize_t)size)
				return fail_to_write(error);
			offset += size;
		}
	}
}

int flattened_rearrange(int fd, struct error *error)
{
	char path[PATH_MAX];
	struct stat status;

	if (fstat(fd, &status))
		return fail_errno(error, "cannot read the dump");
	snprintf(path, sizeof(path), "%s/kmodmap-XXXXXX", temporary_folder());

	int copy = mkostemp(path, O_CLOEXEC);

	if (copy < 0)
		return fail_to_write(error);
	unlink(path);

	int err = copy_pieces(fd, copy, (uint64_t)status.st_size + HOLE_LIMIT, error);

	if (err)
		close(copy);
	return err ?: copy;
}
