/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows a recording's frames from module to module, and writes a file for each load of one. */
#pragma once

#include "lookup/session.h"
#include "operations/mend/mapping-file.h"
#include "operations/writing/folder.h"

/* The frames in one load of a module, or in some code that is no module. */
struct mapping {
	struct kmodmap_mended row;
	struct remap remap; /* its length is 0 if this is no module */
	const struct load *load; /* NULL if this is no module */
	uint64_t last_sample;
	bool is_init;
};

/* Starts zeroed but for the first four members. */
struct mappings {
	struct linker linker;
	const struct folder *folder;
	const char *absolute_path; /* that the folder will have */
	struct arena *arena; /* for the strings of the rows */

	ARRAY(struct mapping) all;
	struct table file_names; /* those that perf already knows a module by */
	struct parked_names names;
	uint64_t samples;
	uint64_t moment; /* of the present sample, as struct remap counts them */
};

void mappings_release(struct mappings *mappings);

/* Reads all the samples. */
int mappings_read_samples(struct mappings *mappings, struct session *session, struct error *error);
