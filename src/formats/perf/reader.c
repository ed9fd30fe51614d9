// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * perf drains one CPU's buffer after another, and then writes FINISHED_ROUND. A record may be
 * older than others of its round or of the round before, but not than any before those. So each
 * round that ends settles the order up to the latest time of the one before it.
 */
#include "formats/perf/reader.h"

#include "formats/perf/decode.h"
#include "formats/perf/parts.h"
#include "formats/perf/perf-limits.h"
#include "formats/perf/threads.h"

/* A file of one CPU marks no rounds. Only an interrupt disorders it, by far fewer than this. */
#define RECORDS_IN_CPU_ROUND 128

#define ENDED UINT64_MAX

struct perf_reader {
	const struct log *log;
	struct metadata metadata;
	part_list parts;
	struct decoder decoder;
	struct queue queue;
	struct pool own_names; /* unless the caller has a pool */
	struct thread_list threads;
	struct counter_list counters;
	struct item *group; /* an ITEM_COUNTERS whose samples are being handed out */
	uint16_t next_member;
	uint64_t last_sample_time;
	uint64_t samples_read;
	bool has_times; /* as of the first sample */
	bool overflowed; /* the queue was full */
	bool disordered; /* and that let a sample out too early */
	bool all_read;
	bool reported;
	int failure; /* repeated to a caller who goes on after it */
	struct error error;
};

int perf_open(const struct perf_source *source, const struct log *log, struct perf_reader **ret,
	      struct error *error)
{
	AUTO(perf_close) struct perf_reader *reader = calloc(1, sizeof(*reader));

	if (!reader)
		return -ENOMEM;

	reader->log = log;
	reader->metadata.name = source->name;
	reader->metadata.kernel = kernel_choose(source);
	reader->decoder.metadata = &reader->metadata;
	reader->decoder.queue = &reader->queue;
	reader->decoder.wanted_callers = source->wanted_callers;
	reader->threads.names = source->names ?: &reader->own_names;

	int err = parts_open(&reader->parts, source->path, &reader->metadata, error);

	if (err)
		return err;

	reader->metadata.header.rereadable = reader->parts.items[0].stream.file.seekable;
	*ret = TAKE(reader);
	return 0;
}

int perf_reopen(const struct perf_reader *old, const struct perf_source *source,
		const struct log *log, struct perf_reader **ret, struct error *error)
{
	AUTO(perf_close) struct perf_reader *reader = NULL;
	int err = perf_open(source, log, &reader, error);

	if (err)
		return err;

	bool same = reader->parts.count == old->parts.count;

	for (size_t i = 0; same && i < old->parts.count; i++)
		same = perf_file_is_same(&old->parts.items[i].stream.file,
					 &reader->parts.items[i].stream.file);
	if (!same)
		return fail(error, ESTALE, "%s: the file changed while it was read; try again",
			    old->metadata.name);
	*ret = TAKE(reader);
	return 0;
}

void perf_close(struct perf_reader *reader)
{
	if (!reader)
		return;
	threads_release(&reader->threads);
	pool_release(&reader->own_names);
	counters_release(&reader->counters);
	queue_release(&reader->queue);
	parts_release(&reader->parts);
	metadata_release(&reader->metadata);
	free(reader);
}

/* Queues the rest of a part's round, or as much of it as fits. */
static int read_round(struct perf_reader *reader, struct part *part)
{
	size_t left = part->one_cpu ? RECORDS_IN_CPU_ROUND : SIZE_MAX;
	struct raw_record record;

	for (; left; left--) {
		if (queue_is_full(&reader->queue)) {
			reader->overflowed = true;
			return 0;
		}
		if (reader->decoder.filters_samples)
			stream_skip_samples(&part->stream, *reader->decoder.wanted_callers);

		int got = stream_next(&part->stream, &record, &reader->error);

		if (got <= 0) {
			part->settled = ENDED;
			return got;
		}
		if (record.type == RECORD_FINISHED_ROUND)
			break;

		int err = decode_record(&reader->decoder, &record, &part->latest, &reader->error);

		if (err)
			return err;
	}
	part->settled = part->latest_of_last_round;
	part->latest_of_last_round = part->latest;
	return 0;
}

static struct part *furthest_behind(const part_list *parts)
{
	struct part *behind = parts->items;

	for (size_t i = 1; i < parts->count; i++)
		if (parts->items[i].settled < behind->settled)
			behind = &parts->items[i];
	return behind;
}

/* As many rounds as there are parts, so that the cost of sorting does not grow with them. */
static int read_more(struct perf_reader *reader)
{
	struct part *part = furthest_behind(&reader->parts);

	for (size_t i = 0; i < reader->parts.count && part->settled != ENDED; i++) {
		int err = read_round(reader, part);

		if (err)
			return err;
		part = furthest_behind(&reader->parts);
	}
	reader->all_read = part->settled == ENDED;
	return queue_settle(&reader->queue, part->settled);
}

