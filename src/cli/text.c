// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define MARGIN 79
#define DECIMAL_LENGTH_MAX sizeof("18446744073709551615.")

void text_grow(struct text *text, size_t more)
{
	size_t wanted = text->length + more + 1;

	text->data = resize(text->data, wanted, 2);
	text->capacity = 2 * wanted;
}

void text_add_spaces(struct text *text, size_t count)
{
	memset(text_extend(text, count), ' ', count);
}

void text_add_hex(struct text *text, uint64_t value)
{
	size_t digits = (size_t)(64 - __builtin_clzll(value | 1) + 3) / 4;
	char *to = text_extend(text, 2 + digits);

	*to++ = '0';
	*to++ = 'x';
	for (; digits; value >>= 4)
		to[--digits] = "0123456789abcdef"[value & 0xf];
}

void text_add_decimal(struct text *text, uint64_t value, unsigned int decimals)
{
	char digits[DECIMAL_LENGTH_MAX];
	char *end = digits + sizeof(digits);
	char *first = end;

	for (unsigned int place = 0; value || place <= decimals; place++, value /= 10) {
		if (place && place == decimals)
			*--first = '.';
		*--first = (char)('0' + value % 10);
	}
	text_add_bytes(text, first, (size_t)(end - first));
}

void text_add_wrapped(struct text *text, const char *word)
{
	size_t used = 0;

	while (used < text->length && text->data[text->length - used - 1] != '\n')
		used++;
	text_add(text, used + 1 + strlen(word) > MARGIN ? "\n  " : " ");
	text_add(text, word);
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;
	char *string;

	va_start(arguments, format);
	if (vasprintf(&string, format, arguments) < 0)
		string = NULL;
	va_end(arguments);

	text_add(text, must_have(string));
	free(string);
}

const char *text_string(struct text *text)
{
	*text_extend(text, 0) = '\0';
	return text->data;
}
