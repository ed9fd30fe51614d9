// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/words.h"

const char *skip_word(const char *text)
{
	for (size_t left = LONGEST_WORD; left && *text && skip_blanks(text) == text; left--)
		text++;
	return text;
}

bool copy_word(char *copy, size_t size, const char *start, const char *end)
{
	size_t length = (size_t)(end - start);

	if (length >= size)
		return false;
	memcpy(copy, start, length);
	copy[length] = '\0';
	return true;
}

bool scan_address(const char **text, uint64_t *address)
{
	const char *at = *text;
	uint64_t value;

	/* A full stop may end the sentence. */
	if (!scan_hex(&at, &value) || is_name_char(at[*at == '.']))
		return false;

	size_t length = (size_t)(at - *text);

	if (has_hex_prefix(*text) ? length < 2 + SHORTEST_ADDRESS : length != 8 && length != 16)
		return false;
	*text = at;
	*address = value;
	return true;
}

bool scan_enclosed(const char **text, const char *open, const char *close, uint64_t *address)
{
	const char *at = *text;
	uint64_t value;

	if (*at != *open || !scan_literal(&at, open) || !scan_address(&at, &value) ||
	    !scan_literal(&at, close))
		return false;
	*text = at;
	*address = value;
	return true;
}

static bool scan_file_and_line(const char **text)
{
	const char *at = skip_blanks(*text);

	if (at[0] != 'a' || !scan_literal(&at, "at") || !scan_blanks(&at))
		return false;

	/* What followed the frame may have colons of its own. */
	for (const char *colon = skip_word(at); (colon = memrchr(at, ':', (size_t)(colon - at)));) {
		const char *end = colon + 1 + strspn(colon + 1, DIGITS);

		if (is_digit(colon[1]) && !is_letter(*end) && *end != '_') {
			*text = end;
			return true;
		}
	}
	return false;
}

bool scan_source(const char **text)
{
	if (!scan_file_and_line(text))
		return false;

	/* What --inlines adds. */
	for (const char *at = *text; scan_literal(&at, " in ") && skip_name(at) != at;) {
		*text = at = skip_name(at);
		if (!scan_literal(&at, ", inlined") || !scan_file_and_line(&at))
			break;
		*text = at;
	}
	return true;
}

bool scan_demangled(const char **text)
{
	const char *start = *text;
	const char *path = skip_name(start);

	/* As in "demo::receive" and "<demo::Device as core::Drop>::drop". */
	if (*path == '<' ? path[1] == '-' : !starts_with(path, "::"))
		return false;

	const char *limit = start + strnlen(start, LONGEST_WORD);
	const char *plus = start;

	while ((plus = memchr(plus, '+', (size_t)(limit - plus))) && !is_digit(plus[1]))
		plus++;
	if (!plus || !memmem(start, (size_t)(plus - start), "::", 2))
		return false;
	*text = plus;
	return true;
}

bool shows_cut(const char *rest)
{
	/* What pagers, editors and people put in place of the rest of a line. */
	static const char *const marks[] = { ">", "$", "...", "\xe2\x80\xa6" };

	if (*rest == '/' || *rest == '+')
		return true;
	rest = skip_blanks(rest);
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (scan_literal(&rest, marks[i]))
			return is_line_end(rest);
	return *rest == '[' && !memchr(rest, ']', strnlen(rest, LONGEST_WORD));
}
