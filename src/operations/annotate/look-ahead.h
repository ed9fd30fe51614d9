/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives a text's boot what the text's prescan knows, as the lines come by. */
#pragma once

#include "operations/annotate/prescan.h"
#include "operations/annotate/text-boot.h"

#define BARE_FRAMES_KEPT 16

/* Where a text comes from. */
struct text_input {
	const char *name; /* for messages */
	const struct line_reader *reader;
	int fd;
	off_t start; /* where the text begins in a file that can be read twice; else -1 */
};

/* What has been done for one segment of the prescan. */
struct segment_progress {
	size_t index;
	bool has_release;
	bool has_offset;
	size_t frames_inferred; /* how many there were when modules were last inferred */
	size_t lists_inferred;
	size_t boot_inferred; /* the text's count of boots at that time */
	uint64_t bare_frames[BARE_FRAMES_KEPT]; /* the last ones that got no name */
	size_t bare_count;
};

struct look_ahead {
	struct text_input input;
	const struct line *line; /* the present one */
	struct prescan prescan;
	struct segment_progress done;
};

/* Takes in all that holds for the present line. Texts that never need this are read only once. */
int look_ahead_update(struct look_ahead *ahead, struct text_boot *text);

/* For a frame that has no name. Returns 1 if --infer has run, so that it may have one now. */
int look_ahead_at_bare_frame(struct look_ahead *ahead, struct text_boot *text, uint64_t address);

/* After a "Kernel Offset" line: warns if it came too late for frames that it would have named. */
int look_ahead_after_offset(struct look_ahead *ahead, struct text_boot *text);
