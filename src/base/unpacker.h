/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads data piece by piece, and unpacks it on the way if it is compressed with gzip, xz or zstd.
 */
#pragma once

#include <sys/types.h>

#include "base/codec.h"
#include "base/error.h"

/* The caller sets the first group of fields, and zeroes the rest. */
struct unpacker {
	const char *name; /* for messages */
	/* Like read(), but describes a failure and returns its code. NULL if @stream has all. */
	ssize_t (*source)(void *data, void *to, size_t room, struct error *error);
	void *data;
	struct codec_stream stream; /* the input that is yet to be used */
	const struct codec *codec; /* if NULL, the first bytes tell */
	bool ignores_trailer; /* other data after the compressed data is no fault */

	enum {
		UNPACKER_AT_START,
		UNPACKER_IN_PLAIN_DATA,
		UNPACKER_IN_STREAM,
		UNPACKER_AFTER_STREAM,
	} place;
	void *decoder;
	uint8_t *input;
	bool source_ended;
};

void unpacker_release(struct unpacker *unpacker);

/*
 * Returns the number of bytes stored, or 0 at the end. It waits for the source only if it has
 * nothing to give. Compressed data fails with -ENODATA if it is cut off, and with -EBADMSG if it is
 * damaged, once all that came before the fault has been read.
 */
ssize_t unpacker_read(struct unpacker *unpacker, void *to, size_t room, struct error *error);
