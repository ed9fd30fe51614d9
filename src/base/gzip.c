// SPDX-License-Identifier: LGPL-2.1-or-later
#define ZLIB_CONST
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/codec.h"
#include "base/macros.h"

#define GZIP_OR_ZLIB_HEADER 32

static void *gzip_open(void)
{
	z_stream *z = calloc(1, sizeof(*z));

	if (z && inflateInit2(z, MAX_WBITS + GZIP_OR_ZLIB_HEADER) != Z_OK) {
		free(z);
		return NULL;
	}
	return z;
}

static enum codec_result gzip_step(void *state, struct codec_stream *stream)
{
	z_stream *z = state;

	z->next_in = stream->in;
	z->avail_in = (uInt)MIN(stream->in_left, UINT_MAX);
	z->next_out = stream->out;
	z->avail_out = (uInt)MIN(stream->out_left, UINT_MAX);

	int result = inflate(z, Z_NO_FLUSH);

	codec_advance(stream, (size_t)(z->next_in - stream->in),
		      (size_t)(z->next_out - stream->out));
	switch (result) {
	case Z_OK:
	case Z_BUF_ERROR:
		return CODEC_MORE;
	case Z_STREAM_END:
		inflateReset(z);
		return CODEC_DONE;
	case Z_MEM_ERROR:
		return CODEC_NO_MEMORY;
	default:
		stream->fault = z->msg ?: "corrupt stream";
		return CODEC_DAMAGED;
	}
}

static void gzip_close(void *state)
{
	inflateEnd(state);
	free(state);
}

const struct codec codec_gzip = {
	.name = "gzip",
	.open = gzip_open,
	.step = gzip_step,
	.close = gzip_close,
};
