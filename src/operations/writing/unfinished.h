/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The files and folders that an operation has made so far, so that a failure or a signal's handler
 * can remove them. A zeroed list is empty.
 */
#pragma once

#include <signal.h>

#include "base/macros.h"

struct unfinished {
	struct made_path *volatile newest;
};

/*
 * Holds back all signals until its variable leaves its scope. Whatever changes the disk and the
 * list is done under one, so that a handler finds the two in step.
 */
#define SIGNALS_HELD \
	__attribute__((cleanup(signals_resume), unused)) sigset_t held_ = signals_hold()
sigset_t signals_hold(void);
void signals_resume(const sigset_t *before);

/* Notes a path that was just made. If memory runs out, returns -ENOMEM and has not noted it. */
int unfinished_add(struct unfinished *unfinished, const char *format, ...) PRINTF_LIKE(2);

/* Removes them all from the disk, the newest first. It is async-signal-safe. */
void unfinished_remove(const struct unfinished *unfinished);

/* Empties the list, and leaves the disk as it is. */
void unfinished_forget(struct unfinished *unfinished);
