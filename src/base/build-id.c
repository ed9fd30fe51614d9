// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/build-id.h"

#include <elf.h>

#include "base/cursor.h"
#include "base/macros.h"
#include "base/text.h"

struct build_id_text build_id_text(const struct build_id *id)
{
	static const char digits[] = "0123456789abcdef";
	struct build_id_text text = {};

	for (size_t i = 0; i < id->size; i++) {
		text.hex[2 * i] = digits[id->bytes[i] >> 4];
		text.hex[2 * i + 1] = digits[id->bytes[i] & 15];
	}
	return text;
}

bool build_id_matches(const struct build_id *a, const struct build_id *b)
{
	for (size_t i = 0; i < MAX(a->size, b->size); i++)
		if ((i < a->size ? a->bytes[i] : 0) != (i < b->size ? b->bytes[i] : 0))
			return false;
	return a->size && b->size;
}

bool build_id_conflicts(const struct build_id *a, const struct build_id *b)
{
	return a->size && b->size && !build_id_matches(a, b);
}

bool build_id_from_notes(struct build_id *id, const void *notes, size_t size, bool big_endian)
{
	struct cursor cursor = cursor_over(notes, size, big_endian);

	while (cursor.left) {
		uint32_t name_size = cursor_u32(&cursor);
		uint32_t content_size = cursor_u32(&cursor);
		uint32_t type = cursor_u32(&cursor);
		const uint8_t *name = cursor_take(&cursor, round_up(name_size, 4));
		const uint8_t *content = cursor_take(&cursor, content_size);

		if (!name || !content)
			break;
		if (type == NT_GNU_BUILD_ID && name_size == 4 && memcmp(name, "GNU", 4) == 0 &&
		    content_size && content_size <= BUILD_ID_MAX) {
			*id = (struct build_id){ .size = (uint8_t)content_size };
			memcpy(id->bytes, content, content_size);
			return true;
		}
		cursor_take(&cursor, -content_size % 4);
	}
	return false;
}

struct build_id build_id_scan(const char **text)
{
	const char *at = *text;
	struct build_id id = {};

	for (; id.size < BUILD_ID_MAX && hex_value(at[0]) >= 0 && hex_value(at[1]) >= 0; at += 2)
		id.bytes[id.size++] = (uint8_t)(hex_value(at[0]) * 16 + hex_value(at[1]));
	*text = at;
	return id;
}
