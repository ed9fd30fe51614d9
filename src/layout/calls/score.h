/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Finds the files and bases that frames in no known module belong to. A caller's frame follows a
 * call and a base is page-aligned, so each frame matches the few bases that put a call of the
 * function above just before it. doc/evidence.md gives the rules.
 */
#pragma once

#include "layout/calls/fit.h"

enum outcome {
	GUESS_ACCEPTED,
	GUESS_THIN, /* too few calls agree */
	GUESS_CONTRADICTED, /* too many frames follow no call */
	GUESS_TIED, /* @rival explains the same frames, or takes the same memory at that time */
};

typedef ARRAY(uint32_t) pair_indexes;

/* That one region of a file lay at a base. */
struct guess {
	size_t file; /* the caller's number for it */
	enum kmodmap_region region;
	uint64_t base;
	uint32_t size;
	struct fit fit; /* during @seen */
	struct sample_span seen; /* from the first call that agrees to the last */
	pair_indexes agreeing;
	pair_indexes straying; /* of any time; listed only if the guess may be accepted */
	bool module_is_known; /* for the caller to set: an input shows that it was loaded */

	/* From guesses_decide(). */
	enum outcome outcome;
	const struct guess *rival;
	struct sample_span loaded; /* if accepted: the samples that it holds for */
};

typedef ARRAY(struct guess) guess_array;

/* The frames, arranged for looking up by their offset in a page. */
struct frame_index {
	const pair_array *pairs; /* sorted */
	uint32_t *by_offset; /* indexes of pairs */
	uint32_t starts[SMALLEST_PAGE + 1]; /* of each offset's part of @by_offset */
};

/* @pairs must outlive the index. Their names may change between rounds. */
int frame_index_init(struct frame_index *frames, const pair_array *pairs);
void frame_index_release(struct frame_index *frames);

/* Appends the guesses for the core and init code of one file. Safe on any thread. */
int score_file(const struct frame_index *frames, const struct module_code *code, size_t file,
	       guess_array *guesses, struct error *error);

/* Weighs the guesses of all files against each other. Returns 0 or -ENOMEM. */
int guesses_decide(const pair_array *pairs, guess_array *guesses);

static inline bool guesses_share_memory(const struct guess *a, const struct guess *b)
{
	return a->base - b->base < b->size || b->base - a->base < a->size;
}

void guesses_release(guess_array *guesses);
