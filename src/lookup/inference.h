/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tries all candidate files against some frames, and makes loads of the guesses that stand. */
#pragma once

#include "boot/boot.h"
#include "layout/calls/score.h"

struct candidate_file {
	const char *path;
	bool is_due; /* to be read in the next round */
	guess_array guesses;

	/* Once it has been read. */
	enum {
		CANDIDATE_UNREAD,
		CANDIDATE_TRIED,
		CANDIDATE_OF_OTHER_KERNEL,
		CANDIDATE_DAMAGED,
	} state;
	char *name;
	char *damage;
	char *depends; /* as in .modinfo, or NULL */
	struct build_id build_id;
	uint32_t checksum;
	int err;
};

struct inference {
	const struct boot *boot;
	const struct loader *loader;
	pair_array *pairs; /* sorted; those whose frames no input places */
	const string_array *linked_in; /* or NULL */
	ARRAY(struct candidate_file) files;
	struct frame_index frames;
	guess_array guesses; /* of all files, settled. They borrow from the files' own */
};

/* Appends loads for boot_add(), and tells the user what was found. */
int inference_run(const struct boot *boot, pair_array *pairs, const string_array *linked_in,
		  load_array *found);

/* ---- inference-results.c ---- */

/* The load of an accepted guess. */
int inference_make_load(const struct inference *inference, const struct guess *guess,
			struct load *ret);

int inference_list_results(const struct inference *inference, load_array *found);
