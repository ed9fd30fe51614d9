// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/json-pieces.h"

#include "operations/annotate/scan/words.h"

static size_t number_length(const char *text)
{
	return is_digit(text[*text == '-']) ? strspn(text, "0123456789+-.eE") : 0;
}

static size_t escape_length(const char *text)
{
	return strnlen(text, text[1] == 'u' ? strlen("\\u0000") : strlen("\\n"));
}

static bool scan_string(const char **text)
{
	const char *at = *text + 1;

	if (**text != '"')
		return false;
	while (*(at += strcspn(at, "\"\\")) == '\\')
		at += escape_length(at);
	if (!*at)
		return false;
	*text = at + 1;
	return true;
}

/* The last three are not JSON, but Python writes and reads them. */
static bool scan_keyword(const char **text)
{
	static const char *const keywords[] = { "true", "false",    "null",
						"NaN",	"Infinity", "-Infinity" };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (scan_literal(text, keywords[i]))
			return true;
	return false;
}

/* A number outside all brackets shows other text, such as "[  812.345678] 42". */
static bool is_json(const char *text, size_t *depth)
{
	bool is_member = *skip_blanks(text) == '"';

	while (*(text += strspn(text, " \t\r,:"))) {
		if (*text == '{' || *text == '[') {
			++*depth;
			text++;
		} else if (*text == '}' || *text == ']') {
			*depth -= *depth > 0;
			text++;
		} else if (number_length(text) && (*depth || is_member)) {
			text += number_length(text);
		} else if (!scan_string(&text) && !scan_keyword(&text)) {
			return false;
		}
	}
	return true;
}

char *json_find(struct json_state *state, char *line)
{
	const char *first = line;

	state->in_string = false;
	scan_literal(&first, BYTE_ORDER_MARK);
	if (is_line_end(first))
		return NULL;
	if (is_json(first, &state->depth))
		return line;

	/* A logger's prefix may come first. */
	char *object = strstr(line, "{\"");

	state->depth = 0;
	if (object && is_json(object, &state->depth))
		return object;
	state->depth = 0;
	return NULL;
}

/* Some writers escape every slash, also the one in a frame. Any other escape ends a message. */
static size_t message_length(const char *text)
{
	const char *at = text;

	do
		at += strcspn(at, "\"\\");
	while (scan_literal(&at, "\\/"));
	return (size_t)(at - text);
}

bool json_next_piece(struct json_state *state, char **text, struct json_piece *piece)
{
	for (char *at = *text; *at;) {
		size_t length = state->in_string ? message_length(at) : number_length(at);

		if (length) {
			*piece = (struct json_piece){ at, at + length, !state->in_string };
			*text = piece->end;
			return true;
		}
		state->in_string ^= *at == '"';
		at += *at == '\\' ? escape_length(at) : 1;
	}
	return false;
}
