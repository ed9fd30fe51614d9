/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lays one module out under every combination of traits that the evidence allows. */
#pragma once

#include "layout/listed-size.h"
#include "layout/loader.h"

/* How many firm traits observed addresses may overrule. With more, almost any would fit. */
#define MAX_OVERRULED 2

struct trait_search {
	const struct loader *loader;
	struct facts facts;
	struct placer placer;
	struct layout candidate;
	uint64_t work_left;

	bool found; /* some combination fits: it reproduces the observed addresses */
	unsigned int overruled; /* how many firm traits had to give way for that */
	bool cut_short; /* there were too many to try */
	struct layout best; /* the most usual one that fits, or failing that the usual one */
	struct trial best_trial;
	uint32_t *doubts; /* by header index: the traits that can move it from its place in @best */
	uint32_t fitting[TRAIT_COUNT]; /* the choices that occur in the combinations that fit */
	uint32_t asked; /* the traits that bear on any of them */
};

/* Needs search_release() on failure too. */
int search_init(struct trait_search *search, const struct loader *loader,
		const struct layout_request *request, struct error *error);
void search_release(struct trait_search *search);

/* Fills in the results, overruling as few firm traits as the observed addresses demand. */
void search_run(struct trait_search *search);

/* What the request's listed size says about the traits. */
struct size_check {
	bool made; /* there was a size, and the file allows it to be computed */
	bool fits;
	uint64_t computed; /* the listed size if it fits, or else the usual one */
	uint32_t fitting[TRAIT_COUNT]; /* the choices that occur in the combinations that give it */
};

/*
 * Tries the combinations that search_run() left; with no observed addresses, that need not have
 * run. @loads is from symbol_loads_count().
 */
struct size_check search_check_size(struct trait_search *search, const struct symbol_load *loads);

/* For a size that fits none: whether it would with one more trait overruled, and code moved. */
bool search_size_disputes_traits(struct trait_search *search, const struct symbol_load *loads);

/* Adds @doubt to the sections that the architecture's own rules move. */
void search_doubt_arch(struct trait_search *search, enum doubt doubt);

/* The fitting combination with the fewest unusual choices. It may go against --trait. */
bool search_nearest(struct trait_search *search, struct trial *nearest);
