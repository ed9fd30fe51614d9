/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A perf.data file, pipe or directory, as a stream of the records that concern kernel addresses,
 * in time order and in bounded memory. The files may be compressed.
 */
#pragma once

#include "base/build-id.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/log.h"
#include "base/span.h"
#include "base/string-pool.h"
#include "kmodmap.h"

struct perf_reader;

#define PERF_ANY_GUEST (-1)

struct perf_source {
	const char *path; /* "-" for standard input */
	const char *name; /* of a single file in messages, if that is not @path */
	bool guest; /* a guest's kernel instead of the host's */
	int32_t guest_pid; /* or PERF_ANY_GUEST */
	/*
	 * Unless NULL, samples with no caller here may be left out, to save time. An empty span is
	 * a quick way to the mappings and code.
	 */
	const struct span *wanted_callers;
	struct pool *names; /* for those in samples, so that they outlive the reader; or NULL */
};

/* The kernel image or a module, from an MMAP or MMAP2 record. */
struct perf_mapping {
	const char *path; /* as recorded: a file, "[name]" or "[kernel.kallsyms]_text" */
	const char
		*reference; /* the image's reference symbol, such as "_text"; NULL for a module */
	uint64_t start;
	uint64_t length; /* up to the top of memory if the writer did not know the image's end */
	uint64_t reference_address; /* 0 if it was hidden */
	bool reference_guessed; /* the record names none; it is "_text" unless kallsyms lacked that
				 */
	struct build_id build_id; /* if the record itself has one: see perf_build_id() */
};

/* Generated code that appears or goes away, from a KSYMBOL record. */
struct perf_code {
	const char *name;
	uint64_t start;
	uint64_t length;
	bool bpf;
	bool removed;
};

/* This leaves the reader's user a few numbers for times after the recording. */
#define PERF_LAST_MOMENT (UINT64_MAX - 3)

struct perf_record {
	enum {
		PERF_GOT_SAMPLE,
		PERF_GOT_MAPPING,
		PERF_GOT_CODE
	} kind;

	/*
	 * Its time; or, unless all records have one, the number of samples before it. A sample sees
	 * the mappings and code whose moment is not after its own.
	 */
	uint64_t moment;
	union {
		struct kmodmap_sample sample;
		struct perf_mapping mapping;
		struct perf_code code;
	};
};

/* A pipe fills this in as its records arrive. Strings are NULL until known. */
struct perf_header {
	const char *release; /* of the recording host, as are the next two */
	const char *arch;
	const char *version; /* of perf */
	const char *kcore_dir; /* the path of the directory that --kcore saved */
	bool rereadable; /* opening it again starts over */
};

/*
 * Reads the header. @log is told of truncation and lost samples, once, when the stream ends, and
 * must last until then, as must @wanted_callers. The names in samples and in the header last at
 * least until perf_close().
 */
int perf_open(const struct perf_source *source, const struct log *log, struct perf_reader **ret,
	      struct error *error);
void perf_close(struct perf_reader *reader);
DEFINE_AUTO(struct perf_reader *, perf_close)

/* Like perf_open(), to start over. Fails if the files are no longer those that @old has read. */
int perf_reopen(const struct perf_reader *old, const struct perf_source *source,
		const struct log *log, struct perf_reader **ret, struct error *error);

/*
 * Returns 1 and a record that is valid until the next call, or 0 at the end. Damage ends the
 * stream early, with a warning, after every whole record before it.
 */
int perf_next(struct perf_reader *reader, const struct perf_record **record, struct error *error);

/* The same, but NULL for the end or a failure, and with no warnings. perf_next() then has those. */
const struct perf_record *perf_next_quietly(struct perf_reader *reader);

const struct perf_header *perf_header(const struct perf_reader *reader);

/* The ID that the build ID table gives for a mapping's path, or NULL. */
const struct build_id *perf_build_id(const struct perf_reader *reader, const char *path);

/* How much has been read, from 0 to 1; negative for a pipe. */
double perf_progress(const struct perf_reader *reader);
