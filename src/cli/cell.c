// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/cell.h"

static void write_missing(struct text *text, enum syntax syntax)
{
	if (syntax == SYNTAX_JSON)
		text_add(text, "null");
	else
		text_add_char(text, '-');
}

static void write_quote(struct text *text, enum syntax syntax)
{
	if (syntax == SYNTAX_JSON)
		text_add_char(text, '"');
}

static void write_string(struct text *text, const char *string, enum syntax syntax)
{
	if (!string) {
		write_missing(text, syntax);
		return;
	}
	write_quote(text, syntax);
	escape(text, string, syntax);
	write_quote(text, syntax);
}

static void write_number(struct text *text, enum cell_type type, uint64_t number,
			 enum syntax syntax)
{
	if (number == KMODMAP_UNKNOWN) {
		write_missing(text, syntax);
	} else if (type == CELL_HEX) {
		/* A string in JSON, whose readers keep only 53 bits of a number. */
		write_quote(text, syntax);
		text_add_hex(text, number);
		write_quote(text, syntax);
	} else if (type == CELL_SHARE) {
		text_add_decimal(text, number, 2);
		if (syntax == SYNTAX_TERMINAL)
			text_add_char(text, '%');
	} else {
		text_add_decimal(text, number, type == CELL_TIME ? 9 : 0);
	}
}

static void write_inlines(struct text *text, const struct kmodmap_source *level, enum syntax syntax)
{
	static const struct punctuation {
		const char *begin, *before_file, *before_line, *between, *end;
	} plain = { "", " at ", ":", " <- ", "" },
	  json = { "[{\"function\":", ",\"file\":", ",\"line\":", "},{\"function\":", "}]" };
	const struct punctuation *marks = syntax == SYNTAX_JSON ? &json : &plain;

	if (!level) {
		write_missing(text, syntax);
		return;
	}

	text_add(text, marks->begin);
	for (; level; level = level->caller) {
		write_string(text, level->function, syntax);
		text_add(text, marks->before_file);
		write_string(text, level->file, syntax);
		text_add(text, marks->before_line);
		write_number(text, CELL_DECIMAL, level->line ?: KMODMAP_UNKNOWN, syntax);
		text_add(text, level->caller ? marks->between : marks->end);
	}
}

void cell_write(struct text *text, enum cell_type type, union cell cell, enum syntax syntax)
{
	if (type == CELL_TEXT)
		write_string(text, cell.text, syntax);
	else if (type == CELL_INLINES)
		write_inlines(text, cell.inlines, syntax);
	else
		write_number(text, type, cell.number, syntax);
}
