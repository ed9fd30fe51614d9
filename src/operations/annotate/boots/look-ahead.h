/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps a text's boot in step with its lines, and gives it what later lines show. */
#pragma once

#include "operations/annotate/boots/other-builds.h"

/* Where a text comes from. */
struct text_input {
	const char *name; /* for messages */
	const struct line_reader *reader;
	int fd;
	off_t start; /* where the text begins in a file that can be read twice; else -1 */
};

/* How far a boot has been given the facts of its segment. */
struct segment_boot {
	struct text_boot text;
	size_t index;
	size_t first_clue; /* those before it are older than the inputs */
	size_t next_clue;
	bool has_offset;
	bool is_contradictory; /* the text is, so a base holds only from its line to the next one */
	size_t differing_line; /* that showed another boot than the inputs', or 0 */
	size_t frames_inferred; /* how many there were when modules were last inferred */
	size_t lists_inferred;
};

/* Zeroed but for @input and the first two fields of now.text, it is at the start. */
struct look_ahead {
	struct text_input input;
	const struct line *line; /* the present one */
	struct prescan prescan;
	struct segment_boot now;
	struct other_builds builds;
	uint64_t generation; /* of the inputs */
	size_t chosen; /* the one segment that the inputs describe, plus 1; 0 while that is open */
	bool has_used_inputs; /* for a name, so that no later boot may */
	struct lookup refuted; /* the last answer, if it was */
};

void look_ahead_release(struct look_ahead *ahead);

int look_ahead_start_line(struct look_ahead *ahead, const struct line *line, struct error *error);

/* Takes in all that holds for a token, and what it shows. perf's text is read only once. */
int look_ahead_at_token(struct look_ahead *ahead, const struct token *token);

/* Like resolve_query(), but with the doubts that the text casts. */
int look_ahead_resolve(struct look_ahead *ahead, const struct query *query, unsigned int flags,
		       const struct lookup **ret);
int look_ahead_resolve_address(struct look_ahead *ahead, uint64_t address, unsigned int flags,
			       const struct lookup **ret);

/* The present report's "Modules linked in", if that rules out the module of @lookup. Or NULL. */
const struct linked_list *look_ahead_list_against(const struct look_ahead *ahead,
						  const struct lookup *lookup);

/* For a frame that has no name. Returns 1 if --infer has run, so that it may have one now. */
int look_ahead_infer(struct look_ahead *ahead);

/* Unless the inputs' addresses are in use or of no interest, says why not and returns true. */
bool look_ahead_tell_other_boot(const struct look_ahead *ahead);
