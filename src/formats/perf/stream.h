/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The records of one file, as they were written, with the compressed ones unpacked. */
#pragma once

#include "base/codec.h"
#include "base/log.h"
#include "base/span.h"
#include "formats/perf/format.h"
#include "formats/perf/perf-file.h"

enum stream_state {
	STREAM_OPEN,
	STREAM_COMPLETE,
	STREAM_CUT_OFF,
	STREAM_DAMAGED,
};

struct stream {
	struct perf_file file;
	bool big_endian;
	bool unfinished; /* perf never came back to say how long the data is */
	enum stream_state state;

	/* Hands out TRACING_DATA and AUXTRACE too. The caller then takes @attachment bytes of
	 * @file. */
	bool keeps_attachments;
	uint64_t attachment;

	/* The payloads of all compressed records form one zstd stream. */
	void *decoder;
	struct codec_stream payload; /* its input lies in the file's window */
	bool unpacking; /* the decoder may have more to give */
	struct window unpacked;
};

void stream_close(struct stream *stream);

/* Returns 1 and a record that is valid until the next call, or 0 with @state saying why not. */
int stream_next(struct stream *stream, struct raw_record *record, struct error *error);

/* Quickly passes over some of the next records, if they are samples with no word in @wanted. */
void stream_skip_samples(struct stream *stream, struct span wanted);

/* Warns if a stream that has ended was not whole. */
void stream_report(const struct stream *stream, const struct log *log);
