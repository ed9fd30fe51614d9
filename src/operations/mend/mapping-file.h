/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the file from which perf names one range of a module's code. */
#pragma once

#include "formats/perf/rewrite.h"
#include "operations/writing/linker.h"

struct code_range {
	uint64_t start;
	uint64_t end; /* @start if nothing is known that could name the code */
};

/* The range of a placed module's lasting code, or with @init that of its init code. */
int mapping_file_range(const struct boot *boot, const struct module *module, bool init,
		       struct code_range *range);

/* The names of all the files so far, for kallsyms. It starts zeroed. */
struct parked_names {
	struct buffer lines;
	uint64_t size; /* of the addresses that they take up */
};

/*
 * Makes the file for the range of @remap, and sets the build ID and parking address there. Its
 * names are those that a look-up gives now. perf is to know it by @name.
 */
int mapping_file_make(struct linker *linker, const struct module *module, const char *name,
		      struct remap *remap, struct parked_names *parked, struct bytes *file,
		      struct error *error);
