// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/stream.h"

#include <inttypes.h>
#include <stdlib.h>

void stream_close(struct stream *stream)
{
	perf_file_close(&stream->file);
	if (stream->decoder)
		codec_zstd.close(stream->decoder);
	free(stream->unpacked.data);
}

/*
 * Takes the record at the front of a window and returns true. Otherwise @size is how many bytes
 * the window must hold first, which for a damaged record is less than a header.
 */
__attribute__((always_inline)) static inline bool
take_record(struct window *window, bool big_endian, struct raw_record *record, size_t *size)
{
	*size = RECORD_HEADER_SIZE;
	if (window_length(window) < RECORD_HEADER_SIZE)
		return false;

	struct cursor header = cursor_over(window->data + window->start, *size, big_endian);

	record->type = cursor_u32(&header);
	record->misc = cursor_u16(&header);
	*size = cursor_u16(&header);
	if (*size < RECORD_HEADER_SIZE || *size > window_length(window))
		return false;

	/* Field by field: gcc builds a whole cursor on the stack, and stalls on copying it. */
	record->body.at = header.at;
	record->body.left = *size - RECORD_HEADER_SIZE;
	record->body.big_endian = big_endian;
	record->body.overrun = false;
	window->start += *size;
	return true;
}

static int end(struct stream *stream, enum stream_state state)
{
	stream->state = state;
	return 0;
}

static int end_damaged(struct stream *stream)
{
	stream->unpacking = false;
	stream->unpacked.start = stream->unpacked.end;
	return end(stream, STREAM_DAMAGED);
}

static bool is_compressed(const struct raw_record *record)
{
	return record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2;
}

static void start_unpacking(struct stream *stream, struct raw_record *record)
{
	uint64_t size = record->type == RECORD_COMPRESSED2 ? cursor_u64(&record->body) : UINT64_MAX;

	stream->payload.in = record->body.at;
	stream->payload.in_left = (size_t)MIN(size, record->body.left);
	stream->unpacking = true;
}

static int unpack_more(struct stream *stream)
{
	struct codec_stream *payload = &stream->payload;
	struct window *unpacked = &stream->unpacked;

	if (!stream->decoder)
		stream->decoder = codec_zstd.open();
	if (!stream->decoder || window_make_room(unpacked))
		return -ENOMEM;

	payload->out = unpacked->data + unpacked->end;
	payload->out_left = WINDOW_SIZE - unpacked->end;

	enum codec_result result = codec_zstd.step(stream->decoder, payload);

	if (result == CODEC_NO_MEMORY)
		return -ENOMEM;
	if (result == CODEC_DAMAGED)
		return end_damaged(stream);

	unpacked->end = WINDOW_SIZE - payload->out_left;
	stream->unpacking = payload->in_left || !payload->out_left;
	return 0;
}

/* The file has run out. If that is inside a record, @partial has its header when there is one. */
static int end_of_file(struct stream *stream, struct raw_record *partial)
{
	const struct perf_file *file = &stream->file;
	size_t left = window_length(&file->window);

	/* What there is of a payload may still hold whole records. */
	if (left > RECORD_HEADER_SIZE && is_compressed(partial)) {
		partial->body =
			cursor_over(file->window.data + file->window.start + RECORD_HEADER_SIZE,
				    left - RECORD_HEADER_SIZE, stream->big_endian);
		start_unpacking(stream, partial);
	}
	if (left || window_length(&stream->unpacked))
		return end(stream, file->offset == file->limit ? STREAM_DAMAGED : STREAM_CUT_OFF);
	if (file->offset < file->limit && (file->limit != UINT64_MAX || file->cut_off))
		return end(stream, STREAM_CUT_OFF);
	return end(stream, STREAM_COMPLETE);
}

/* Two kinds of record are followed by data that their size leaves out. */
static int skip_attachment(struct stream *stream, struct raw_record *record, struct error *error)
{
	struct cursor body = record->body;
	uint64_t size = record->type == RECORD_AUXTRACE ? cursor_u64(&body) : cursor_u32(&body);

	/* simpleperf counts its tracing data as part of the record. */
	if (record->type == RECORD_TRACING_DATA && size <= body.left)
		size = 0;
	if (stream->keeps_attachments) {
		stream->attachment = size;
		return 1;
	}

	int whole = perf_file_skip(&stream->file, size, error);

	return whole ? MIN(whole, 0) : end(stream, STREAM_CUT_OFF);
}

/* Returns 1 for a record, or 0 after any other step forward. */
static int next_in_file(struct stream *stream, struct raw_record *record, struct error *error)
{
	struct window *window = &stream->file.window;
	size_t size;

	while (!take_record(window, stream->big_endian, record, &size)) {
		if (size < RECORD_HEADER_SIZE)
			return end_damaged(stream);

		int err = perf_file_fill(&stream->file, size, error);

		if (err)
			return err;
		if (window_length(window) < size)
			return end_of_file(stream, record);
	}

	if (record->type == RECORD_TRACING_DATA || record->type == RECORD_AUXTRACE)
		return skip_attachment(stream, record, error);
	if (!is_compressed(record))
		return 1;
	start_unpacking(stream, record);
	return 0;
}

int stream_next(struct stream *stream, struct raw_record *record, struct error *error)
{
	int got = 0;

	while (!got) {
		size_t size;

		if (take_record(&stream->unpacked, stream->big_endian, record, &size))
			return 1;

		if (size < RECORD_HEADER_SIZE)
			return end_damaged(stream);
		if (stream->unpacking)
			got = unpack_more(stream);
		else if (stream->state == STREAM_OPEN)
			got = next_in_file(stream, record, error);
		else
			break;
	}
	return got;
}

static inline bool has_word_in(struct cursor body, struct span span)
{
	/* As span_has(), but with one branch. */
	for (size_t at = 0; at + sizeof(uint64_t) <= body.left; at += sizeof(uint64_t))
		if (cursor_u64_at(body, at) - span.from < span.until - span.from)
			return true;
	return false;
}

static inline void skip_samples(struct window *window, bool big_endian, struct span wanted)
{
	struct window rest = *window;
	struct raw_record record;
	size_t size;

	while (take_record(&rest, big_endian, &record, &size) && record.type == RECORD_SAMPLE &&
	       !(wanted.until && has_word_in(record.body, wanted)))
		window->start = rest.start;
}

/* With the byte order a constant, the loops are twice as fast. */
void stream_skip_samples(struct stream *stream, struct span wanted)
{
	struct window *window = stream->decoder ? &stream->unpacked : &stream->file.window;

	if (stream->big_endian)
		skip_samples(window, true, wanted);
	else
		skip_samples(window, false, wanted);
}

void stream_report(const struct stream *stream, const struct log *log)
{
	const char *name = stream->file.name;

	if (stream->file.changed)
		log_warning(log,
			    "%s: the file changed while it was read; using the part read before",
			    name);
	else if (stream->unfinished)
		log_warning(log, "%s: the recording was never finished; using what was written",
			    name);
	else if (stream->state == STREAM_CUT_OFF)
		log_warning(log, "%s: the recording is cut off; using what is there", name);
	else if (stream->state == STREAM_DAMAGED)
		log_warning(log, "%s: damaged near byte %" PRIu64 "; using what comes before", name,
			    perf_file_position(&stream->file));
}
