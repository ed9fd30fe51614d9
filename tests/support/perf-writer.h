/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Builds perf recordings for tests. A field that is left zero gets the usual value, so that a
 * test states only what it is about. Any failure aborts.
 */
#pragma once

#include <linux/perf_event.h>

#include "base/buffer.h"
#include "base/build-id.h"

/* Some of the record types that perf adds to the kernel's. */
enum {
	USER_RECORD_TRACING_DATA = 66,
	USER_RECORD_AUXTRACE = 71,
	USER_RECORD_COMPRESSED = 81,
	USER_RECORD_COMPRESSED2 = 83,
};

#define WRITER_MAX_EVENTS 4

struct writer_event {
	const char *name; /* NULL: the recording does not name it */
	uint32_t type;
	uint64_t config;
	uint64_t period;
	uint64_t sample_type; /* WRITER_SAMPLE_TYPE for the first event; later ones must set it */
	uint64_t read_format; /* a group has all events as members */
	bool precise;
	bool inherit;
	bool named_by_update; /* in an EVENT_UPDATE record, not the EVENT_DESC feature */
};

/* As with "perf record -a -g". */
#define WRITER_SAMPLE_TYPE                                                              \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

struct writer_options {
	bool pipe;
	bool big_endian;
	bool long_is_32_bits;
	bool unfinished; /* as perf leaves a file when it is killed */
	uint32_t compression; /* 0, or one of the two USER_RECORD_COMPRESSED */
	size_t unpacked_size; /* how many bytes of records go into each compressed one */
	const char *release; /* "6.1.0" */
	const char *arch; /* "x86_64" */
	const char *version; /* "6.1" */
	struct writer_event events[WRITER_MAX_EVENTS]; /* one cpu-clock */
};

struct writer_sample {
	uint16_t mode; /* PERF_RECORD_MISC_KERNEL */
	size_t event; /* by index */
	uint64_t time;
	uint64_t period; /* 1 */
	int32_t pid;
	int32_t tid; /* the pid */
	int32_t cpu;
	uint64_t ip;
	/* As the kernel writes it, with markers. By default, the mode's marker and the IP. */
	const uint64_t *chain;
	size_t depth;
	uint64_t counters[WRITER_MAX_EVENTS]; /* for PERF_SAMPLE_READ, by event */
	const uint64_t *raw; /* for PERF_SAMPLE_RAW */
	size_t raw_count;
};

/* Sets the chain and the depth of a struct writer_sample. */
#define WRITER_CHAIN(...)                           \
	.chain = (const uint64_t[]){ __VA_ARGS__ }, \
	.depth = sizeof((const uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t)

/* For the image, @path is "[kernel.kallsyms]_text" and @file_offset that symbol's address. */
struct writer_mapping {
	uint16_t mode; /* PERF_RECORD_MISC_KERNEL */
	int32_t pid; /* of a guest or a process */
	const char *path;
	uint64_t start;
	uint64_t length;
	uint64_t file_offset;
	uint64_t time; /* 0 for one that perf lists by itself */
	bool mmap2;
	struct build_id id; /* goes into an MMAP2, or else into the build ID table */
};

struct writer_code {
	uint64_t time;
	const char *name;
	uint64_t start;
	uint32_t length;
	bool out_of_line; /* ftrace or kprobes, not BPF */
	bool removed;
};

struct perf_writer *writer_new(const struct writer_options *options);
void writer_free(struct perf_writer *writer);

void writer_sample(struct perf_writer *writer, const struct writer_sample *sample);
void writer_mapping(struct perf_writer *writer, const struct writer_mapping *mapping);
void writer_code(struct perf_writer *writer, const struct writer_code *code);
void writer_comm(struct perf_writer *writer, uint64_t time, int32_t tid, const char *name);
void writer_fork(struct perf_writer *writer, uint64_t time, int32_t tid, int32_t parent_tid);
void writer_round(struct perf_writer *writer);

/* @type is PERF_RECORD_LOST or PERF_RECORD_LOST_SAMPLES. */
void writer_lost(struct perf_writer *writer, uint32_t type, uint64_t count);

/* A TRACING_DATA or AUXTRACE record, and @size bytes after it. */
void writer_attachment(struct perf_writer *writer, uint32_t type, const void *data, size_t size);

/* Any other record. */
void writer_raw(struct perf_writer *writer, uint32_t type, const void *body, size_t size);

/* Makes the recording a directory. Later records go to "data.0", then to "data.1" and so on. */
void writer_next_file(struct perf_writer *writer);

/* How much of the first file is written, header and all; the features are yet to follow. */
size_t writer_offset(const struct perf_writer *writer);

/* Ends the recording. The result is its first file, which a test may damage before saving. */
struct buffer *writer_finish(struct perf_writer *writer);

/* Ends the recording if need be, and writes it to a file or a directory. */
void writer_save(struct perf_writer *writer, const char *path);
