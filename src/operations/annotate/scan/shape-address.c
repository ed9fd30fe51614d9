// SPDX-License-Identifier: LGPL-2.1-or-later
/* Addresses that the text around them shows to be code, with or without their names. */
#include "operations/annotate/scan/shapes.h"

/* With no symbol to print, the kernel prints the address again: "[<A>] 0xA" or "A (0xA)". */
static void skip_repetition(const char **text, uint64_t address)
{
	const char *at = skip_to_name(*text);
	uint64_t again;

	if ((scan_enclosed(&at, "[<", ">]", &again) ||
	     (has_hex_prefix(at) && scan_address(&at, &again))) &&
	    again == address)
		*text = at;
}

static void scan_placement(const char **text, struct token *token)
{
	const char *at = skip_blanks(*text);
	struct listed_module shown = {};
	struct module_name module;

	if (!scan_module_place(&at, &module, &shown))
		return;
	token->query.module = module;
	token->shown = shown;
	*text = at;
}

/* A name that is no symbol token: arm's "(SYMBOL [MODULE])", or one with odd characters. */
static bool has_other_name(const char *text)
{
	text = skip_blanks(text);
	if (starts_with(text, "<-"))
		return false;
	if (memmem(text, (size_t)(skip_word(text) - text), "+0x", strlen("+0x")))
		return true;
	if (*text++ != '(' || starts_with(text, "unreliable)"))
		return false;
	return is_name_char(*text) && text[strspn(text, FRAME_LETTERS)] != ')';
}

/* Whether the text around an address, from @start to @end, shows that it is one of code. */
static bool is_bare_frame(const struct scanner *scanner, const char *start, const char *end)
{
	const struct line_state *line = &scanner->line;
	const struct trailer *trailer = trailer_after(end);

	scan_source(&end);

	const char *rest = skip_blanks(end);

	/* "PC: ADDRESS:" heads a dump of the memory around that register. */
	if (line->ends_in_colon && (line->role == ROLE_PC || line->role == ROLE_RETURN))
		return false;
	if (starts_with(start, "[<") ||
	    (line->role != ROLE_NONE && line->role != ROLE_CALLER && line->role != ROLE_HASHED))
		return true;
	if (line->leading && (!*rest || *rest == '('))
		return has_hex_prefix(start) || (!scanner->in_dump && !*rest);
	return has_hex_prefix(start) &&
	       (line->topic == TOPIC_CODE || line->topic == TOPIC_CALLERS ||
		(line->role == ROLE_CALLER && !*rest) || (trailer && trailer->shows_code));
}

/* The kernel prints "[<%p>] %pS" in kmemleak and lock_stat, and hashes only the first. */
static bool is_hashed(const struct scanner *scanner, uint64_t address, const char *rest)
{
	uint64_t real;

	if (!may_be_hashed(address))
		return false;
	if (scanner->line.role == ROLE_HASHED)
		return true;
	if (!starts_with(scanner->line.at, "[<"))
		return false;
	rest = skip_to_name(rest);
	if (has_hex_prefix(rest) && scan_address(&rest, &real))
		return real != address;
	return scanner->in_hashed_stack;
}

static enum shape skip_hashed(struct line_state *line, const char *end)
{
	bool marks_frame = line->role != ROLE_HASHED;

	line->role = marks_frame ? ROLE_FRAME : ROLE_NONE;
	line->at = end;
	return SHAPE_PASSED;
}

/* Of an address with no label. Brackets outrank a trailer: s390 prints "([<ADDRESS>] NAME)". */
static enum role role_by_shape(const struct scanner *scanner, const struct token *token)
{
	const struct line_state *line = &scanner->line;

	if (starts_with(line->at, "[<") || (line->leading && token->shown.size))
		return ROLE_FRAME;

	const struct trailer *trailer = trailer_after(token->end);

	if (trailer)
		return trailer->role;
	/*
	 * A profiler's stack begins with a PC, but the kernel's own do not. perf's headings end in
	 * a colon too, and its addresses have no 0x.
	 */
	if (line->leading && !scanner->in_chain && (scanner->below_heading || line->is_logged) &&
	    has_hex_prefix(line->at))
		return ROLE_FRAME;
	return ROLE_NONE;
}

enum shape shape_address(struct scanner *scanner, struct token *token)
{
	struct line_state *line = &scanner->line;
	const char *at = line->at;

	if (!scan_enclosed(&at, "[<", ">]", &token->address) &&
	    !scan_enclosed(&at, "[", "]", &token->address) && !scan_address(&at, &token->address))
		return SHAPE_NONE;
	if (is_hashed(scanner, token->address, at))
		return skip_hashed(line, at);
	skip_repetition(&at, token->address);
	scan_placement(&at, token);

	bool is_named = scan_name_after_address(&at, token);

	if (!is_named && has_other_name(at))
		return SHAPE_NONE;

	bool is_frame = token->shown.size || is_bare_frame(scanner, line->at, at);

	/* A number stays a number once it has been named, or a second pass would differ. */
	if (!is_frame && line->topic != TOPIC_FAULT && (!is_named || scanner->finds_numbers))
		return SHAPE_NONE;
	if (!is_named)
		token->kind = is_frame ? TOKEN_ADDRESS : TOKEN_FAULT;
	token->end = at;
	return accept_frame(scanner, token, role_by_shape(scanner, token));
}
