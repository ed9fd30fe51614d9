/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a kernel is wrapped in to be booted. */
#pragma once

#include "base/cursor.h"
#include "base/file.h"

enum bare_kernel {
	BARE_ELF,
	BARE_ARM64_IMAGE,
};

/*
 * Replaces @file by the kernel inside it, and returns its kind. A container that is not read gives
 * -ENOTSUP, and is named if it is known. -ENOEXEC is for a file that may be text.
 */
int kernel_unwrap(const char *path, struct bytes *file, struct error *error);

/* Reads little-endian numbers from @position on, which may lie past the end. */
static inline struct cursor cursor_at(const struct bytes *file, uint64_t position)
{
	struct cursor cursor = cursor_over(file->data, file->size, false);

	cursor_take(&cursor, position);
	return cursor;
}
