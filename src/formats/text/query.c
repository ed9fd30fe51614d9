// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text/query.h"

#include "formats/text/frame-syntax.h"
#include "formats/text/pasted.h"

static bool is_word_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* A caller of the library may leave a line's ending on. */
static const char *skip_spaces(const char *text)
{
	while (*(text = skip_blanks(text)) == '\r' || *text == '\n')
		text++;
	return text;
}

static bool scan_char(const char **text, char c)
{
	bool matches = **text == c;

	*text += matches;
	return matches;
}

static bool scan_prefixed_hex(const char **text, uint64_t *value)
{
	return has_hex_prefix(*text) && scan_hex(text, value);
}

/* Leaves the long strings unfilled, as this runs for every query. */
static void reset(struct query *query)
{
	query->value = 0;
	query->size = 0;
	query->is_bare_word = false;
	query->build_id = (struct build_id){};
	query->module.text[0] = '\0';
	query->symbol[0] = '\0';
}

/* " [MODULE]" or " [MODULE ID]" */
static bool scan_module_tag(const char **text, struct query *query)
{
	const char *at = skip_spaces(*text);
	struct module_name module;

	if (!scan_char(&at, '[') || !scan_module_name(&at, &module))
		return false;
	at = skip_spaces(at);

	struct build_id id = build_id_scan(&at);

	if (!scan_char(&at, ']'))
		return false;

	/* bcc's tag for the kernel, which older versions also give to the functions of modules. */
	if (!streq(module.text, "kernel"))
		query->module = module;
	query->build_id = id;
	*text = at;
	return true;
}

/* "NAME", or ":MODULE:NAME" as early x86-64 kernels print it. A section's may hold hyphens. */
static bool scan_name(const char **text, struct query *query)
{
	const char *start = *text;
	size_t length = 0;

	reset(query);
	if (scan_char(&start, ':') &&
	    !(scan_module_name(&start, &query->module) && scan_char(&start, ':')))
		return false;

	while (is_name_char(start[length]) || (start[length] == '-' && *start == '.'))
		if (++length == SYMBOL_NAME_SIZE)
			return false;
	if (!length || is_digit(*start))
		return false;

	memcpy(query->symbol, start, length);
	query->symbol[length] = '\0';
	query->kind = QUERY_SYMBOL;
	*text = start + length;
	return true;
}

static void scan_size(const char **text, struct query *query)
{
	const char *at = *text;

	scan_char(&at, '\\'); /* in JSON */
	if (scan_char(&at, '/') && scan_prefixed_hex(&at, &query->size))
		*text = at;
}

bool query_scan_symbol(const char **text, struct query *query)
{
	const char *at = *text;

	if (!scan_name(&at, query) || !scan_char(&at, '+') ||
	    !scan_prefixed_hex(&at, &query->value))
		return false;
	scan_size(&at, query);
	if (is_word_char(*at))
		return false;
	scan_module_tag(&at, query);
	*text = at;
	return true;
}

/* Only an unwinder's remark, such as "(P)" or "(unreliable)", and a comment may follow a query. */
static bool is_end(const char *text)
{
	const char *at = skip_spaces(text);

	if (scan_char(&at, '(')) {
		if (!scan_literal(&at, "unreliable"))
			at += strspn(at, FRAME_LETTERS);
		if (!scan_char(&at, ')'))
			return false;
		at = skip_spaces(at);
	}
	/* With no blank before it, the sign may be a prompt's: "cafe# ls". */
	return !*at || (at != text && (*at == '#' || starts_with(at, "//")));
}

static bool parse_symbol(const char *text, struct query *query)
{
	if (!scan_name(&text, query))
		return false;
	if (!scan_char(&text, '+')) {
		query->is_bare_word = !scan_module_tag(&text, query);
		/* A prompt's "$" and an ellipsis are made of the characters of names. */
		return is_end(text) && query->symbol[strspn(query->symbol, ".$@")];
	}
	if (!scan_offset(&text, &query->value))
		return false;
	scan_size(&text, query);
	scan_module_tag(&text, query);
	return is_end(text);
}

static bool parse_module_offset(const char *text, struct query *query)
{
	reset(query);
	query->kind = QUERY_MODULE_OFFSET;
	return scan_module_tag(&text, query) && query->module.text[0] && scan_char(&text, '+') &&
	       scan_offset(&text, &query->value) && is_end(text);
}

/* A hashed base says nothing. */
static bool parse_placement(const char *text, struct query *query)
{
	struct module_name module;
	struct listed_module place;

	text = skip_spaces(text);
	if (!scan_module_place(&text, &module, &place) || !is_end(text))
		return false;

	if (place.base % SMALLEST_PAGE == 0 && query->value >= place.base &&
	    query->value - place.base < place.size) {
		query->kind = QUERY_MODULE_OFFSET;
		query->module = module;
		query->value -= place.base;
	}
	return true;
}

static bool parse_address(const char *text, struct query *query)
{
	const char *at = text;

	reset(query);
	query->kind = QUERY_ADDRESS;
	if (!scan_hex(&at, &query->value))
		return scan_literal(&at, "[<") && scan_hex(&at, &query->value) &&
		       scan_literal(&at, ">]") && is_end(at);
	if (!*at || is_end(at) || parse_placement(at, query))
		return true;

	/* bcc's "ADDRESS [unknown]" */
	const char *tag = skip_spaces(at);

	return at - text >= SHORTEST_ADDRESS && scan_literal(&tag, "[unknown]") && is_end(tag);
}

/* What a stack trace puts before a symbol: ftrace's "=>", "[<ADDRESS>]", and "?" for a guess. */
static const char *skip_frame_marks(const char *text)
{
	const char *at = text;
	uint64_t address;

	if (scan_literal(&at, "=>") ||
	    (scan_literal(&at, "[<") && scan_hex(&at, &address) && scan_literal(&at, ">]")))
		text = skip_spaces(at);
	return scan_char(&text, '?') ? skip_spaces(text) : text;
}

bool query_parse(const char *text, struct query *query)
{
	text = skip_spaces(text);
	if (parse_address(text, query))
		return true;

	text = skip_frame_marks(text);
	return parse_address(text, query) || parse_symbol(text, query) ||
	       parse_module_offset(text, query);
}
