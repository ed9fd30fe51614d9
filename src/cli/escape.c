// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/escape.h"

#define CHUNK 16

/* Returns the length of the UTF-8 character at @bytes, or 0 if it is not valid. */
static size_t decode(const unsigned char *bytes, uint32_t *ret)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };

	*ret = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;

	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t code = bytes[0] & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if (begins_character((char)bytes[i]))
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;

	*ret = code;
	return length;
}

/* C0 and C1, Unicode's line breaks and changes of direction, and the two that XML forbids. */
static bool is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static const char *respelling(char character, enum syntax syntax)
{
	static const struct {
		enum syntax syntax;
		char character;
		const char *spelling;
	} respellings[] = {
		{ SYNTAX_TSV, '\\', "\\\\" }, { SYNTAX_JSON, '\\', "\\\\" },
		{ SYNTAX_JSON, '"', "\\\"" }, { SYNTAX_XML, '"', "&quot;" },
		{ SYNTAX_XML, '&', "&amp;" }, { SYNTAX_XML, '<', "&lt;" },
		{ SYNTAX_XML, '>', "&gt;" },  { SYNTAX_FOLDED, ';', "\\x3b" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(respellings); i++) {
		if (respellings[i].syntax == syntax && respellings[i].character == character)
			return respellings[i].spelling;
	}
	return NULL;
}

/* Writes the character at @bytes, and returns how many of them it took. */
static size_t escape_character(struct buffer *text, const unsigned char *bytes, enum syntax syntax)
{
	const char *spelling = respelling((char)bytes[0], syntax);
	uint32_t code;
	size_t length = decode(bytes, &code);

	if (spelling) {
		append(text, spelling);
	} else if (!length) {
		buffer_printf(text, syntax == SYNTAX_JSON ? "\\\\x%02x" : "\\x%02x", bytes[0]);
	} else if (!is_control(code)) {
		append_bytes(text, bytes, length);
	} else if (syntax == SYNTAX_JSON) {
		buffer_printf(text, "\\u%04x", code);
	} else {
		for (size_t i = 0; i < length; i++)
			buffer_printf(text, "\\x%02x", bytes[i]);
	}
	return length ?: 1;
}

/* Whether no syntax treats any of these bytes specially. It reads whole chunks. */
static bool is_harmless(const char *bytes, size_t length)
{
	uint8_t chunk __attribute__((vector_size(CHUNK)));
	int8_t special __attribute__((vector_size(CHUNK))) = {};
	uint64_t halves[2];

	for (size_t at = 0; at < length; at += CHUNK) {
		memcpy(&chunk, bytes + at, CHUNK);
		special |= (chunk < ' ') | (chunk > '~') | (chunk == '"') | (chunk == '&') |
			   (chunk == ';') | (chunk == '<') | (chunk == '>') | (chunk == '\\');
	}
	memcpy(halves, &special, CHUNK);
	return !(halves[0] | halves[1]);
}

/* Nearly every name is harmless, so it is copied first and checked there. */
void escape(struct buffer *text, const char *string, enum syntax syntax)
{
	size_t length = strlen(string);
	char *copy = append_room(text, length + CHUNK);

	memset(mempcpy(copy, string, length), ' ', CHUNK);
	text->length -= CHUNK;
	if (is_harmless(copy, length))
		return;

	text->length -= length;
	while (*string)
		string += escape_character(text, (const unsigned char *)string, syntax);
}
