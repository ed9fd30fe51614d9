/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The inside of struct loader. */
#pragma once

#include "layout/facts.h"

/* A set of doubts holds traits, and these. */
enum doubt {
	DOUBT_UNKNOWN_MACHINE = TRAIT_COUNT,
	DOUBT_TOO_OLD,
	DOUBT_UNCHECKED_RULES,
	DOUBT_DEBUG_FILE,
	DOUBT_TOO_MANY_CASES,
	DOUBT_CONTRADICTED,
	DOUBT_CONTRADICTED_ELSEWHERE,
	DOUBT_COUNT,
};

_Static_assert(DOUBT_COUNT <= 32, "a set of doubts is a uint32_t");

/* What the modules of a boot together show of one trait. Zeroed, it says nothing. */
struct constraint {
	uint32_t excluded; /* a set of choices, as are the next two */
	uint32_t accepted; /* against the other evidence, because observed addresses need them */
	uint32_t preferred; /* over the usual choice */
	const char *source; /* of the latest exclusion */
};

struct loader {
	struct evidence evidence;
	uint32_t stated[TRAIT_COUNT]; /* the set of the user's one choice, or empty */
	struct constraint constraints[TRAIT_COUNT];
	const struct arch *constrained_arch; /* they hold only for files of this architecture */
	bool contradicted;
};

/* Gathers the traits for one file, and applies what was learnt and stated. */
void loader_facts(const struct loader *loader, const struct layout_request *request,
		  struct facts *facts);
