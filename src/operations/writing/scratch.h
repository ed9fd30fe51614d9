/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Hidden files and folders for work that is not finished. Each is locked for as long as its process
 * lives, so a later run can tell what a killed one left behind.
 */
#pragma once

#include <stdbool.h>

#define SCRATCH_PREFIX ".kmodmap-unfinished-"

/*
 * Locks one that was just made, until the last copy of @fd is closed. False if another run's
 * scratch_sweep() came first; make a new one then.
 */
bool scratch_lock(int fd);

/* Removes those of this user in a folder that no process has locked, as far as it can. */
void scratch_sweep(const char *folder);
