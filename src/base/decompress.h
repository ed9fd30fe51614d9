/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Unpacks data that is in memory as a whole, within a limit. */
#pragma once

#include "base/codec.h"
#include "base/file.h"

struct packed {
	const char *path; /* for messages */
	const struct codec *codec;
	const uint8_t *data;
	size_t size;
	uint64_t stated_size; /* unpacked, or 0; not trusted */
	size_t limit; /* more output fails with -EFBIG */
};

int decompress_packed(const struct packed *packed, struct bytes *ret, struct error *error);

/* "zstd", "xz" or "gzip"; NULL for anything else. */
const char *compression_of(const struct bytes *bytes);

/*
 * Replaces compressed @bytes by at most @limit unpacked ones, and drops whatever follows the
 * compressed data. Other content is left as it is.
 */
int decompress(struct bytes *bytes, size_t limit, const char *path, struct error *error);
