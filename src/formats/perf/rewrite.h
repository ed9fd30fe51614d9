/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Copies a recording, with other mappings for some of its modules. The copy has the same form and
 * byte order, but is not compressed.
 */
#pragma once

#include "base/array.h"
#include "formats/perf/reader.h"

#define REMAP_FOREVER UINT64_MAX

/* A range of a module's code during one stay in memory. */
struct remap {
	const char *module;
	const char *path; /* absolute; NULL if the module's old record at this range is to stay */
	uint64_t start;
	uint64_t length;

	/* The times of samples; where they have none, their numbers from 1. 0 is the start. */
	uint64_t from;
	uint64_t until;

	uint64_t parked_at; /* see parking.h */
	struct build_id build_id; /* of the file */
};

typedef ARRAY(struct remap) remap_array;

struct perf_rewrite {
	const struct perf_source *source; /* not a pipe */
	const remap_array *remaps;

	/* Written if the recording lacks the kernel's mapping at its first sample. May be NULL. */
	const struct perf_mapping *image;
	bool has_kallsyms; /* perf will find one beside the copy */

	/* Returns a descriptor for a new file, such as "data", or a described failure. */
	int (*create)(void *data, const char *name, struct error *error);
	void *data;
	const char *destination; /* the folder of those files, for messages */
};

int perf_rewrite(const struct perf_rewrite *request, struct error *error);
