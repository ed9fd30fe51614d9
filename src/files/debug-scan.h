/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Searching whole directory trees for a debug file. */
#pragma once

#include "files/debug-candidate.h"

enum debug_match {
	BY_NAME, /* whatever its suffixes */
	BY_IMAGE_NAME, /* vmlinux-* */
	BY_BUILD_ID,
};

/* Tries the files below the host path @directory. Links stay inside @root, unless that is NULL. */
void try_directory(struct debug_query *query, const char *root, const char *directory,
		   enum debug_match match);
