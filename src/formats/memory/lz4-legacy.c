// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/lz4-legacy.h"

#include <lz4.h>

#include "base/cleanup.h"
#include "base/cursor.h"
#include "base/limits.h"

#define BLOCK_SIZE ((size_t)8 << 20)

/* A kernel unpacks to about four times its size. Room that is not written to costs nothing. */
#define MOST_RATIO 32

int lz4_legacy_unpack(struct bytes *bytes, const char *path, struct error *error)
{
	size_t limit = (size_t)MIN(MAX(2 * BLOCK_SIZE, MOST_RATIO * (uint64_t)bytes->size),
				   LIMIT_UNPACKED_SIZE);
	struct cursor in = cursor_over(bytes->data, bytes->size, false);
	AUTO(free) char *out = malloc(limit + BLOCK_SIZE);
	size_t done = 0;

	if (!out)
		return fail(error, EFBIG, "%s: not enough memory to unpack it", path);
	cursor_take(&in, strlen(LZ4_LEGACY_MAGIC));

	/* Each block follows its size. Kbuild may append the size of the whole. */
	while (in.left > sizeof(uint32_t)) {
		uint32_t size = cursor_u32(&in);
		const char *block = (const char *)cursor_take(&in, size);
		int length = -1;

		if (block && size <= LZ4_COMPRESSBOUND(BLOCK_SIZE))
			length = LZ4_decompress_safe(block, out + done, (int)size, BLOCK_SIZE);
		if (length < 0)
			return fail(error, EBADMSG, "%s: damaged or truncated LZ4 data", path);
		done += (size_t)length;
		if (done > limit)
			return fail(error, EFBIG, "%s: unpacks to more than the limit of %zu MiB",
				    path, limit >> 20);
	}
	bytes_release(bytes);
	*bytes = (struct bytes){ .data = (uint8_t *)TAKE(out), .size = done };
	return 0;
}
