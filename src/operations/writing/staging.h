/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A folder that is filled out of sight, and gets its name only when it is complete. */
#pragma once

#include "operations/writing/folder.h"

struct staging {
	struct buffer target; /* with no slash at its end */
	struct buffer scratch;
	bool target_exists;
};

/* Fills a zeroed @staging. Fails unless @target is new or an empty folder. */
int staging_begin(struct staging *staging, const char *target, struct folder *folder,
		  struct error *error);
int staging_commit(struct staging *staging, struct folder *folder, struct error *error);
void staging_release(struct staging *staging);
