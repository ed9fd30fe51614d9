/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reading /proc/modules and /proc/kallsyms, for the sources that have them. */
#pragma once

#include "source/inputs.h"

/* Adds the list at @fd to source->info. */
int source_read_list(struct source *source, int fd, const char *path, struct error *error);

/*
 * Whether a regular file no longer has the list of source->info. This goes by content, as use
 * counts change all the time and procfs keeps no times.
 */
bool source_list_differs(const struct source *source, const char *path);

/* Reads a file that the user did not name into an empty table. A bad one costs a warning. */
int kallsyms_read_found(const char *path, const struct log *log, struct kallsyms *table);

/* The same for a file inside @root, if it exists. */
int kallsyms_read_inside(const char *root, const char *path, const struct log *log,
			 struct kallsyms *table);
