/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a decompression library has to provide. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct codec_stream {
	const uint8_t *in;
	size_t in_left;
	uint8_t *out;
	size_t out_left;
	const char *fault; /* set with CODEC_DAMAGED */
};

enum codec_result {
	CODEC_MORE,
	CODEC_DONE, /* a stream has ended; the next step begins another */
	CODEC_DAMAGED,
	CODEC_NO_MEMORY,
};

struct codec {
	const char *name;
	/* The unpacked size that the input claims, or 0. Optional, and not to be trusted. */
	uint64_t (*size_hint)(const uint8_t *in, size_t size);
	void *(*open)(void);
	enum codec_result (*step)(void *state, struct codec_stream *stream);
	void (*close)(void *state);
};

extern const struct codec codec_gzip; /* takes zlib's own header too */
extern const struct codec codec_xz;
extern const struct codec codec_zstd;

/* The codec of the stream that begins with these bytes, or NULL. */
const struct codec *codec_of(const uint8_t *start, size_t size);

/* Whether these bytes are too few to tell, being the first part of a magic number. */
bool codec_needs_more(const uint8_t *start, size_t size);

static inline void codec_advance(struct codec_stream *stream, size_t read, size_t written)
{
	stream->in += read;
	stream->in_left -= read;
	stream->out += written;
	stream->out_left -= written;
}
