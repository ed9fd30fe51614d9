// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/codec.h"

#include <string.h>

#include "base/macros.h"

static const struct magic {
	const struct codec *codec;
	const char *bytes;
	size_t size;
} magics[] = {
	{ &codec_gzip, "\x1f\x8b", 2 },
	{ &codec_xz, "\3757zXZ", 6 },
	{ &codec_zstd, "\x28\xb5\x2f\xfd", 4 },
	{ &codec_zstd, "\x50\x2a\x4d\x18", 4 }, /* the skippable frame that pzstd puts first */
};

const struct codec *codec_of(const uint8_t *start, size_t size)
{
	for (const struct magic *magic = magics; magic < magics + ARRAY_SIZE(magics); magic++)
		if (size >= magic->size && memcmp(start, magic->bytes, magic->size) == 0)
			return magic->codec;
	return NULL;
}

bool codec_needs_more(const uint8_t *start, size_t size)
{
	for (const struct magic *magic = magics; magic < magics + ARRAY_SIZE(magics); magic++)
		if (size < magic->size && (!size || memcmp(start, magic->bytes, size) == 0))
			return true;
	return false;
}
