// SPDX-License-Identifier: LGPL-2.1-or-later
/* Names as the kernel, ftrace, bpftrace, bcc, dropwatch and debuggers print them. */
#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/shapes.h"

/* Far more than any function has. */
#define LARGEST_OFFSET ((uint64_t)1 << 20)

/* After a demangled name: "+0xOFF/0xSIZE [MODULE]", of which only the module is of use. */
static void scan_demangled_tail(const char **text, struct token *token)
{
	struct module_name module;

	*text = skip_name(*text + 1);
	if (**text == '/')
		*text = skip_name(*text + 1);

	const char *at = skip_blanks(*text);

	if (*at++ == '[' && scan_module_name(&at, &module) && *at == ']') {
		token->query.module = module;
		*text = at + 1;
	}
}

/* dropwatch's "SYMBOL+4c (0xADDRESS)". */
static bool scan_dropwatch_frame(const char **text, struct token *token)
{
	const char *plus = skip_name(*text);
	const char *end = plus + 1;
	uint64_t offset;

	if (!scan_hex(&end, &offset) || !scan_blanks(&end) ||
	    !copy_word(token->query.symbol, SYMBOL_NAME_SIZE, *text, plus) ||
	    !scan_enclosed(&end, "(", ")", &token->address))
		return false;
	token->query.kind = QUERY_SYMBOL;
	token->query.value = offset;
	*text = end;
	return true;
}

/* "SYMBOL+76": bpftrace gives it a line to itself, and crash puts it in brackets. */
static bool scan_decimal_frame(const char **text, struct token *token)
{
	const char *plus = skip_name(*text);
	const char *end = plus + 1;

	if (!scan_decimal(&end, &token->query.value))
		return false;

	const char *rest = end;

	if (!is_line_end(rest) && *rest != ']' && !scan_source(&rest))
		return false;
	if (!copy_word(token->query.symbol, SYMBOL_NAME_SIZE, *text, plus))
		return false;
	token->query.kind = QUERY_SYMBOL;
	*text = end;
	return true;
}

/* @expected: a frame may stand here, so that the looser forms count too. */
static bool scan_symbol(const char **text, struct token *token, bool expected)
{
	const char *start = *text;
	const char *at = start;

	if (expected && scan_demangled(&at)) {
		scan_demangled_tail(&at, token);
	} else {
		struct query query;

		if (*start != ':' && *skip_name(start) != '+')
			return false;
		if (query_scan_symbol(&at, &query))
			token->query = query;
		else if (!expected || !is_name_char(*start) ||
			 (!scan_dropwatch_frame(&at, token) && !scan_decimal_frame(&at, token)))
			return false;
		token->name_end = strchr(start, '+');
		token->name = token->name_end - strlen(token->query.symbol);
	}
	token->kind = TOKEN_SYMBOL;
	*text = at;
	return true;
}

enum shape shape_symbol(struct scanner *scanner, struct token *token)
{
	struct line_state *line = &scanner->line;
	const char *at = line->at;

	/* Only after a blank does a colon begin ":MODULE:SYMBOL". */
	if (*at == ':' && at > line->start && is_name_char(at[-1]))
		return SHAPE_NONE;
	if (!scan_symbol(&at, token, line->leading || line->role != ROLE_NONE))
		return SHAPE_NONE;
	/* dropwatch counts from any symbol below the address. Then only that is of use. */
	if (token->address && token->query.value > LARGEST_OFFSET) {
		line->at = skip_word(line->at);
		return SHAPE_PASSED;
	}
	token->end = at;

	/* ftrace's sym-addr option */
	at = skip_blanks(at);
	if (scan_enclosed(&at, "<", ">", &token->address))
		token->end = at;

	const struct trailer *trailer = trailer_after(token->end);

	if (trailer)
		return accept_frame(scanner, token, trailer->role);

	/* Nearly all that the kernel prints with %pS, and gives no label, are return addresses. */
	bool by_printk = token->query.size && line->topic == TOPIC_NONE;

	return accept_frame(scanner, token, by_printk ? ROLE_FRAME : ROLE_NONE);
}

bool scan_name_after_address(const char **text, struct token *token)
{
	const char *at = skip_to_name(*text);

	if (!scan_symbol(&at, token, true))
		return false;
	*text = at;
	return true;
}

enum shape shape_mangled(struct scanner *scanner, struct token *token)
{
	const char *name = scanner->line.at;

	if (name[0] != '_' || !(name[1] == 'R' || starts_with(name, "_ZN")))
		return SHAPE_NONE;
	token->kind = TOKEN_MANGLED;
	token->name = name;
	token->end = token->name_end = skip_name(name);
	return SHAPE_TOKEN;
}

/* "NAME", or with an offset in hex or decimal as crash's "bt -s" prints it. */
static bool scan_function(const char **text, struct token *token)
{
	const char *at = skip_name(*text);

	if (at == *text || is_digit(**text))
		return false;
	token->name = *text;
	token->name_end = at;
	if (scan_literal(&at, "+") && !scan_offset(&at, &token->query.value))
		return false;
	*text = token->offset_end = at;
	return true;
}

/* crash does not pad the address. */
static bool scan_crash_frame(const char **text, struct token *token)
{
	const char *at = *text;
	struct module_name module;

	if (!scan_function(&at, token) || !scan_pattern(&at, " at ") ||
	    !scan_hex(&at, &token->address) || (*at && skip_blanks(at) == at))
		return false;
	*text = at;

	at = skip_blanks(at);
	if (*at++ == '[' && scan_module_name(&at, &module) && *at == ']') {
		token->query.module = module;
		*text = at + 1;
	}
	return true;
}

/* The label before the frame has given its role. */
enum shape shape_debugger_frame(struct scanner *scanner, struct token *token)
{
	struct line_state *line = &scanner->line;
	const char *at = line->at;

	if (!line->is_debuggers || line->role == ROLE_NONE)
		return SHAPE_NONE;

	if (!has_hex_prefix(at)) {
		if (!scan_crash_frame(&at, token))
			return SHAPE_NONE;
	} else if (!scan_address(&at, &token->address) || !scan_pattern(&at, " in ") ||
		   *at == '?') {
		return SHAPE_NONE;
	} else if (!scan_function(&at, token) || !scan_pattern(&at, " ()")) {
		/* gdb knows the arguments, and so it knows the source too. */
		line->at = at;
		line->role = ROLE_NONE;
		return SHAPE_PASSED;
	}
	token->kind = TOKEN_PERF_NAMED;
	token->end = at;
	return accept_frame(scanner, token, ROLE_FRAME);
}
