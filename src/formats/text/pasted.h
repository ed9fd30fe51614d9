/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What terminals, editors and mail do to a list on its way here. */
#pragma once

#include "base/log.h"
#include "base/text.h"
#include "formats/text/lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define ESCAPE '\x1b'

#define LSMOD_ADVICE                                                                          \
	"this is lsmod's output, which holds no addresses; save /proc/modules instead, with " \
	"\"sudo cat /proc/modules\""

/* The kernel pads an address to the width of a pointer. Scripts may drop some of the zeros. */
#define DIGITS_32BIT 8
#define DIGITS_64BIT 16

/* Of a terminal's code for a colour or a mode, such as "\e[0;33m"; 0 for other text. */
size_t terminal_code_length(const char *text);

/* One level of mail quoting: ">" or "JD>". */
bool scan_quoting(const char **text);

/* Passes all that looks blank: also no-break spaces, and a terminal's codes. */
static inline const char *skip_blanks(const char *text)
{
	for (;;) {
		if (is_blank(*text))
			text++;
		else if (text[0] == NO_BREAK_SPACE[0] && text[1] == NO_BREAK_SPACE[1])
			text += strlen(NO_BREAK_SPACE);
		else if (*text == ESCAPE && terminal_code_length(text))
			text += terminal_code_length(text);
		else
			return text;
	}
}

static inline bool scan_blanks(const char **text)
{
	const char *start = *text;

	*text = skip_blanks(start);
	return *text != start;
}

bool is_lsmod_heading(const char *text);

/*
 * Turns no-break spaces into plain ones. A NUL becomes a question mark, so that it cannot hide what
 * follows.
 */
void replace_odd_bytes(struct line *line);
bool has_odd_bytes(const char *text, size_t length);

/* Strips a byte order mark, indentation, mail quoting and trailing blanks. */
void line_strip(struct line *line);

/* The lines of a list that made no sense. One warning tells of them all. */
struct damage {
	size_t count;
	size_t first_line;
};

void damage_note(struct damage *damage, size_t line_number);

/* @expected completes "not ...". Silent if there is no damage. */
void damage_report(const struct damage *damage, const char *name, const char *expected,
		   const struct log *log);
