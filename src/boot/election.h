/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One run of the vote in layout/calls over all candidate files, and the stays that come of it. */
#pragma once

#include "boot/boot.h"
#include "layout/calls/score.h"

struct nominee {
	const char *path;
	bool is_due; /* to be read in the next round */
	guess_array guesses;

	/* Once it has been read. */
	enum {
		NOMINEE_UNREAD,
		NOMINEE_TRIED,
		NOMINEE_OF_OTHER_KERNEL,
		NOMINEE_DAMAGED,
	} state;
	char *name;
	char *damage;
	char *depends; /* as in .modinfo, or NULL */
	struct build_id build_id;
	uint32_t checksum;
	int err;
};

struct election {
	struct boot *boot;
	const struct loader *loader;
	pair_array *pairs; /* sorted; those whose frames no input places */
	const string_array *linked_in; /* or NULL */
	ARRAY(struct nominee) nominees;
	struct frame_index ballot;
	guess_array guesses; /* of all nominees, settled. They borrow from the nominees' own */
};

/* election.c: runs it, adds the stays to the boot, and tells the user. */
int election_hold(struct boot *boot, pair_array *pairs, const string_array *linked_in);

/* election-stays.c */

/* The layout of a candidate that has no base yet. @stub_counts may be NULL. */
int election_lay_out(const struct election *election, const struct object *object,
		     const void *stub_counts, struct layout *layout, struct error *error);

/* The placed module of an accepted guess; NULL, after a warning, if its file has changed. */
int election_place(const struct election *election, const struct guess *guess, struct module **ret);

int election_add_stays(const struct election *election);
