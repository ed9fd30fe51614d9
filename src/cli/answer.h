/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The columns that describe an address, which resolve and samples share. */
#pragma once

#include "cli/cell.h"

enum answer_cell {
	ANSWER_ADDRESS,
	ANSWER_STATUS,
	ANSWER_MODULE,
	ANSWER_SECTION,
	ANSWER_SECTION_OFFSET,
	ANSWER_SYMBOL,
	ANSWER_OFFSET,
	ANSWER_SIZE,
	ANSWER_BASIS,
	ANSWER_REASON,
	ANSWER_SOURCE_FILE,
	ANSWER_SOURCE_LINE,
	ANSWER_INLINES,
};

/* Initializes the elements of an array of columns from index @first on. */
/* clang-format off */
#define ANSWER_COLUMNS(first)                                                            \
	[(first) + ANSWER_ADDRESS] = { "address", .type = CELL_HEX },                    \
	[(first) + ANSWER_STATUS] = { "status", .type = CELL_TEXT },                     \
	[(first) + ANSWER_MODULE] = { "module", .type = CELL_TEXT },                     \
	[(first) + ANSWER_SECTION] = { "section", .type = CELL_TEXT },                   \
	[(first) + ANSWER_SECTION_OFFSET] = { "section_offset", .type = CELL_HEX },      \
	[(first) + ANSWER_SYMBOL] = { "symbol", .type = CELL_TEXT },                     \
	[(first) + ANSWER_OFFSET] = { "offset", .type = CELL_HEX },                      \
	[(first) + ANSWER_SIZE] = { "size", .type = CELL_HEX },                          \
	[(first) + ANSWER_BASIS] = { "basis", .type = CELL_TEXT },                       \
	[(first) + ANSWER_REASON] = { "reason", .type = CELL_TEXT },                     \
	[(first) + ANSWER_SOURCE_FILE] = { "source_file", CELL_TEXT, KMODMAP_LINES },    \
	[(first) + ANSWER_SOURCE_LINE] = { "source_line", CELL_DECIMAL, KMODMAP_LINES }, \
	[(first) + ANSWER_INLINES] = { "inlines", CELL_INLINES, KMODMAP_LINES | KMODMAP_INLINES }
/* clang-format on */

void answer_to_cells(const struct kmodmap_answer *answer, union cell *cells);
