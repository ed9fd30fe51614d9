// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static bool make_room(struct buffer *buffer, size_t length)
{
	size_t wanted = buffer->length + length + 1;

	if (wanted > buffer->capacity && !array_grow(&buffer->data, &buffer->capacity, wanted, 1))
		buffer->failed = true;
	return !buffer->failed;
}

void buffer_add(struct buffer *buffer, const void *data, size_t length)
{
	if (!make_room(buffer, length))
		return;
	if (length)
		memcpy(buffer->data + buffer->length, data, length);
	buffer->length += length;
	buffer->data[buffer->length] = '\0';
}

void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int length = vsnprintf(NULL, 0, format, args);
	va_end(args);
	if (length < 0)
		buffer->failed = true;
	if (length < 0 || !make_room(buffer, (size_t)length))
		return;

	va_start(args, format);
	vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, args);
	va_end(args);
	buffer->length += (size_t)length;
}

/* Terminals obey U+0080 to U+009F too. */
static bool is_utf8_control(const char *at)
{
	return (unsigned char)at[0] == 0xc2 && ((unsigned char)at[1] & 0xe0) == 0x80;
}

void buffer_add_escaped(struct buffer *buffer, const char *text, bool (*is_plain)(char c))
{
	while (*text) {
		const char *plain = text;

		while (*text && is_plain(*text) && !is_utf8_control(text))
			text++;
		buffer_add(buffer, plain, (size_t)(text - plain));
		if (is_utf8_control(text))
			buffer_printf(buffer, "\\x%02x", (unsigned char)*text++);
		if (*text)
			buffer_printf(buffer, "\\x%02x", (unsigned char)*text++);
	}
}

void buffer_clear(struct buffer *buffer)
{
	buffer->length = 0;
	buffer->failed = false;
	if (buffer->data)
		buffer->data[0] = '\0';
}

void buffer_release(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){};
}
