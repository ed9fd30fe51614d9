// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/unpacker.h"

#include <stdlib.h>
#include <string.h>

#define INPUT_SIZE ((size_t)64 << 10)

void unpacker_release(struct unpacker *unpacker)
{
	if (unpacker->decoder)
		unpacker->codec->close(unpacker->decoder);
	free(unpacker->input);
}

static bool can_fetch(const struct unpacker *unpacker)
{
	return unpacker->source && !unpacker->source_ended;
}

/* Appends to the input that is left, which is a few bytes at most. */
static int fetch(struct unpacker *unpacker, struct error *error)
{
	struct codec_stream *stream = &unpacker->stream;

	if (!unpacker->input && !(unpacker->input = malloc(INPUT_SIZE)))
		return -ENOMEM;
	if (stream->in_left)
		memmove(unpacker->input, stream->in, stream->in_left);
	stream->in = unpacker->input;

	ssize_t size = unpacker->source(unpacker->data, unpacker->input + stream->in_left,
					INPUT_SIZE - stream->in_left, error);

	if (size < 0)
		return (int)size;
	stream->in_left += (size_t)size;
	unpacker->source_ended = !size;
	return 0;
}

/* Reads until it shows whether a compressed stream begins here. */
static int fetch_magic(struct unpacker *unpacker, struct error *error)
{
	struct codec_stream *stream = &unpacker->stream;

	for (;;) {
		/* xz allows zeros after a stream, and tape drives add them. */
		while (unpacker->place == UNPACKER_AFTER_STREAM && stream->in_left &&
		       !*stream->in) {
			stream->in++;
			stream->in_left--;
		}
		if (!can_fetch(unpacker) || !codec_needs_more(stream->in, stream->in_left))
			return 0;

		int err = fetch(unpacker, error);

		if (err)
			return err;
	}
}

static int begin(struct unpacker *unpacker, struct error *error)
{
	int err = fetch_magic(unpacker, error);

	if (err)
		return err;
	if (!unpacker->codec)
		unpacker->codec = codec_of(unpacker->stream.in, unpacker->stream.in_left);
	if (unpacker->codec && !(unpacker->decoder = unpacker->codec->open()))
		return -ENOMEM;
	unpacker->place = unpacker->codec ? UNPACKER_IN_STREAM : UNPACKER_IN_PLAIN_DATA;
	return 0;
}

/* Returns 1 if another stream follows, or 0 at the end. */
static int begin_next_stream(struct unpacker *unpacker, struct error *error)
{
	int err = fetch_magic(unpacker, error);

	if (err || !unpacker->stream.in_left)
		return err;
	if (codec_of(unpacker->stream.in, unpacker->stream.in_left) == unpacker->codec) {
		unpacker->place = UNPACKER_IN_STREAM;
		return 1;
	}
	if (unpacker->ignores_trailer)
		return 0;
	return fail(error, EBADMSG, "%s: other data follows the end of the %s data", unpacker->name,
		    unpacker->codec->name);
}

static ssize_t read_plain(struct unpacker *unpacker, void *to, size_t room, struct error *error)
{
	struct codec_stream *stream = &unpacker->stream;
	size_t size = MIN(room, stream->in_left);

	if (!size)
		return can_fetch(unpacker) ? unpacker->source(unpacker->data, to, room, error) : 0;
	memcpy(to, stream->in, size);
	stream->in += size;
	stream->in_left -= size;
	return (ssize_t)size;
}

/* Returns the number of bytes stored, which is 0 after any other step forward. */
static ssize_t unpack_some(struct unpacker *unpacker, void *to, size_t room, struct error *error)
{
	struct codec_stream *stream = &unpacker->stream;
	const struct codec *codec = unpacker->codec;
	size_t in_before = stream->in_left;

	if (stream->fault)
		return fail(error, EBADMSG, "%s: damaged %s data: %s", unpacker->name, codec->name,
			    stream->fault);

	stream->out = to;
	stream->out_left = room;

	enum codec_result result = codec->step(unpacker->decoder, stream);

	if (result == CODEC_NO_MEMORY)
		return -ENOMEM;
	if (result == CODEC_DONE)
		unpacker->place = UNPACKER_AFTER_STREAM;
	if (result != CODEC_MORE || stream->out_left < room || stream->in_left < in_before)
		return (ssize_t)(room - stream->out_left);
	if (stream->in_left || !can_fetch(unpacker))
		return fail(error, ENODATA, "%s: truncated %s data", unpacker->name, codec->name);
	return fetch(unpacker, error);
}

ssize_t unpacker_read(struct unpacker *unpacker, void *to, size_t room, struct error *error)
{
	ssize_t size = unpacker->place == UNPACKER_AT_START ? begin(unpacker, error) : 0;

	if (unpacker->place == UNPACKER_IN_PLAIN_DATA)
		return read_plain(unpacker, to, room, error);

	while (!size) {
		bool between = unpacker->place == UNPACKER_AFTER_STREAM;
		int more = between ? begin_next_stream(unpacker, error) : 1;

		if (more <= 0)
			return more;
		size = unpack_some(unpacker, to, room, error);
	}
	return size;
}
