// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/dwarf/unpack.h"

#include "base/cursor.h"
#include "base/decompress.h"
#include "base/limits.h"
#include "base/text.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

bool section_is_compressed(const struct object_section *section)
{
	return (section->flags & SHF_COMPRESSED) || starts_with(section->name, ".zdebug_");
}

/* The codec is NULL if the header is cut off, or names an unknown one. */
static struct packed read_header(const struct object *debug, const struct object_section *section)
{
	struct cursor cursor = cursor_over(section->data, (size_t)section->size, debug->big_endian);
	struct packed packed = { .path = debug->path };
	uint32_t method = cursor_u32(&cursor);

	if (!(section->flags & SHF_COMPRESSED)) {
		/* GNU's older form: "ZLIB", then the size. */
		cursor.big_endian = true;
		method = ELFCOMPRESS_ZLIB;
		packed.stated_size = cursor_u64(&cursor);
	} else if (debug->is_64bit) {
		cursor_u32(&cursor); /* ch_reserved */
		packed.stated_size = cursor_u64(&cursor);
		cursor_u64(&cursor); /* ch_addralign */
	} else {
		packed.stated_size = cursor_u32(&cursor);
		cursor_u32(&cursor); /* ch_addralign */
	}
	if (!cursor.overrun && (method == ELFCOMPRESS_ZLIB || method == ELFCOMPRESS_ZSTD))
		packed.codec = method == ELFCOMPRESS_ZLIB ? &codec_gzip : &codec_zstd;
	packed.data = cursor.at;
	packed.size = cursor.left;
	return packed;
}

int section_unpack(const struct object *debug, const struct object_section *section, size_t limit,
		   struct bytes *contents, struct error *error)
{
	struct packed packed = read_header(debug, section);

	if (packed.stated_size > limit)
		return fail(error, EFBIG, "%s: its DWARF unpacks to more than the limit of %zu MiB",
			    debug->path, LIMIT_UNPACKED_SIZE >> 20);
	packed.limit = (size_t)packed.stated_size;

	int err = packed.codec ? decompress_packed(&packed, contents, error) : -EBADMSG;

	if (err == -ENOMEM || err == -ENOBUFS || (!err && contents->size == packed.stated_size))
		return err;
	if (!err)
		bytes_release(contents);
	return fail(error, EBADMSG, "%s: %s is damaged, or compressed in an unknown way",
		    debug->path, section->name);
}
