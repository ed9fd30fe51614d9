// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/perf-writer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

#include "base/cleanup.h"

#define MAX_FILES 8
#define ATTR_SIZE PERF_ATTR_SIZE_VER0
#define HEADER_SIZE 104
#define PIPE_HEADER_SIZE 16
#define FILE_SECTION_SIZE 16 /* an offset and a size */
#define RECORDED_ID_SIZE 20
#define FIRST_ID 100
#define FILLER 7 /* for fields that no test looks at */
#define BUILD_ID_HAS_SIZE (1 << 15)
#define MMAP2_HAS_BUILD_ID (1 << 14)

enum {
	USER_RECORD_ATTR = 64,
	USER_RECORD_BUILD_ID = 67,
	USER_RECORD_FINISHED_ROUND = 68,
	USER_RECORD_EVENT_UPDATE = 78,
	USER_RECORD_FEATURE = 80,
	USER_RECORD_FINISHED_INIT = 82,
};

enum feature {
	BUILD_IDS = 2,
	HOSTNAME,
	OSRELEASE,
	PERF_VERSION,
	ARCH,
	EVENT_DESC = 12,
	DIR_FORMAT = 24,
};

struct perf_writer {
	struct writer_options options;
	size_t event_count;
	struct buffer files[MAX_FILES];
	size_t file; /* the one being written */
	size_t data_offset;
	struct buffer body; /* of the record being built */
	struct buffer unpacked; /* records that are yet to be compressed */
	struct buffer build_ids;
	ZSTD_CCtx *zstd;
	bool finished;
};

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "perf-writer: cannot %s\n", what);
	abort();
}

/* ---- Fields, each added to the body ---- */

