/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A perf recording as a source. A file is scanned for all its loads when it is opened. A pipe gives
 * those before its first sample, and adds the others as its samples are read.
 */
#pragma once

#include "formats/perf/read-ahead.h"
#include "source/inputs.h"

struct recording {
	struct source *source;
	struct perf_reader *reader; /* that read the loads, and has the header */
	struct perf_reader *samples; /* of a file; NULL before the first and after the last */
	struct read_ahead *ahead; /* which then has the use of @samples; or NULL */
	const struct perf_record *first_sample; /* of a pipe: read, but not yet handed out */
	bool file_has_ended;
	bool pipe_is_past_start;
	const char *reference; /* the symbol by which perf locates the image, or NULL */
	uint64_t reference_moment;
	size_t module_count;
};

/* Returns 1 and the next sample, or 0 at the end. */
int recording_next_sample(struct recording *recording, const struct perf_record **ret,
			  struct error *error);

/* Makes the first sample the next one. A pipe fails if it has been read any further. */
int recording_rewind(struct recording *recording, struct error *error);

/* As kmodmap_progress(). */
double recording_progress(const struct recording *recording);

static inline bool recording_is_file(const struct recording *recording)
{
	return perf_header(recording->reader)->rereadable;
}
