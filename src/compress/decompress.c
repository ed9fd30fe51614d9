// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compress/decompress.h"

#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "compress/codec.h"

static const struct codec *const codecs[] = { &codec_zstd, &codec_xz, &codec_gzip };

struct unpacking {
	const struct codec *codec;
	void *state;
	const char *path;
	size_t limit;
	struct bytes output;
	size_t capacity;
};

static void unpacking_release(struct unpacking *job)
{
	if (job->state)
		job->codec->close(job->state);
	bytes_release(&job->output);
}

static const struct codec *codec_of(const struct bytes *bytes)
{
	for (size_t i = 0; i < ARRAY_SIZE(codecs); i++)
		if (bytes->size >= codecs[i]->magic_size &&
		    memcmp(bytes->data, codecs[i]->magic, codecs[i]->magic_size) == 0)
			return codecs[i];
	return NULL;
}

const char *compression_of(const struct bytes *bytes)
{
	const struct codec *codec = codec_of(bytes);

	return codec ? codec->name : NULL;
}

static int refuse_size(const struct unpacking *job, struct error *error)
{
	return fail(error, EFBIG, "%s: unpacks to more than the limit of %zu MiB", job->path,
		    job->limit >> 20);
}

/* A byte beyond the limit is allowed for, to tell output that fits exactly from too much. */
static int resize(struct unpacking *job, uint64_t wanted, struct error *error)
{
	size_t capacity = (size_t)MIN(wanted, job->limit) + 1;
	uint8_t *data = realloc(job->output.data, capacity);

	if (!data)
		return fail(error, EFBIG, "%s: not enough memory to unpack it", job->path);
	job->output.data = data;
	job->capacity = capacity;
	return 0;
}

static int unpack(struct unpacking *job, const struct bytes *input, struct error *error)
{
	struct codec_stream stream = { .in = input->data, .in_left = input->size };

	for (;;) {
		size_t in_before = stream.in_left;
		size_t out_before = job->output.size;

		stream.out = job->output.data + out_before;
		stream.out_left = job->capacity - out_before;

		enum codec_result result = job->codec->step(job->state, &stream);

		job->output.size = job->capacity - stream.out_left;
		if (result == CODEC_NO_MEMORY)
			return -ENOMEM;
		if (result == CODEC_DAMAGED)
			return fail(error, EBADMSG, "%s: damaged %s data: %s", job->path,
				    job->codec->name, stream.fault);
		if (job->output.size > job->limit)
			return refuse_size(job, error);
		if (result == CODEC_DONE)
			return 0;
		if (stream.in_left == in_before && job->output.size == out_before)
			return fail(error, EBADMSG, "%s: truncated %s data", job->path,
				    job->codec->name);

		int err = stream.out_left ? 0 : resize(job, 2 * (uint64_t)job->capacity, error);

		if (err)
			return err;
	}
}

int decompress(struct bytes *bytes, size_t limit, const char *path, struct error *error)
{
	SCOPED(unpacking_release) struct unpacking job = { .path = path, .limit = limit };

	job.codec = codec_of(bytes);
	if (!job.codec)
		return 0;

	uint64_t hint = job.codec->size_hint ? job.codec->size_hint(bytes->data, bytes->size) : 0;

	if (hint > limit)
		return refuse_size(&job, error);
	job.state = job.codec->open();
	if (!job.state)
		return -ENOMEM;

	int err = resize(&job, hint ?: 6 * (uint64_t)bytes->size, error) ?:
									   unpack(&job, bytes, error);
	if (err)
		return err;

	bytes_release(bytes);
	*bytes = (struct bytes){ .data = TAKE(job.output.data), .size = job.output.size };
	return 0;
}
