/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * What a log says further down. An oops gives its release after its first frame, a panic gives the
 * kernel's offset after its last, any frame may show another boot or build, and --infer needs a
 * whole trace before it can name any of it.
 */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "lookup/infer.h"
#include "operations/annotate/boots/linked-in.h"
#include "operations/annotate/scan/scanner.h"

/* A token that may show where something is loaded, or which build it is. */
struct clue {
	size_t line; /* the first of its boot that has it */
	const struct token *token; /* its pointers are stale */
};

typedef ARRAY(struct clue) clue_array;

/* The lines of one boot. */
struct segment {
	size_t first_line;
	const char *release; /* or NULL */
	size_t release_line;
	struct kernel_offset offset;
	size_t offset_line; /* 0 if there is none */
	clue_array clues;
	ARRAY(struct trace_frame) frames;
};

/* Zeroed, it is empty. */
struct prescan {
	bool takes_frames; /* for the caller to set */
	size_t lines; /* the number of the last one taken in */
	ARRAY(struct segment) segments;
	struct linked_lists linked_in;

	struct scanner scanner;
	uint64_t seconds; /* of the last line that had a time */
	size_t headline; /* the first since the last release was shown, or 0 */
	char dump[32]; /* the title of the pstore dump that the lines are from, or "" */
	uint64_t parts; /* of that dump, a bit for each that has begun */
	size_t part_line; /* where the last one began */
	size_t frame_count;
	struct table tokens; /* of all clues, as many boots have the same */
	struct buffer key;
	struct buffer copy;
	struct arena arena;
};

/*
 * Takes in a regular file from @start on, and leaves its position as it was. What cannot be read is
 * left out, as the reader that follows will report it.
 */
int prescan_add_file(struct prescan *prescan, int fd, off_t start);

/* Takes in @line, and the whole lines that @reader has read beyond it. This never waits. */
int prescan_add_arrived(struct prescan *prescan, const struct line *line,
			const struct line_reader *reader);

/* The index of the segment that holds a line which has been taken in. It is not below @from. */
size_t prescan_find(const struct prescan *prescan, size_t line_number, size_t from);

/* The last line of a segment; SIZE_MAX for the last segment. */
size_t prescan_last_line(const struct prescan *prescan, size_t index);

void prescan_release(struct prescan *prescan);
