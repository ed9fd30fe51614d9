/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A frame's name, size or build ID, the bytes of "Code:" and the line of a WARNING can each show
 * that a file is not the build that ran. None of them can show that it is.
 */
#pragma once

#include "operations/annotate/boots/prescan.h"
#include "operations/annotate/boots/text-boot.h"

/* For one boot of a text. Zeroed, nothing has been checked. */
struct other_builds {
	size_t checked[2]; /* how many clues: for the modules, and for the image, which is large */
	struct table reasons; /* by module */
	const char
		*why_all_modules; /* a frame's address shows that the inputs are of another boot */
};

/* Sets *why if any of the clues refutes the file or kallsyms that @lookup is from, or else NULL. */
int other_builds_check(struct other_builds *builds, const struct text_boot *text,
		       const char *text_name, const clue_array *clues, const struct lookup *lookup,
		       const char **why);

/* Starts again, and passes over the first @skipped clues. */
void other_builds_reset(struct other_builds *builds, size_t skipped);
