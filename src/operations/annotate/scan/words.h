/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The small pieces that all shapes of text are made of. Scanners advance only on success. */
#pragma once

#include "formats/text/frame-syntax.h"
#include "formats/text/pasted.h"

/* No scan looks further ahead than this, which keeps the time for a line linear in its length. */
#define LONGEST_WORD 8192

#define DIGITS "0123456789"

static inline const char *skip_name(const char *text)
{
	while (is_name_char(*text))
		text++;
	return text;
}

static inline bool is_line_end(const char *text)
{
	return !*skip_blanks(text);
}

/* Passes blanks, and the "(" or "?" that may stand between an address and its name. */
static inline const char *skip_to_name(const char *text)
{
	text = skip_blanks(text);
	return *text == '(' || *text == '?' ? skip_blanks(text + 1) : text;
}

/* To the next blank, or by LONGEST_WORD. */
const char *skip_word(const char *text);

/* Copies the text from @start to @end and adds a NUL. False if that would not fit in @size. */
bool copy_word(char *copy, size_t size, const char *start, const char *end);

/* A whole word: 8 or 16 hex digits, or 0x and at least 8. */
bool scan_address(const char **text, uint64_t *address);

/* An address between two literals. */
bool scan_enclosed(const char **text, const char *open, const char *close, uint64_t *address);

/* " at FILE:LINE", and any " in FUNCTION, inlined at ..." after it. */
bool scan_source(const char **text);

/* A demangled Rust name, up to the "+OFFSET" that must follow it. */
bool scan_demangled(const char **text);

/* Whether @rest, which follows a frame with no "[MODULE]", shows that the frame is not whole. */
bool shows_cut(const char *rest);
