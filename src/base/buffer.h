/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Text under construction. A zeroed buffer is empty. Running out of memory is remembered in
 * @failed, so that a run of additions needs one check.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

struct buffer {
	char *data; /* NUL-terminated once anything was added */
	size_t length;
	size_t capacity;
	bool failed;
};

void buffer_add(struct buffer *buffer, const void *data, size_t length);
void buffer_add_string(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Adds text from an input, with \xNN for bytes that are not plain and for the controls of UTF-8. */
void buffer_add_escaped(struct buffer *buffer, const char *text, bool (*is_plain)(char c));

/* Empties the buffer and keeps its memory. */
void buffer_clear(struct buffer *buffer);
void buffer_release(struct buffer *buffer);
