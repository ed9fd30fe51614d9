// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/pattern.h"

#include "operations/annotate/scan/words.h"

/* Of what %s and %* stand for. This keeps the time for a line linear in its length. */
#define LONGEST_FIELD 128

static bool scan_field_word(const char **text, char stop)
{
	const char *start = *text;
	const char *at = start;

	while (*at && *at != stop && skip_blanks(at) == at && at - start < LONGEST_FIELD)
		at++;
	*text = at;
	return at != start;
}

static bool scan_field(const char **text, char conversion, char next)
{
	uint64_t number;

	switch (conversion) {
	case 'd':
		return scan_decimal(text, &number);
	case 'x':
		return scan_hex(text, &number);
	case 'c':
		return is_letter(*(*text)++);
	default:
		return scan_field_word(text, next);
	}
}

static bool scan_element(const char **text, const char **pattern)
{
	char wanted = *(*pattern)++;

	if (wanted == ' ')
		return scan_blanks(text);
	if (wanted == '$')
		return is_line_end(*text);
	if (wanted == ':')
		*text = skip_blanks(*text);
	while (**text == ESCAPE && terminal_code_length(*text))
		*text += terminal_code_length(*text);
	if (wanted != '%')
		return *(*text)++ == wanted;

	char conversion = *(*pattern)++;

	return scan_field(text, conversion, **pattern);
}

/* Up to the pattern's end or its next %*. Both pointers are of no use after a failure. */
static bool scan_fixed_part(const char **text, const char **pattern)
{
	const char *start = *text;

	while (**pattern && !((*pattern)[0] == '%' && (*pattern)[1] == '*'))
		if (!scan_element(text, pattern))
			return false;
	return **pattern || *text == start || !is_name_char((*text)[-1]) || !is_name_char(**text);
}

static bool scan_after_gap(const char **text, const char **pattern)
{
	for (const char *start = *text; start - *text < LONGEST_FIELD; start++) {
		const char *at = start;
		const char *rest = *pattern + strlen("%*");

		if (scan_fixed_part(&at, &rest)) {
			*text = at;
			*pattern = rest;
			return true;
		}
		if (!*start)
			break;
	}
	return false;
}

bool scan_pattern(const char **text, const char *pattern)
{
	const char *at = *text;

	if (!scan_fixed_part(&at, &pattern))
		return false;
	while (*pattern)
		if (!scan_after_gap(&at, &pattern))
			return false;
	*text = at;
	return true;
}
