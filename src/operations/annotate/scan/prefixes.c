// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/prefixes.h"

#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/words.h"

#define LONGEST_STAMP 48

/* "[  812.345678]", "[ T1234]" or a date, but not the brackets of a frame or crash's PC. */
static bool scan_stamp(const char **text)
{
	const char *at = *text;
	uint64_t address;

	if (at[0] != '[' || at[1] == '<' || starts_with(at, "[exception") ||
	    scan_enclosed(&at, "[", "]", &address))
		return false;

	const char *close = memchr(at, ']', strnlen(at, LONGEST_STAMP));

	if (close)
		*text = close + 1;
	return close;
}

/* "<4>" */
static bool scan_level(const char **text)
{
	const char *at = *text;
	uint64_t level;

	if (*at++ != '<' || !scan_decimal(&at, &level) || *at != '>')
		return false;
	*text = at + 1;
	return true;
}

/* dmesg -x: "kern  :warn  :". Talos has "kern: warning: [DATE]:". */
static bool scan_named_level(const char **text)
{
	const char *at = *text;

	if (*at != 'k' || !scan_pattern(&at, "kern:"))
		return false;
	at = skip_blanks(skip_name(skip_blanks(at)));
	if (*at != ':')
		return false;
	*text = at + 1;
	scan_pattern(text, " [%s]:");
	return true;
}

/* rsyslog writes the tab that indents some stacks in octal. */
static bool scan_escaped_tab(const char **text)
{
	return **text == '#' && scan_literal(text, "#011");
}

bool scan_record_header(const char **text, uint64_t *seconds)
{
	const char *at = *text;
	uint64_t number;

	for (int field = 0; field < 3; field++)
		if (!scan_decimal(&at, &number) || *at++ != ',')
			return false;
	at = memchr(at, ';', strnlen(at, LONGEST_STAMP));
	if (!at)
		return false;
	*text = at + 1;
	*seconds = number / 1000000;
	return true;
}

/* "2025-03-03T10:15:02,345678+00:00", and the like with a space, a point or a Z. */
static bool scan_iso_time(const char **text)
{
	const char *at = *text;

	for (const char *form = "0000-00-00T00:00"; *form; form++, at++)
		if (*form == '0' ? !is_digit(*at) : *at != *form && !(*form == 'T' && *at == ' '))
			return false;
	*text = at + strspn(at, "0123456789:.,+-Z");
	return true;
}

/*
 * Android's logcat, in its formats "threadtime", "time" and "brief". It takes the words before a
 * message's first colon for a tag, so any tag but the kernel's own is left as part of the message.
 */
static bool scan_logcat(const char **text)
{
	static const char *const forms[] = {
		"%d-%d %d:%d:%d.%d", "%d %d %c :",	 "%d %d %c kernel :",
		"%c/ ( %d):",	     "%c/kernel ( %d):",
	};

	if (!is_digit(**text) && !(is_letter(**text) && (*text)[1] == '/'))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		if (scan_pattern(text, forms[i]))
			return true;
	return false;
}

/* These count only at the margin: perf report draws its trees with such marks. */
static bool scan_margin_mark(const char **text)
{
	const char *at = *text;

	/* A comment or a test's output, an old way of quoting, and a line that a patch adds. */
	if ((*at == '#' || *at == ':') ? is_blank(at[1]) : *at == '+') {
		*text = at + 1;
		return true;
	}

	/* "| " or, in the log of several containers, "vm-1  | " */
	while (is_name_char(*at) || *at == '-')
		at++;
	if (at != *text)
		at = skip_blanks(at);
	if (at[0] != '|' || (at[1] && !is_blank(at[1])))
		return false;
	*text = at + 1;
	return true;
}

static bool scan_log_prefix(const char **text)
{
	uint64_t seconds;

	return scan_stamp(text) || scan_level(text) || scan_named_level(text) ||
	       scan_record_header(text, &seconds) || scan_iso_time(text) || scan_logcat(text) ||
	       scan_escaped_tab(text);
}

static bool scan_prefix(const char **text, bool *is_logged)
{
	const char *at = skip_blanks(*text);

	if (scan_margin_mark(text))
		return true;
	if (scan_log_prefix(&at))
		*is_logged = true;
	else if (!scan_quoting(&at))
		return false;
	*text = at;
	return true;
}

void learn_prefix(struct learnt_prefix *prefix, const char *start, const char *end)
{
	start = skip_blanks(start);
	if (start < end)
		copy_word(prefix->text, sizeof(prefix->text), start, end);
}

/* Its numbers, and the blanks that pad them, change from line to line. */
static bool scan_learnt_prefix(const char **text, const char *prefix)
{
	const char *at = *text;

	while (*(prefix = skip_blanks(prefix))) {
		at = skip_blanks(at);
		if (is_digit(*prefix) && is_digit(*at)) {
			prefix += strspn(prefix, DIGITS);
			at += strspn(at, DIGITS);
		} else if (*at++ != *prefix++) {
			return false;
		}
	}
	if (at == *text || (is_name_char(at[-1]) && is_name_char(*at)))
		return false;
	*text = at;
	return true;
}

const char *skip_prefixes(const char *text, const struct learnt_prefix *learnt, bool *is_logged)
{
	for (;;) {
		if (learnt && scan_learnt_prefix(&text, learnt->text)) {
			*is_logged = true;
			learnt = NULL;
		} else if (!scan_prefix(&text, is_logged)) {
			if (*text != BYTE_ORDER_MARK[0] || !scan_literal(&text, BYTE_ORDER_MARK))
				return text;
			continue;
		}
		text += *text == ' ';
	}
}

bool scan_kernel_time(const char **text, uint64_t *seconds)
{
	const char *at = *text;
	uint64_t whole;

	if (*at != '[')
		return false;
	at = skip_blanks(at + 1);
	if (!scan_decimal(&at, &whole) || !scan_pattern(&at, ".%d]"))
		return false;
	*text = at;
	*seconds = whole;
	return true;
}
