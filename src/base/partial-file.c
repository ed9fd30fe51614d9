// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/partial-file.h"

#include <sys/mman.h>

#include "base/cleanup.h"
#include "base/limits.h"

int partial_file_open(struct partial_file *file, const char *path, struct error *error)
{
	*file = (struct partial_file){ .path = path, .fd = file_open_regular(path, error) };
	if (file->fd < 0)
		return file->fd;
	file->stamp = stamp_of_fd(file->fd);

	size_t size = (size_t)file->stamp.size;

	if (!file->stamp.size)
		return fail(error, ENODATA, "%s: the file is empty", path);

	void *data = size != file->stamp.size ?
			     MAP_FAILED :
			     mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	/* One oversized file is that file's fault, and must not end the run as -ENOMEM does. */
	if (data == MAP_FAILED)
		return fail(error, EFBIG, "%s: too large for the memory at hand", path);
	file->bytes = (struct bytes){ .data = data, .size = size, .mapped = true };
	return 0;
}

void partial_file_release(struct partial_file *file)
{
	close_at_exit(&file->fd);
	if (!file->handed_over)
		bytes_release(&file->bytes);
}

static int changed(const struct partial_file *file, struct error *error)
{
	return fail(error, ESTALE, "%s: the file changed while it was read", file->path);
}

int partial_file_read(const struct partial_file *file, uint8_t *to, uint64_t offset, size_t size,
		      struct error *error)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = TEMP_FAILURE_RETRY(
			pread(file->fd, to + done, size - done, (off_t)(offset + done)));

		if (got <= 0)
			return got ? fail_errno(error, file->path) : changed(file, error);
		done += (size_t)got;
	}
	return 0;
}

int partial_file_fetch(struct partial_file *file, uint64_t offset, uint64_t size,
		       struct error *error)
{
	uint64_t end = MIN(add_saturating(offset, size), file->bytes.size);

	if (offset >= end)
		return 0;
	file->fetched += end - offset;
	if (file->fetched > LIMIT_FETCHED_SIZE)
		return fail(error, EFBIG, "%s: more than the limit of %u GiB to read", file->path,
			    (unsigned int)(LIMIT_FETCHED_SIZE >> 30));
	return partial_file_read(file, file->bytes.data + offset, offset, (size_t)(end - offset),
				 error);
}

int partial_file_check(const struct partial_file *file, struct error *error)
{
	return stamps_equal(file->stamp, stamp_of_fd(file->fd)) ? 0 : changed(file, error);
}

struct bytes partial_file_hand_over(struct partial_file *file)
{
	file->handed_over = true;
	return file->bytes;
}

int file_load(const char *path, struct bytes *bytes, struct error *error)
{
	SCOPED(partial_file_release) struct partial_file file;
	int err = partial_file_open(&file, path, error);

	err = err ?: partial_file_fetch(&file, 0, file.bytes.size, error);
	err = err ?: partial_file_check(&file, error);
	if (!err)
		*bytes = partial_file_hand_over(&file);
	return err;
}
