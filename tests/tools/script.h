/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The line-by-line descriptions that the test tools read. Any fault ends the program. */
#pragma once

#include "base/build-id.h"

#define SCRIPT_MAX_WORDS 16

/* @words are those after the keyword. The ones that a line leaves out are NULL. */
struct statement {
	const char *keyword;
	void (*run)(void *state, char **words);
};

/* Runs each line of standard input. @statements ends with a NULL keyword. */
void script_run(const struct statement *statements, void *state);

/* A hex number; 0 for NULL. */
uint64_t script_number(const char *word);

/* An even number of hex digits; unknown for NULL. */
struct build_id script_build_id(const char *word);
