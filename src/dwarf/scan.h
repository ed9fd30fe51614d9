/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Searching whole directory trees for a debug file. */
#pragma once

#include "dwarf/candidate.h"

enum scan_for {
	SCAN_FOR_NAME, /* the object's own, whatever the suffixes */
	SCAN_FOR_BUILD_ID,
};

/* Links in the tree under the host path @directory stay inside @root, unless that is NULL. */
void hunt_scan(struct hunt *hunt, const char *root, const char *directory, enum scan_for goal);

/* The rest of a host path that lies inside @root, from its slash on; otherwise NULL. */
const char *path_inside(const char *root, const char *path);
