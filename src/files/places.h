/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a module's file may be, in the order of searching. */
#pragma once

#include "files/catalog.h"
#include "files/index.h"

struct finder {
	struct finder_places places;
	struct tree tree;
	struct module_index index;
	struct catalog directory_files;
	struct catalog tree_files;
	struct arena paths;
};

/* How far the search for one module has come. Zeroed but for @wanted, it is at the start. */
struct candidate_list {
	const struct wanted_module *wanted;
	size_t places_seen;
	ARRAY(struct candidate) candidates; /* all so far, each path once */
};

/* Appends the candidates of the next place, if any. Returns 1, 0 if none is left, or -ENOMEM. */
int candidate_list_extend(struct candidate_list *list, struct finder *finder);
