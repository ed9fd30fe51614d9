/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of loads: what is where, and when. Functions that return int give 0 or -ENOMEM. */
#pragma once

#include "base/sorted-set.h"
#include "source/load.h"

typedef ARRAY(const struct load *) load_list;

/* A zeroed one is empty. */
struct loads {
	load_list modules; /* those that were in the kernel at some time, in input order */
	load_list generated;
	load_list inferred;
	bool has_bpf; /* the recording announces BPF programs, and so knows them best */
	bool has_later_modules; /* some were recorded after the first sample */

	/* For loads.c alone. */
	struct table by_name;
	struct sorted_set by_start[LOAD_KINDS];
	uint64_t longest[LOAD_KINDS];
	struct sorted_set changes;
	struct arena arena;
};

void loads_release(struct loads *loads);

/* Adds a copy that holds from load->when.from on. It ends the module of that name. */
int loads_insert(struct loads *loads, const struct load *load);

/* Changes what is known of the latest module of that name. */
int loads_update(struct loads *loads, const struct load *load);

/* Ends whatever of a kind starts at an address, at the time @when. */
int loads_end(struct loads *loads, enum load_kind kind, uint64_t start, uint64_t when);

/* The module of a name at a time, or failing that the nearest in time. It may never have run. */
const struct load *loads_named(const struct loads *loads, const char *name, uint64_t at);

/* The latest one, if it is in the kernel; or NULL. */
const struct load *loads_in_kernel(const struct loads *loads, const char *name);

/* The module with the highest start that is not above @address, or NULL. */
const struct load *loads_below(const struct loads *loads, uint64_t address, uint64_t at);

/* The module with the lowest start above @address, or NULL; and that start, or UINT64_MAX. */
const struct load *loads_above(const struct loads *loads, uint64_t address, uint64_t at);
uint64_t loads_start_above(const struct loads *loads, uint64_t address, uint64_t at);

/* The next module above @load of those that came with it, which bounds its memory; or NULL. */
const struct load *loads_neighbour(const struct loads *loads, const struct load *load);

/* Another module that has the same start at the same time, or NULL. */
const struct load *loads_at_same_start(const struct loads *loads, const struct load *load);

/* The loads whose start and size hold an address. Set the first four fields and zero the rest. */
struct load_search {
	const struct loads *loads;
	enum load_kind kind;
	uint64_t address;
	uint64_t at;

	const struct load_site *site;
	size_t left;
};

/* The highest first, and of those the latest. NULL after the last. */
const struct load *loads_next(struct load_search *search);

/* Of the rest of a search, other generated code that was there at another time than @code. */
const struct load *loads_rival(struct load_search *search, const struct load *code);

/* The time around @at during which no load begins, ends or becomes proven. */
struct span loads_steady_around(const struct loads *loads, uint64_t at);

/* How far a load may reach from its start. A module's size may be missing or absurd. */
uint64_t load_reach(const struct load *load);
