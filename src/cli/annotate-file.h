/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What annotate and log share. */
#pragma once

#include "cli/command.h"

#define ANNOTATE_OPTIONS (BIT(OPTION_REPLACE) | BIT(OPTION_ALL) | SOURCE_OPTIONS)

/* Copies a text to standard output with its addresses named. Returns the exit status. */
int annotate_file(struct job *job, int fd, const char *name);