static int name_sample(struct perf_reader *reader, struct kmodmap_sample *sample, size_t index)
{
	struct event *event = &reader->metadata.events.all.items[index];

	if (!event->pooled_name &&
	    !(event->pooled_name = pool_add(reader->threads.names, event->name)))
		return -ENOMEM;
	if (sample->time != KMODMAP_UNKNOWN) {
		reader->disordered |= reader->overflowed && sample->time < reader->last_sample_time;
		reader->last_sample_time = sample->time;
	}
	sample->event = event->pooled_name;
	return threads_name(&reader->threads, sample->tid, &sample->comm);
}

/* Returns 1 after making the item the sample of its next counter that has moved, or 0. */
static int next_in_group(struct perf_reader *reader, struct item *item)
{
	struct kmodmap_sample *sample = &item->record.sample;
	int32_t tid = item->counters.per_thread ? sample->tid : -1;

	reader->group = item;
	while (reader->next_member < item->counters.count) {
		const struct counter_value *value = &item_counters(item)[reader->next_member++];
		size_t event = events_find_listed(&reader->metadata.events, value->id);

		if (event == SIZE_MAX) {
			reader->decoder.unreadable++;
			continue;
		}

		int err = counters_advance(&reader->counters, value, tid, &sample->period);

		if (err)
			return err;
		if (sample->period && !item->counters.unwanted)
			return name_sample(reader, sample, event) ?: 1;
	}
	reader->group = NULL;
	reader->next_member = 0;
	return 0;
}

/* Does what an item calls for when its time has come. Returns 1 if it is for the caller, or 0. */
static int apply(struct perf_reader *reader, struct item *item)
{
	int result = 0;

	switch (item->kind) {
	case ITEM_MAPPING:
		return !(item->of_default_guest && reader->metadata.kernel.guest_has_mappings);
	case ITEM_CODE:
		return 1;
	case ITEM_SAMPLE:
		result = name_sample(reader, &item->record.sample, item->event) ?: 1;
		break;
	case ITEM_COUNTERS:
		result = next_in_group(reader, item);
		break;
	case ITEM_COMM:
		result = threads_rename(&reader->threads, item->thread.tid, item->thread.name);
		break;
	case ITEM_FORK:
		result = threads_fork(&reader->threads, item->thread.tid, item->thread.parent_tid);
		break;
	}

	if (result == -E2BIG)
		return fail(&reader->error, E2BIG, "%s: more than the limit of %zu threads",
			    reader->metadata.name, LIMIT_PERF_THREADS);
	return result;
}

static void report(const struct perf_reader *reader)
{
	array_for_each(part, &reader->parts)
		stream_report(&part->stream, reader->log);
	metadata_report(&reader->metadata, reader->log);
	decode_report(&reader->decoder, reader->log);
	if (reader->disordered)
		log_warning(
			reader->log,
			"%s: too far out of time order to sort in %zu MiB; some samples may get the thread name or generated code of another moment",
			reader->metadata.name, LIMIT_PERF_QUEUE >> 20);
}

static void set_moment(struct perf_reader *reader, struct perf_record *record)
{
	if (!reader->samples_read)
		reader->has_times = events_have_times(&reader->metadata.events);
	if (!reader->has_times)
		record->moment = reader->samples_read;
	else if (record->kind == PERF_GOT_SAMPLE)
		record->moment = reader->last_sample_time;
	record->moment = MIN(record->moment, PERF_LAST_MOMENT);
	reader->samples_read += record->kind == PERF_GOT_SAMPLE;
}

const struct perf_record *perf_next_quietly(struct perf_reader *reader)
{
	while (!reader->failure) {
		struct item *item = reader->group ?: queue_take(&reader->queue);

		if (!item && reader->all_read)
			break;

		int result = item ? apply(reader, item) : read_more(reader);

		if (item && result > 0) {
			set_moment(reader, &item->record);
			return &item->record;
		}
		reader->failure = result;
	}
	return NULL;
}

int perf_next(struct perf_reader *reader, const struct perf_record **record, struct error *error)
{
	*record = perf_next_quietly(reader);
	if (*record)
		return 1;
	if (reader->failure)
		*error = reader->error;
	else if (!reader->reported)
		report(reader);
	reader->reported = true;
	return reader->failure;
}

const struct perf_header *perf_header(const struct perf_reader *reader)
{
	return &reader->metadata.header;
}

const struct build_id *perf_build_id(const struct perf_reader *reader, const char *path)
{
	return metadata_build_id(&reader->metadata, path);
}

double perf_progress(const struct perf_reader *reader)
{
	double done = 0;
	double total = 0;

	if (!reader->metadata.header.rereadable)
		return -1;

	array_for_each(part, &reader->parts) {
		const struct perf_file *file = &part->stream.file;

		if (file->size == PERF_SIZE_UNKNOWN) {
			done += (double)file->fetched;
			total += (double)file->status.st_size;
		} else {
			done += (double)MIN(perf_file_position(file), file->size);
			total += (double)MIN(file->limit, file->size);
		}
	}
	return reader->all_read || done >= total ? 1 : done / total;
}
