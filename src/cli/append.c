// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/append.h"

#include <endian.h>

#define MARGIN 79
#define DECIMAL_LENGTH_MAX sizeof("18446744073709551615.")

void append_spaces(struct buffer *text, size_t count)
{
	memset(append_room(text, count), ' ', count);
}

/* Eight hex digits in the order of writing: a nibble goes to each byte, and all turn to ASCII. */
static uint64_t hex_digits(uint32_t value)
{
	const uint64_t each_byte = 0x0101010101010101;
	uint64_t nibbles = value;

	nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
	nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
	nibbles = (nibbles | nibbles << 4) & 0xf * each_byte;

	uint64_t letters = (nibbles + 6 * each_byte) >> 4 & each_byte;

	return htobe64(nibbles + '0' * each_byte + ('a' - '0' - 10) * letters);
}

void append_hex(struct buffer *text, uint64_t value)
{
	unsigned int zeros = (unsigned int)__builtin_clzll(value | 1) / 4;
	uint64_t leading = value << 4 * zeros;
	const uint64_t high = hex_digits((uint32_t)(leading >> 32));
	char *to = append_room(text, 2 + 2 * sizeof(high));

	text->length -= zeros;
	to = mempcpy(mempcpy(to, "0x", 2), &high, sizeof(high));
	if (value > UINT32_MAX)
		memcpy(to, &(uint64_t){ hex_digits((uint32_t)leading) }, sizeof(high));
}

void append_decimal(struct buffer *text, uint64_t value, unsigned int decimals)
{
	char digits[DECIMAL_LENGTH_MAX];
	char *end = digits + sizeof(digits);
	char *first = end;

	for (unsigned int place = 0; value || place <= decimals; place++, value /= 10) {
		if (place && place == decimals)
			*--first = '.';
		*--first = (char)('0' + value % 10);
	}
	append_bytes(text, first, (size_t)(end - first));
}

void append_wrapped(struct buffer *text, const char *word)
{
	size_t used = 0;

	while (used < text->length && text->data[text->length - used - 1] != '\n')
		used++;
	append(text, used + 1 + strlen(word) > MARGIN ? "\n  " : " ");
	append(text, word);
}

const char *string_of(struct buffer *text)
{
	if (text->failed)
		out_of_memory();
	*append_room(text, 0) = '\0';
	return text->data;
}
