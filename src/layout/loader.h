/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The inside of struct loader. */
#pragma once

#include "layout/facts.h"

/* A set of doubts holds traits, and these. */
enum doubt {
	DOUBT_UNKNOWN_MACHINE = TRAIT_COUNT,
	DOUBT_UNCHECKED_RULES,
	DOUBT_DEBUG_FILE,
	DOUBT_TOO_MANY_CASES,
	DOUBT_CONTRADICTED,
	DOUBT_CONTRADICTED_ELSEWHERE,
	DOUBT_COUNT,
};

_Static_assert(DOUBT_COUNT <= 32, "a set of doubts is a uint32_t");

/* What observed addresses showed of one trait. */
struct lesson {
	uint32_t possible; /* a set of choices; empty if nothing was learnt */
	unsigned int usual;
	bool overrules; /* the other evidence, which it would otherwise only narrow */
};

struct loader {
	struct evidence evidence;
	uint32_t stated[TRAIT_COUNT]; /* the set of the user's one choice, or empty */
	struct lesson lessons[TRAIT_COUNT];
	const struct arch *taught_by; /* lessons hold only for files of this architecture */
	bool contradicted;
};

/* Gathers the traits for one file, and applies what was learnt and stated. */
void loader_facts(const struct loader *loader, const struct layout_request *request,
		  struct facts *facts);
