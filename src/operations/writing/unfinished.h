/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The files and folders that an operation has made so far, so that a failure or a signal's handler
 * can remove them. A zeroed list is empty. Change the disk and the list under SIGNALS_HELD, so that
 * a handler finds the two in step.
 */
#pragma once

#include "base/macros.h"
#include "base/signals.h"

struct unfinished {
	struct made_path *volatile newest;
};

/* Notes a path that was just made. If memory runs out, returns -ENOMEM and has not noted it. */
int unfinished_add(struct unfinished *unfinished, const char *format, ...) PRINTF_LIKE(2);

/* Removes them all from the disk, the newest first. It is async-signal-safe. */
void unfinished_remove(const struct unfinished *unfinished);

/* Empties the list, and leaves the disk as it is. */
void unfinished_forget(struct unfinished *unfinished);
