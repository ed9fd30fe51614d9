/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Bounds-checked reads of binary data in either byte order. A read past the end yields zero and
 * sets @overrun, so that a run of reads needs one check.
 */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const uint8_t *at;
	size_t left;
	bool big_endian;
	bool overrun;
};

static inline struct cursor cursor_over(const void *data, size_t size, bool big_endian)
{
	return (struct cursor){ .at = data, .left = size, .big_endian = big_endian };
}

/* Steps over @size bytes and returns where they begin, or NULL. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
	const uint8_t *start = cursor->at;

	if (size > cursor->left) {
		cursor->left = 0;
		cursor->overrun = true;
		return NULL;
	}
	cursor->at += size;
	cursor->left -= (size_t)size;
	return start;
}

static inline void cursor_copy(struct cursor *cursor, void *to, size_t size)
{
	const uint8_t *from = cursor->at;
	bool fits = size <= cursor->left;

	cursor_take(cursor, size);
	if (fits)
		memcpy(to, from, size);
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	uint8_t value = 0;

	cursor_copy(cursor, &value, sizeof(value));
	return value;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	uint16_t value = 0;

	cursor_copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be16toh(value) : le16toh(value);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t value = 0;

	cursor_copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be32toh(value) : le32toh(value);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t value = 0;

	cursor_copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be64toh(value) : le64toh(value);
}

/* These two do not move the cursor, and the caller must have checked their bounds. */
static inline uint32_t cursor_u32_at(struct cursor checked, size_t offset)
{
	struct cursor field = cursor_over(checked.at + offset, sizeof(uint32_t),
					  checked.big_endian);

	return cursor_u32(&field);
}

static inline uint64_t cursor_u64_at(struct cursor checked, size_t offset)
{
	struct cursor field = cursor_over(checked.at + offset, sizeof(uint64_t),
					  checked.big_endian);

	return cursor_u64(&field);
}
