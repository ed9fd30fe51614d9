/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What terminals, editors and mail do to a list on its way here. */
#pragma once

#include "base/log.h"
#include "input/lines.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* The kernel pads an address to the width of a pointer. Scripts may drop some of the zeros. */
#define DIGITS_32BIT 8
#define DIGITS_64BIT 16

/*
 * Strips a byte order mark, indentation, mail quoting and trailing blanks, and turns no-break
 * spaces into plain ones. A NUL becomes a question mark, so that it cannot hide what follows.
 */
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
