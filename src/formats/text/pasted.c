// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text/pasted.h"

#define LATIN1_NO_BREAK_SPACE '\xa0'

/* A prompt's sign comes early: "(venv) [user@host dir]$". */
#define PROMPT_WORDS 4

#define MOST_INITIALS 3

size_t terminal_code_length(const char *text)
{
	if (text[0] != ESCAPE || text[1] != '[')
		return 0;

	size_t last = 2 + strspn(text + 2, "0123456789;:?");

	return is_letter(text[last]) ? last + 1 : 0;
}

bool scan_quoting(const char **text)
{
	const char *at = *text;

	while (*at >= 'A' && *at <= 'Z' && at < *text + MOST_INITIALS)
		at++;
	if (*at != '>' || starts_with(*text, "PS>")) /* PowerShell's prompt */
		return false;
	*text = at + 1;
	return true;
}

bool is_lsmod_heading(const char *text)
{
	return scan_literal(&text, "Module") && is_blank(*text) &&
	       starts_with(skip_blanks(text), "Size");
}

/* Both forms of the no-break space end in the same byte. */
bool has_odd_bytes(const char *text, size_t length)
{
	return memchr(text, LATIN1_NO_BREAK_SPACE, length) || memchr(text, '\0', length);
}

void replace_odd_bytes(struct line *line)
{
	const char *end = line->text + line->length;
	char *to = line->text;

	for (const char *from = line->text; from < end; from++) {
		bool follows_ascii = to == line->text || !(to[-1] & 0x80);

		if (starts_with(from, NO_BREAK_SPACE)) {
			*to++ = ' ';
			from++;
		} else if (*from == LATIN1_NO_BREAK_SPACE && follows_ascii) {
			*to++ = ' ';
		} else {
			*to++ = (char)(*from ?: '?');
		}
	}
	*to = '\0';
	line->length = (size_t)(to - line->text);
}

void line_strip(struct line *line)
{
	const char *rest = line->text;

	do
		rest = skip_blanks(rest);
	while (scan_quoting(&rest) || (*rest == '|' && scan_literal(&rest, "|")) ||
	       (*rest == BYTE_ORDER_MARK[0] && scan_literal(&rest, BYTE_ORDER_MARK)));

	line->length -= (size_t)(rest - line->text);
	line->text += rest - line->text;
	while (line->length && is_blank(line->text[line->length - 1]))
		line->length--;
	line->text[line->length] = '\0';
}

/* A container's prompt may begin with hex digits too, but with twelve. */
static bool holds_address_or_offset(const char *word, size_t length)
{
	size_t digits = strspn(word, "0123456789abcdefABCDEF");

	return digits == DIGITS_32BIT || digits >= DIGITS_64BIT || starts_with(word, "[<") ||
	       (word[0] == '0' && (word[1] | 0x20) == 'x') || memmem(word, length, "+0x", 3) ||
	       memmem(word, length, "+0X", 3);
}

static bool ends_prompt(const char *word, size_t length)
{
	switch (word[length - 1]) {
	case '$':
	case '#':
		return true;
	case '%': /* but not "12.50%" */
		return length == 1 || !is_digit(word[length - 2]) || !is_digit(word[0]);
	case '>': /* but not "<TASK>", nor ftrace's arrow */
		return !memchr(word, '<', length) && !starts_with(word, "=>");
	default:
		return false;
	}
}

bool line_is_chatter(const char *text)
{
	/* The last five begin the lambda, boxes and arrows of decorated prompts, in UTF-8. */
	static const char *const openings[] = {
		"#",	    "//",	"```",	    "~~~",	"--",
		"...",	    "[...]",	"[sudo]",   "(gdb)",	"PS ",
		"\xce\xbb", "\xe2\x94", "\xe2\x95", "\xe2\x9d", "\xe2\x9e",
	};

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (starts_with(text, openings[i]))
			return true;
	if (ends_with(text, " wrote:"))
		return true;
	if (text[0] && starts_with(text + 1, ":\\")) /* a prompt of cmd.exe */
		return true;

	for (int words = 0; words < PROMPT_WORDS && *(text += strspn(text, " \t")); words++) {
		size_t length = strcspn(text, " \t");

		if (holds_address_or_offset(text, length))
			return false;
		if (ends_prompt(text, length))
			return true;
		text += length;
	}
	return false;
}

void damage_note(struct damage *damage, size_t line_number)
{
	if (!damage->count++ || line_number < damage->first_line)
		damage->first_line = line_number;
}

void damage_report(const struct damage *damage, const char *name, const char *expected,
		   const struct log *log)
{
	if (damage->count == 1)
		log_warning(log, "%s:%zu: skipped this line: it is cut off, or not %s", name,
			    damage->first_line, expected);
	else if (damage->count)
		log_warning(log,
			    "%s:%zu: skipped this line and %zu more: they are cut off, or not %s",
			    name, damage->first_line, damage->count - 1, expected);
}