static void put(struct perf_writer *writer, uint64_t value, size_t size)
{
	uint8_t bytes[sizeof(value)];

	for (size_t i = 0; i < size; i++)
		bytes[writer->options.big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
	buffer_add(&writer->body, bytes, size);
}

static void put_pair(struct perf_writer *writer, int32_t first, int32_t second)
{
	put(writer, (uint32_t)first, 4);
	put(writer, (uint32_t)second, 4);
}

static void put_padded(struct perf_writer *writer, const void *data, size_t size, size_t padded)
{
	buffer_add(&writer->body, data, size);
	for (; size < padded; size++)
		put(writer, 0, 1);
}

static size_t text_size(const char *text)
{
	return (size_t)round_up(strlen(text) + 1, 8);
}

static void put_text(struct perf_writer *writer, const char *text)
{
	put_padded(writer, text, strlen(text), text_size(text));
}

static void put_string(struct perf_writer *writer, const char *text)
{
	put(writer, text_size(text), 4);
	put_text(writer, text);
}

static void put_if(struct perf_writer *writer, uint64_t selected, uint64_t value)
{
	if (selected)
		put(writer, value, 8);
}

static void put_attr(struct perf_writer *writer, const struct writer_event *event)
{
	const int inherit = 1;
	const int precise_ip = 15;
	const int sample_id_all = 18;
	const int flip = writer->options.big_endian ? 63 : 0; /* bit fields start at the top */

	put_pair(writer, (int32_t)event->type, ATTR_SIZE);
	put(writer, event->config, 8);
	put(writer, event->period, 8);
	put(writer, event->sample_type, 8);
	put(writer, event->read_format, 8);
	put(writer,
	    (uint64_t)event->inherit << (inherit ^ flip) |
		    (uint64_t)event->precise << (precise_ip ^ flip) |
		    1ULL << (sample_id_all ^ flip),
	    8);
	put_padded(writer, NULL, 0, 16);
}

static void put_trailer(struct perf_writer *writer, uint64_t time)
{
	uint64_t type = writer->options.events[0].sample_type;

	put_if(writer, type & PERF_SAMPLE_TID, 0);
	put_if(writer, type & PERF_SAMPLE_TIME, time);
	put_if(writer, type & PERF_SAMPLE_ID, time ? FIRST_ID : 0);
	put_if(writer, type & PERF_SAMPLE_STREAM_ID, 0);
	put_if(writer, type & PERF_SAMPLE_CPU, 0);
	put_if(writer, type & PERF_SAMPLE_IDENTIFIER, time ? FIRST_ID : 0);
}

/* ---- Moving the body to where it belongs ---- */

static void move_body(struct perf_writer *writer, struct buffer *to)
{
	buffer_add(to, writer->body.data, writer->body.length);
	require(!writer->body.failed && !to->failed, "allocate");
	buffer_clear(&writer->body);
}

static void move_record(struct perf_writer *writer, uint32_t type, uint16_t misc, struct buffer *to)
{
	SCOPED(buffer_release) struct buffer body = writer->body;

	require(body.length + 8 <= UINT16_MAX, "fit a record");
	writer->body = (struct buffer){};
	put(writer, type, 4);
	put(writer, misc, 2);
	put(writer, body.length + 8, 2);
	buffer_add(&writer->body, body.data, body.length);
	move_body(writer, to);
}

/* Packs the first @size bytes that wait, flushing the stream without ending it, as perf does. */
static void compress(struct perf_writer *writer, size_t size)
{
	char payload[60000];
	ZSTD_inBuffer in = { .src = writer->unpacked.data, .size = size };
	ZSTD_outBuffer out = { .dst = payload, .size = sizeof(payload) };
	bool padded = writer->options.compression == USER_RECORD_COMPRESSED2;

	if (!size)
		return;
	require(!ZSTD_compressStream2(writer->zstd, &out, &in, ZSTD_e_flush), "compress");
	writer->unpacked.length -= size;
	memmove(writer->unpacked.data, writer->unpacked.data + size, writer->unpacked.length);

	put_if(writer, padded, out.pos);
	put_padded(writer, payload, out.pos, padded ? (size_t)round_up(out.pos, 8) : 0);
	move_record(writer, writer->options.compression, 0, &writer->files[writer->file]);
}

/* Only what comes from the kernel's buffers is compressed, not what perf makes up. */
static void end_kernel_record(struct perf_writer *writer, uint32_t type, uint16_t misc)
{
	if (!writer->options.compression) {
		move_record(writer, type, misc, &writer->files[writer->file]);
		return;
	}
	move_record(writer, type, misc, &writer->unpacked);
	while (writer->unpacked.length >= writer->options.unpacked_size)
		compress(writer, writer->options.unpacked_size);
}

static void end_own_record(struct perf_writer *writer, uint32_t type, uint16_t misc)
{
	move_record(writer, type, misc, &writer->files[writer->file]);
}

/* ---- The header and the features ---- */

static bool has_feature(const struct perf_writer *writer, unsigned int feature)
{
	const struct writer_event *first = &writer->options.events[0];

	if (feature == BUILD_IDS)
		return writer->build_ids.length;
	if (feature == EVENT_DESC)
		return first->name && !first->named_by_update;
	if (feature == DIR_FORMAT)
		return writer->file;
	return feature >= HOSTNAME && feature <= ARCH;
}

static void put_feature(struct perf_writer *writer, unsigned int feature)
{
	const struct writer_options *options = &writer->options;
	const char *const strings[] = { [HOSTNAME] = "host",
					[OSRELEASE] = options->release ?: "6.1.0",
					[PERF_VERSION] = options->version ?: "6.1",
					[ARCH] = options->arch ?: "x86_64" };

	if (feature == BUILD_IDS) {
		buffer_add(&writer->body, writer->build_ids.data, writer->build_ids.length);
	} else if (feature == DIR_FORMAT) {
		put(writer, 1, 8);
	} else if (feature == EVENT_DESC) {
		put_pair(writer, (int32_t)writer->event_count, ATTR_SIZE);
		for (size_t i = 0; i < writer->event_count; i++) {
			put_attr(writer, &options->events[i]);
			put(writer, 1, 4);
			put_string(writer, options->events[i].name);
			put(writer, FIRST_ID + i, 8);
		}
	} else {
		put_string(writer, strings[feature]);
	}
}

static void put_magic(struct perf_writer *writer, size_t header_size)
{
	buffer_add_string(&writer->body, writer->options.big_endian ? "2ELIFREP" : "PERFILE2");
	put(writer, header_size, 8);
}

static void start_pipe(struct perf_writer *writer)
{
	put_magic(writer, PIPE_HEADER_SIZE);
	move_body(writer, writer->files);
	for (size_t i = 0; i < writer->event_count; i++) {
		put_attr(writer, &writer->options.events[i]);
		put(writer, FIRST_ID + i, 8);
		end_own_record(writer, USER_RECORD_ATTR, 0);
	}
	for (unsigned int feature = 0; feature <= DIR_FORMAT; feature++) {
		if (!has_feature(writer, feature))
			continue;
		put(writer, feature, 8);
		put_feature(writer, feature);
		end_own_record(writer, USER_RECORD_FEATURE, 0);
	}
}

/* Room for the header, then an ID for each event, then the attrs. */
static void start_file(struct perf_writer *writer)
{
	put_padded(writer, NULL, 0, HEADER_SIZE);
	for (size_t i = 0; i < writer->event_count; i++)
		put(writer, FIRST_ID + i, 8);
	for (size_t i = 0; i < writer->event_count; i++) {
		put_attr(writer, &writer->options.events[i]);
		put(writer, HEADER_SIZE + 8 * i, 8);
		put(writer, 8, 8);
	}
	move_body(writer, writer->files);
	writer->data_offset = writer->files[0].length;
}

/* Returns their bitmap. */
static uint64_t append_features(struct perf_writer *writer)
{
	SCOPED(buffer_release) struct buffer contents = {};
	size_t contents_offset = writer->files[0].length;
	uint64_t features = 0;

	for (unsigned int feature = 0; feature <= DIR_FORMAT; feature++)
		contents_offset += has_feature(writer, feature) ? FILE_SECTION_SIZE : 0;

	for (unsigned int feature = 0; feature <= DIR_FORMAT; feature++) {
		size_t start = contents.length;

		if (!has_feature(writer, feature))
			continue;
		features |= 1U << feature;
		put_feature(writer, feature);
		move_body(writer, &contents);
		put(writer, contents_offset + start, 8);
		put(writer, contents.length - start, 8);
		move_body(writer, writer->files);
	}
	buffer_add(writer->files, contents.data, contents.length);
	return features;
}

static void finish_file(struct perf_writer *writer)
{
	const size_t entry_size = ATTR_SIZE + FILE_SECTION_SIZE;
	bool unfinished = writer->options.unfinished;
	size_t data_size = unfinished ? 0 : writer->files[0].length - writer->data_offset;
	uint64_t features = unfinished ? 0 : append_features(writer);

	put_magic(writer, HEADER_SIZE);
	put(writer, entry_size, 8);
	put(writer, HEADER_SIZE + 8 * writer->event_count, 8);
	put(writer, entry_size * writer->event_count, 8);
	put(writer, writer->data_offset, 8);
	put(writer, data_size, 8);
	put_padded(writer, NULL, 0, FILE_SECTION_SIZE);
	put(writer, features, writer->options.long_is_32_bits ? 4 : 8);
	memcpy(writer->files[0].data, writer->body.data, writer->body.length);
}

/* ---- The interface ---- */

struct perf_writer *writer_new(const struct writer_options *options)
{
	struct perf_writer *writer = calloc(1, sizeof(*writer));

	require(writer, "allocate");

	struct writer_event *events = writer->options.events;

	writer->options = *options;
	writer->options.unpacked_size = options->unpacked_size ?: 4096;
	writer->zstd = ZSTD_createCCtx();
	require(writer->zstd, "allocate");

	if (!events[0].name && !events[0].sample_type)
		events[0] = (struct writer_event){ .name = "cpu-clock",
						   .type = PERF_TYPE_SOFTWARE };
	events[0].sample_type = events[0].sample_type ?: WRITER_SAMPLE_TYPE;
	while (writer->event_count < WRITER_MAX_EVENTS && events[writer->event_count].sample_type)
		writer->event_count++;

	if (options->pipe)
		start_pipe(writer);
	else
		start_file(writer);

	for (size_t i = 0; i < writer->event_count; i++) {
		if (!events[i].named_by_update)
			continue;
		put(writer, 2, 8); /* what is updated: the name */
		put(writer, FIRST_ID + i, 8);
		put_text(writer, events[i].name);
		end_own_record(writer, USER_RECORD_EVENT_UPDATE, 0);
	}
	return writer;
}

void writer_free(struct perf_writer *writer)
{
	for (size_t i = 0; i < MAX_FILES; i++)
		buffer_release(&writer->files[i]);
	buffer_release(&writer->body);
	buffer_release(&writer->unpacked);
	buffer_release(&writer->build_ids);
	ZSTD_freeCCtx(writer->zstd);
	free(writer);
}

static void put_times(struct perf_writer *writer, uint64_t format)
{
	put_if(writer, format & PERF_FORMAT_TOTAL_TIME_ENABLED, FILLER);
	put_if(writer, format & PERF_FORMAT_TOTAL_TIME_RUNNING, FILLER);
}

static void put_counter_values(struct perf_writer *writer, const struct writer_sample *sample,
			       uint64_t format)
{
	const uint64_t format_lost = 1U << 4;
	bool is_group = format & PERF_FORMAT_GROUP;

	put_if(writer, is_group, writer->event_count);
	put_times(writer, is_group ? format : 0);
	for (size_t i = 0; i < writer->event_count; i++) {
		if (!is_group && i != sample->event)
			continue;
		put(writer, sample->counters[i], 8);
		put_times(writer, is_group ? 0 : format);
		put_if(writer, format & PERF_FORMAT_ID, FIRST_ID + i);
		put_if(writer, format & format_lost, FILLER);
	}
}

/* The size counts the padding that aligns the end. */
static void put_raw(struct perf_writer *writer, const struct writer_sample *sample)
{
	put(writer, 8 * sample->raw_count + 4, 4);
	for (size_t i = 0; i < sample->raw_count; i++)
		put(writer, sample->raw[i], 8);
	put(writer, 0, 4);
}

static void put_chain(struct perf_writer *writer, const struct writer_sample *sample, uint16_t mode)
{
	uint64_t marker = mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER : PERF_CONTEXT_KERNEL;
	const uint64_t plain[] = { marker, sample->ip };
	/* The kernel does not unwind a guest. */
	size_t plain_depth = mode >= PERF_RECORD_MISC_GUEST_KERNEL ? 1 : 2;
	size_t depth = sample->chain ? sample->depth : plain_depth;

	put(writer, depth, 8);
	for (size_t i = 0; i < depth; i++)
		put(writer, sample->chain ? sample->chain[i] : plain[i], 8);
}

void writer_sample(struct perf_writer *writer, const struct writer_sample *sample)
{
	const struct writer_event *event = &writer->options.events[sample->event];
	uint16_t mode = sample->mode ?: PERF_RECORD_MISC_KERNEL;
	uint64_t type = event->sample_type;

	put_if(writer, type & PERF_SAMPLE_IDENTIFIER, FIRST_ID + sample->event);
	put_if(writer, type & PERF_SAMPLE_IP, sample->ip);
	if (type & PERF_SAMPLE_TID)
		put_pair(writer, sample->pid, sample->tid ?: sample->pid);
	put_if(writer, type & PERF_SAMPLE_TIME, sample->time);
	put_if(writer, type & PERF_SAMPLE_ADDR, FILLER);
	put_if(writer, type & PERF_SAMPLE_ID, FIRST_ID + sample->event);
	put_if(writer, type & PERF_SAMPLE_STREAM_ID, FILLER);
	if (type & PERF_SAMPLE_CPU)
		put_pair(writer, sample->cpu, 0);
	put_if(writer, type & PERF_SAMPLE_PERIOD, sample->period ?: 1);
	if (type & PERF_SAMPLE_READ)
		put_counter_values(writer, sample, event->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		put_chain(writer, sample, mode);
	if (type & PERF_SAMPLE_RAW)
		put_raw(writer, sample);
	end_kernel_record(writer, PERF_RECORD_SAMPLE, mode);
}

/* The table lists the image without its reference symbol. */
static void add_build_id(struct perf_writer *writer, const struct writer_mapping *mapping,
			 uint16_t mode, int32_t pid)
{
	const char *bracket = strchr(mapping->path, ']');
	size_t length = bracket ? (size_t)(bracket + 1 - mapping->path) : strlen(mapping->path);

	put(writer, (uint32_t)pid, 4);
	put_padded(writer, mapping->id.bytes, mapping->id.size, RECORDED_ID_SIZE);
	put_padded(writer, &mapping->id.size, 1, 4);
	put_padded(writer, mapping->path, length, text_size(mapping->path) + 4);
	move_record(writer, writer->options.pipe ? USER_RECORD_BUILD_ID : 0,
		    mode | BUILD_ID_HAS_SIZE,
		    writer->options.pipe ? writer->files : &writer->build_ids);
}

void writer_mapping(struct perf_writer *writer, const struct writer_mapping *mapping)
{
	uint16_t misc = mapping->mode ?: PERF_RECORD_MISC_KERNEL;
	int32_t pid = misc == PERF_RECORD_MISC_KERNEL ? -1 : mapping->pid;

	if (mapping->id.size && !mapping->mmap2)
		add_build_id(writer, mapping, misc, pid);

	put_pair(writer, pid, 0);
	put(writer, mapping->start, 8);
	put(writer, mapping->length, 8);
	put(writer, mapping->file_offset, 8);
	if (mapping->mmap2) {
		put_padded(writer, &mapping->id.size, 1, 4);
		put_padded(writer, mapping->id.bytes, mapping->id.size, RECORDED_ID_SIZE);
		put_pair(writer, 0, 0);
		misc |= mapping->id.size ? MMAP2_HAS_BUILD_ID : 0;
	}
	put_text(writer, mapping->path);
	put_trailer(writer, mapping->time);
	end_own_record(writer, mapping->mmap2 ? PERF_RECORD_MMAP2 : PERF_RECORD_MMAP, misc);
}

void writer_code(struct perf_writer *writer, const struct writer_code *code)
{
	put(writer, code->start, 8);
	put(writer, code->length, 4);
	put(writer, code->out_of_line ? PERF_RECORD_KSYMBOL_TYPE_OOL : PERF_RECORD_KSYMBOL_TYPE_BPF,
	    2);
	put(writer, code->removed ? PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER : 0, 2);
	put_text(writer, code->name);
	put_trailer(writer, code->time);
	end_kernel_record(writer, PERF_RECORD_KSYMBOL, 0);
}

void writer_comm(struct perf_writer *writer, uint64_t time, int32_t tid, const char *name)
{
	put_pair(writer, tid, tid);
	put_text(writer, name);
	put_trailer(writer, time);
	end_kernel_record(writer, PERF_RECORD_COMM, 0);
}

void writer_fork(struct perf_writer *writer, uint64_t time, int32_t tid, int32_t parent_tid)
{
	put_pair(writer, tid, parent_tid);
	put_pair(writer, tid, parent_tid);
	put(writer, time, 8);
	put_trailer(writer, time);
	end_kernel_record(writer, PERF_RECORD_FORK, 0);
}

void writer_round(struct perf_writer *writer)
{
	compress(writer, writer->unpacked.length);
	end_own_record(writer, USER_RECORD_FINISHED_ROUND, 0);
}

void writer_lost(struct perf_writer *writer, uint32_t type, uint64_t count)
{
	put_if(writer, type == PERF_RECORD_LOST, FIRST_ID);
	put(writer, count, 8);
	put_trailer(writer, 0);
	end_kernel_record(writer, type, 0);
}

void writer_attachment(struct perf_writer *writer, uint32_t type, const void *data, size_t size)
{
	put(writer, size, type == USER_RECORD_AUXTRACE ? 8 : 4);
	put_padded(writer, NULL, 0, type == USER_RECORD_AUXTRACE ? 32 : 4);
	end_own_record(writer, type, 0);
	buffer_add(&writer->files[writer->file], data, size);
}

void writer_raw(struct perf_writer *writer, uint32_t type, const void *body, size_t size)
{
	buffer_add(&writer->body, body, size);
	end_kernel_record(writer, type, PERF_RECORD_MISC_KERNEL);
}

void writer_next_file(struct perf_writer *writer)
{
	compress(writer, writer->unpacked.length);
	if (!writer->file)
		end_own_record(writer, USER_RECORD_FINISHED_INIT, 0);
	ZSTD_CCtx_reset(writer->zstd, ZSTD_reset_session_only);
	writer->file++;
	require(writer->file < MAX_FILES, "write so many files");
}

size_t writer_offset(const struct perf_writer *writer)
{
	return writer->files[0].length;
}

struct buffer *writer_finish(struct perf_writer *writer)
{
	if (!writer->finished) {
		compress(writer, writer->unpacked.length);
		if (!writer->options.pipe)
			finish_file(writer);
	}
	writer->finished = true;
	return writer->files;
}

static void save_file(const struct buffer *contents, const char *path)
{
	FILE *file = fopen(path, "we");

	require(file && !contents->failed, "create a file");
	if (contents->length)
		require(fwrite(contents->data, contents->length, 1, file) == 1, "write a file");
	require(fclose(file) == 0, "write a file");
}

void writer_save(struct perf_writer *writer, const char *path)
{
	writer_finish(writer);
	if (!writer->file) {
		save_file(writer->files, path);
		return;
	}

	require(mkdir(path, 0777) == 0 || errno == EEXIST, "create a directory");
	for (size_t i = 0; i <= writer->file; i++) {
		SCOPED(buffer_release) struct buffer name = {};

		buffer_printf(&name, "%s/data", path);
		if (i)
			buffer_printf(&name, ".%zu", i - 1);
		require(!name.failed, "allocate");
		save_file(&writer->files[i], name.data);
	}
}
