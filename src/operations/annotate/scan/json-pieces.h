/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Finds the strings and numbers in the lines of JSON, so that names can be put into them. It parses
 * no document: annotate is a filter, and must leave every other byte as it is.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is at the start of a text. */
struct json_state {
	size_t depth; /* of the brackets that earlier lines left open */
	bool in_string;
};

/* A number, or the part of a string between two escapes. */
struct json_piece {
	char *start;
	char *end;
	bool is_number;
};

/* Where JSON begins that runs to the end of @line, or NULL. Call it for each line in turn. */
char *json_find(struct json_state *state, char *line);

/* The next piece at or after *text, in what json_find() returned. False at the end of the line. */
bool json_next_piece(struct json_state *state, char **text, struct json_piece *piece);
