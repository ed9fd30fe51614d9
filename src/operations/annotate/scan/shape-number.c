// SPDX-License-Identifier: LGPL-2.1-or-later
/* Any number in any text, for annotate --all. Only a lookup can tell whether it is an address. */
#include "operations/annotate/scan/shapes.h"

/* No kernel has its code nearer to either end of the address space. */
#define SMALLEST_MAGNITUDE ((uint64_t)1 << 20)

/* How stackcollapse-perf.pl marks a kernel frame. */
#define KERNEL_FRAME_MARK "_[k]"

static bool ends_number(const struct line_state *line, const char *end)
{
	/* A full stop may end the sentence, and the base of a sum is not what is meant. */
	if (*end == '+')
		return false;
	return !is_name_char(end[*end == '.']) ||
	       (line->is_folded && starts_with(end, KERNEL_FRAME_MARK));
}

/* bpftrace and JSON show a kernel address as a signed number. */
bool scan_large_decimal(const char **text, uint64_t *value)
{
	const char *at = *text;
	bool negative = scan_literal(&at, "-");

	if (!scan_decimal(&at, value) || *value < SMALLEST_MAGNITUDE ||
	    (negative && *value > (uint64_t)INT64_MAX + 1))
		return false;
	if (negative)
		*value = -*value;
	*text = at;
	return true;
}

/* Digits alone are hex only at the width of a pointer, to which the kernel pads them. */
static bool scan_number(const char **text, uint64_t *value)
{
	const char *start = *text;
	size_t digits = strspn(start, DIGITS);

	if (digits != DIGITS_32BIT && digits != DIGITS_64BIT && !is_letter(start[digits]))
		return (!digits || digits > DIGITS_32BIT) && scan_large_decimal(text, value);
	return scan_hex(text, value) && *text - start >= SHORTEST_ADDRESS &&
	       *value >= SMALLEST_MAGNITUDE;
}

bool is_followed_by_name(const char *text)
{
	if (!scan_blanks(&text) || is_digit(*text))
		return false;
	if (*text == '<')
		return is_letter(text[1]) || text[1] == '_';
	return memmem(text, (size_t)(skip_word(text) - text), "+0x", strlen("+0x"));
}

static bool is_returning(const struct line_state *line, const char *end)
{
	/* Each frame of a folded stack but the last is a caller. */
	if (line->is_folded)
		return memchr(end, ';', strnlen(end, LONGEST_WORD));
	return line->role == ROLE_RETURN || line->role == ROLE_FRAME;
}

enum shape shape_number(struct scanner *scanner, struct token *token)
{
	const struct line_state *line = &scanner->line;
	const char *at = line->at;
	bool is_hyphen = *at == '-' && at > line->start && (is_name_char(at[-1]) || at[-1] == ']');

	if (is_hyphen || !scan_number(&at, &token->address) || !ends_number(line, at))
		return SHAPE_NONE;

	token->kind = TOKEN_ADDRESS;

	/* A histogram prints "[ADDRESS] NAME". */
	const char *name = at + (*at == ']');

	if (scan_name_after_address(&name, token))
		at = name;
	else if (is_followed_by_name(name))
		return SHAPE_NONE;
	/* A negative number does not show how wide the address is, so it gives no base. */
	if (token->kind == TOKEN_SYMBOL && *line->at == '-')
		token->address = 0;
	token->end = at;
	token->is_number = true;
	token->returning = is_returning(line, at);
	return SHAPE_TOKEN;
}
