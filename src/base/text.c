// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/text.h"

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);

	return length >= strlen(suffix) && streq(text + length - strlen(suffix), suffix);
}

/* Values plus one. A branch between digits and letters would often be mispredicted. */
static const uint8_t hex_digits[256] = {
	['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
	['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
	['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
	['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
};

bool scan_hex(const char **text, uint64_t *value)
{
	const char *at = *text;
	uint64_t sum = 0;

	if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X'))
		at += 2;
	if (!hex_digits[(uint8_t)*at])
		return false;

	while (*at == '0')
		at++;

	const char *first = at;

	for (uint64_t digit; (digit = hex_digits[(uint8_t)*at]); at++)
		sum = 16 * sum + digit - 1;
	if ((size_t)(at - first) > 2 * sizeof(sum))
		return false;
	*text = at;
	*value = sum;
	return true;
}

bool scan_decimal(const char **text, uint64_t *value)
{
	const char *at = *text;
	uint64_t sum = 0;

	if (!is_digit(*at))
		return false;

	for (; is_digit(*at); at++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *at - '0', &sum))
			return false;
	*text = at;
	*value = sum;
	return true;
}

bool scan_literal(const char **text, const char *literal)
{
	if (!starts_with(*text, literal))
		return false;
	*text += strlen(literal);
	return true;
}

bool parse_hex(const char *text, uint64_t *value)
{
	return scan_hex(&text, value) && !*text;
}

bool parse_decimal(const char *text, uint64_t *value)
{
	return scan_decimal(&text, value) && !*text;
}

char *cut_word(char **text)
{
	char *word = *text;

	while (is_blank(*word))
		word++;

	char *end = word + strcspn(word, " \t");

	*text = *end ? end + 1 : end;
	*end = '\0';
	return *word ? word : NULL;
}
