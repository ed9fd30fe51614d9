// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/rewrite.h"

#include "base/file.h"
#include "formats/perf/parts.h"
#include "formats/perf/rewrite-header.h"

struct rewriter {
	const struct perf_rewrite *request;
	struct metadata metadata;
	part_list parts;
	struct remapper *remapper;
	uint64_t sample_count;
	struct error *error;
};

static void rewriter_release(struct rewriter *rewriter)
{
	remapper_free(rewriter->remapper);
	parts_release(&rewriter->parts);
	metadata_release(&rewriter->metadata);
}

/* Its time, or failing that its number. */
static uint64_t moment_of_sample(struct rewriter *rewriter, const struct raw_record *record)
{
	struct event_list *events = &rewriter->metadata.events;
	size_t index = events_find_for_sample(events, record->body);
	struct cursor body = record->body;

	if (index == SIZE_MAX)
		return 0;

	uint64_t fields = events->all.items[index].sample_type;

	rewriter->sample_count++;
	if (!(fields & SAMPLE_TIME))
		return rewriter->sample_count;
	cursor_take(&body, size_of_fields(fields, SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID));
	return cursor_u64(&body);
}

/* Leaves stream->attachment at what the file lacks of it. */
static int copy_attachment(struct stream *stream, struct sink *sink, struct error *error)
{
	struct window *window = &stream->file.window;

	while (stream->attachment && !sink->failure) {
		int err = perf_file_fill(&stream->file, 1, error);
		size_t step = (size_t)MIN(stream->attachment, window_length(window));

		if (err || !step)
			return err;
		sink_bytes(sink, window->data + window->start, step);
		window->start += step;
		stream->attachment -= step;
	}
	return 0;
}

static int copy_record(struct rewriter *rewriter, const struct raw_record *record,
		       struct header_copy *copy)
{
	struct remapper *remapper = rewriter->remapper;
	struct sink *sink = copy->sink;
	size_t size = RECORD_HEADER_SIZE + record->body.left;
	uint64_t time = 0;
	int err = 0;

	switch (record->type) {
	case RECORD_SAMPLE:
		if (remapper_has_more(remapper))
			remapper_advance(remapper, sink, moment_of_sample(rewriter, record));
		break;
	case RECORD_MMAP:
	case RECORD_MMAP2:
		events_trailer_time(&rewriter->metadata.events, record->body, &time);
		return remapper_filter(remapper, sink, record, time);
	case RECORD_BUILD_ID:
		if (!remapper_keeps_build_id(remapper, record))
			return 0;
		break;
	case RECORD_ATTR:
		err = metadata_add_record(&rewriter->metadata, record, rewriter->error);
		break;
	case RECORD_AUXTRACE:
		remapper_advance(remapper, sink, 0);
		err = array_push(&copy->trace_index,
				 (struct trace_index_entry){ sink->offset, size });
		break;
	default:
		break;
	}
	sink_bytes(sink, record->body.at - RECORD_HEADER_SIZE, size);
	return err;
}

static int copy_records(struct rewriter *rewriter, struct header_copy *copy)
{
	struct stream *stream = copy->stream;
	struct raw_record record;
	int result = 0;

	stream->keeps_attachments = true;
	while (!copy->sink->failure &&
	       (result = stream_next(stream, &record, rewriter->error)) > 0) {
		uint64_t start = copy->sink->offset;
		size_t indexed = copy->trace_index.count;
		int err = copy_record(rewriter, &record, copy);

		err = err ?: copy_attachment(stream, copy->sink, rewriter->error);
		if (err)
			return err;
		if (stream->attachment) {
			sink_cut(copy->sink, start);
			copy->trace_index.count = indexed;
			return 0;
		}
	}
	return MIN(result, 0);
}

static int copy_part(struct rewriter *rewriter, struct part *part)
{
	const struct perf_rewrite *request = rewriter->request;
	const char *name = part->one_cpu ? path_basename(part->stream.file.name) : "data";
	int fd = request->create(request->data, name, rewriter->error);

	if (fd < 0)
		return fd;

	SCOPED(sink_release) struct sink sink = sink_over(fd, part->stream.big_endian);
	SCOPED(header_copy_release)
	struct header_copy copy = {
		.stream = &part->stream,
		.sink = &sink,
		.remapper = rewriter->remapper,
		.has_cpu_files = rewriter->parts.count > 1,
	};
	int err = part->one_cpu ? 0 : header_copy_begin(&copy, rewriter->error);

	err = err ?: copy_records(rewriter, &copy);
	if (!err && !part->one_cpu) {
		/* perf sorts the records of a directory only when it has read them all. */
		remapper_advance(rewriter->remapper, &sink, REMAP_FOREVER);
		err = header_copy_end(&copy, rewriter->error);
	}
	if (err)
		return err;
	if (part->stream.file.changed)
		return fail(rewriter->error, ESTALE,
			    "%s: the file changed while it was read; try again",
			    part->stream.file.name);

	err = sink_close(&sink);
	if (err)
		return fail(rewriter->error, -err, "%s/%s: %s", request->destination, name,
			    strerror(-err));
	return 0;
}

int perf_rewrite(const struct perf_rewrite *request, struct error *error)
{
	SCOPED(rewriter_release)
	struct rewriter rewriter = {
		.request = request,
		.metadata.kernel = kernel_choose(request->source),
		.metadata.name = request->source->name,
		.error = error,
	};
	int err = parts_open(&rewriter.parts, request->source->path, &rewriter.metadata, error);

	err = err ?: remapper_new(request, &rewriter.metadata, &rewriter.remapper);
	for (size_t i = 0; !err && i < rewriter.parts.count; i++)
		err = copy_part(&rewriter, &rewriter.parts.items[i]);
	return err;
}
