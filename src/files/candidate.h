/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A file that may be a wanted module's, and the test of whether it is. */
#pragma once

#include "files/finder.h"

struct candidate {
	const char *path; /* on this machine */
	int fault; /* the errno code if the path leads nowhere, and must not be opened */
	size_t rank; /* among the files from one place, a lower one is preferred */
	bool any_release; /* the user named it, or it is in the release's tree, whatever its
			     vermagic */
};

/* Later ones come nearer to the wanted file. */
enum verdict {
	VERDICT_NONE,
	VERDICT_MISSING,
	VERDICT_UNUSABLE,
	VERDICT_OTHER_BUILD,
	VERDICT_DEBUG_ONLY, /* it will do if the module itself is not found */
	VERDICT_PLAUSIBLE,
	VERDICT_CONFIRMED, /* by its build ID */
};

struct judgement {
	enum verdict verdict;
	struct stored_file *file; /* from VERDICT_DEBUG_ONLY on */
	struct error cause; /* otherwise: the file and what is wrong with it */
};

/* Opens and judges a file. Safe on any thread. Returns 0 or -ENOMEM. */
int candidate_try(const struct candidate *candidate, const struct wanted_module *wanted,
		  const struct finder_places *places, struct judgement *judgement);
