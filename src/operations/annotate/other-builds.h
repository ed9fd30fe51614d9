/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The /0xSIZE or build ID of a named frame may show that a module's file is not the build that ran.
 * Frames are only noted at first, so that a text with no bare address opens no file.
 */
#pragma once

#include "base/table.h"
#include "lookup/spot.h"

struct text_boot;

/* Zeroed, it is empty. */
struct other_builds {
	struct table by_module;
	ARRAY(struct module_frames *) modules;
	size_t frame_count;
	struct table warned; /* the modules that a warning has been given for */
};

/* Notes a frame that names its module and gives a size. */
int other_builds_note(struct text_boot *text, const struct query *frame);

/* Sets *why, after one warning, if the frames so far refute the file of a module. */
int other_builds_check(struct text_boot *text, const struct module *module, const char **why);

/* The same for a frame in @line whose answer @spot is "wrong-file". */
int other_builds_warn(struct text_boot *text, size_t line, const struct spot *spot,
		      const char **why);

/* Forgets the frames, as the next boot may have loaded another build. */
void other_builds_forget(struct other_builds *builds);

void other_builds_release(struct other_builds *builds);
