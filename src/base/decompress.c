// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/decompress.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/cleanup.h"
#include "base/unpacker.h"

/*
 * Output beyond both of these is only counted, and unpacked again if it stays within the limit.
 * So a bomb never holds the memory that other threads need.
 */
#define MODEST_SIZE ((size_t)16 << 20)
#define MODEST_RATIO 32

/* Output beyond both of these is refused at once, as counting up to the limit takes long. */
#define BOMB_SIZE ((size_t)256 << 20)
#define BOMB_RATIO 256

/* For the first guess at a size that the input does not state. */
#define USUAL_RATIO 6

/* Counted output overwrites a piece that stays in the cache. */
#define COUNTING_ROOM ((size_t)256 << 10)

#define HUGE_PAGE ((size_t)2 << 20)

const char *compression_of(const struct bytes *bytes)
{
	const struct codec *codec = codec_of(bytes->data, bytes->size);

	return codec ? codec->name : NULL;
}

static int check_size(const struct packed *packed, uint64_t size, size_t consumed,
		      struct error *error)
{
	if (size > packed->limit)
		return fail(error, EFBIG, "%s: unpacks to more than the limit of %zu MiB",
			    packed->path, packed->limit >> 20);
	if (size > BOMB_SIZE && size / BOMB_RATIO > consumed)
		return fail(error, EFBIG, "%s: unpacks to more than the limit of %d times its size",
			    packed->path, BOMB_RATIO);
	return 0;
}

/* A byte more is allowed for, to tell output that fits exactly from too much. */
static int resize(const struct packed *packed, struct bytes *output, size_t capacity,
		  struct error *error)
{
	uint8_t *data = realloc(output->data, capacity + 1);

	if (!data && capacity <= MODEST_SIZE)
		return -ENOMEM;
	if (!data)
		return fail(error, ENOBUFS, "%s: not enough memory to unpack it", packed->path);
	output->data = data;
	return 0;
}

/* Taking fresh memory a fault at a time costs as much as unpacking into it. Failure is harmless. */
static void fetch_pages(uint8_t *data, size_t size)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	size_t head = (uintptr_t)data % page;

	if (size >= HUGE_PAGE)
		madvise(data - head, head + size, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
	madvise(data - head, head + size, MADV_POPULATE_WRITE);
#endif
}

/* If @output->size comes out above @allowance, the output was only counted. */
static int unpack(const struct packed *packed, size_t capacity, size_t allowance,
		  struct bytes *output, struct error *error)
{
	/* As in the kernel: a module may be signed after it was compressed. */
	SCOPED(unpacker_release)
	struct unpacker unpacker = {
		.name = packed->path,
		.stream = { .in = packed->data, .in_left = packed->size },
		.codec = packed->codec,
		.ignores_trailer = true,
	};
	int err = resize(packed, output, capacity, error);

	if (!err && packed->stated_size)
		fetch_pages(output->data, capacity);
	output->size = 0;

	while (!err) {
		bool counting = output->size > allowance;
		uint8_t *to = output->data + (counting ? 0 : output->size);
		size_t room = counting ? COUNTING_ROOM : capacity + 1 - output->size;
		ssize_t got = unpacker_read(&unpacker, to, room, error);

		if (got <= 0)
			return got == -ENODATA ? -EBADMSG : (int)got;
		output->size += (size_t)got;
		err = check_size(packed, output->size, packed->size - unpacker.stream.in_left,
				 error);
		if (!err && output->size > capacity && capacity < allowance) {
			capacity = MIN(2 * output->size, allowance);
			err = resize(packed, output, capacity, error);
		}
	}
	return err;
}

int decompress_packed(const struct packed *packed, struct bytes *ret, struct error *error)
{
	SCOPED(bytes_release) struct bytes output = {};
	uint64_t modest = MAX(MODEST_SIZE, MODEST_RATIO * (uint64_t)packed->size);
	uint64_t expected = packed->stated_size ?: USUAL_RATIO * (uint64_t)packed->size;
	size_t allowance = (size_t)MIN(modest, packed->limit);
	int err = check_size(packed, packed->stated_size, SIZE_MAX, error);

	err = err ?: unpack(packed, (size_t)MIN(expected, allowance), allowance, &output, error);
	if (!err && output.size > allowance)
		err = unpack(packed, output.size, packed->limit, &output, error);
	if (!err)
		*ret = (struct bytes){ .data = TAKE(output.data), .size = output.size };
	return err;
}

int decompress(struct bytes *bytes, size_t limit, const char *path, struct error *error)
{
	const struct codec *codec = codec_of(bytes->data, bytes->size);
	struct bytes output;

	if (!codec)
		return 0;

	const struct packed packed = {
		.path = path,
		.codec = codec,
		.data = bytes->data,
		.size = bytes->size,
		.stated_size = codec->size_hint ? codec->size_hint(bytes->data, bytes->size) : 0,
		.limit = limit,
	};
	int err = decompress_packed(&packed, &output, error);

	if (err)
		return err;
	bytes_release(bytes);
	*bytes = output;
	return 0;
}
