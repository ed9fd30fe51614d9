// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/decode.h"

#include "formats/perf/parking.h"
#include <inttypes.h>

#include "formats/perf/perf-limits.h"
#include "formats/perf/sample.h"

static int skip_unreadable(struct decoder *decoder)
{
	decoder->unreadable++;
	return 0;
}

static void enqueue(struct decoder *decoder, size_t tail_size, uint64_t time, uint64_t *latest)
{
	/* To perf, the highest time means that there is none. */
	if (time == UINT64_MAX)
		time = *latest;
	*latest = MAX(*latest, time);
	queue_add(decoder->queue, sizeof(struct item) + tail_size, time);
}

/* Returns 1 if a sample is to be delivered, or 0. */
static int accept_sample(struct decoder *decoder, enum cpu_mode mode, int32_t pid,
			 struct error *error)
{
	struct metadata *metadata = decoder->metadata;

	if (is_guest_mode(mode))
		decoder->guest_samples++;
	else
		decoder->host_samples++;

	if (metadata->kernel.mode == MODE_KERNEL)
		return 1;
	if (!is_guest_mode(mode))
		return 0;
	return kernel_meet_guest(&metadata->kernel, pid, metadata->name, error);
}

/*
 * The first sample tells the mappings of the start from later ones; without times, all do. An
 * off-CPU sample's call chain is not aligned.
 */
static bool can_filter_samples(const struct decoder *decoder)
{
	const struct metadata *metadata = decoder->metadata;

	array_for_each(event, &metadata->events.all)
		if (event->off_cpu && decoder->wanted_callers->until)
			return false;
	return metadata->header.rereadable && events_have_times(&metadata->events);
}

static int decode_sample(struct decoder *decoder, const struct raw_record *record, uint64_t *latest,
			 struct error *error)
{
	struct event_list *events = &decoder->metadata->events;
	size_t index = events_find_for_sample(events, record->body);

	if (index == SIZE_MAX)
		return skip_unreadable(decoder);

	const struct event *event = &events->all.items[index];
	struct item *item = queue_reserve(
		decoder->queue, sizeof(*item) + sample_max_frames(record) * sizeof(uint64_t));

	if (!item)
		return -ENOMEM;

	struct kmodmap_sample *sample = &item->record.sample;

	if (!sample_parse(record, event, decoder->metadata->kernel.mode, sample, item->tail))
		return skip_unreadable(decoder);

	int accepted = accept_sample(decoder, record_mode(record), sample->pid, error);

	if (accepted < 0 || (!accepted && !event_reads_counters(event)))
		return accepted;

	size_t words = (size_t)(sample->frames + sample->frame_count - item->tail);
	size_t tail_size = words * sizeof(uint64_t);

	item->kind = ITEM_SAMPLE;
	item->event = (uint32_t)index;
	item->record.kind = PERF_GOT_SAMPLE;
	if (event_reads_counters(event)) {
		item->kind = ITEM_COUNTERS;
		item->counters.count = (uint16_t)sample_counters(record, event,
								 (void *)(item->tail + words));
		item->counters.per_thread = event->inherited && event->sample_type & SAMPLE_TID;
		item->counters.unwanted = !accepted;
		tail_size += item->counters.count * sizeof(struct counter_value);
	}
	decoder->queued_samples += (uint64_t)accepted;

	if (decoder->wanted_callers && accepted && decoder->queued_samples == 1)
		decoder->filters_samples = can_filter_samples(decoder);
	enqueue(decoder, tail_size, sample->time, latest);
	return 0;
}

/* A record that is not a sample, between being parsed and being queued. */
struct draft {
	struct item *item; /* zeroed, with room in its tail for any text of the record */
	size_t tail_size;
	uint64_t time;
};

/* Copies the text at a cursor into the item. NULL if it is damaged. */
static const char *keep_text(struct draft *draft, const struct cursor *body, size_t limit)
{
	const char *text = text_at(body);
	char *copy = (char *)draft->item->tail;

	if (!text)
		return NULL;

	size_t length = strnlen(text, limit);

	memcpy(copy, text, length);
	copy[length] = '\0';
	draft->tail_size = length + 1;
	return copy;
}

/* What MMAP2 has between the file offset and the path. */
static void take_mmap2_fields(struct cursor *body, uint16_t misc, struct build_id *id)
{
	uint8_t size = cursor_u8(body);

	cursor_take(body, 3); /* reserved */

	const uint8_t *bytes = cursor_take(body, RECORD_BUILD_ID_SIZE);

	cursor_take(body, 2 * sizeof(uint32_t)); /* protection and flags */
	if (misc & MISC_MMAP_BUILD_ID && bytes && size <= RECORD_BUILD_ID_SIZE) {
		id->size = size;
		memcpy(id->bytes, bytes, size);
	}
}

static int accept_mapping(struct metadata *metadata, struct item *item, int32_t pid,
			  struct error *error)
{
	struct kernel_choice *kernel = &metadata->kernel;

	if (kernel->mode == MODE_KERNEL)
		return 1;

	item->of_default_guest = pid == DEFAULT_GUEST_PID;
	if (item->of_default_guest)
		return 1;

	int accepted = kernel_meet_guest(kernel, pid, metadata->name, error);

	kernel->guest_has_mappings |= accepted > 0;
	return accepted;
}

/* This and the next three return 1 if the draft is to be queued, or 0. */
static int parse_mapping(struct decoder *decoder, struct raw_record record, struct draft *draft,
			 struct error *error)
{
	struct perf_mapping *mapping = &draft->item->record.mapping;
	struct cursor *body = &record.body;

	if (record_mode(&record) != decoder->metadata->kernel.mode)
		return 0;

	int32_t pid = (int32_t)cursor_u32(body);

	cursor_u32(body); /* tid */
	mapping->start = cursor_u64(body);
	mapping->length = cursor_u64(body);
	if (is_parked(mapping->start))
		return 0;

	uint64_t file_offset = cursor_u64(body);

	if (record.type == RECORD_MMAP2)
		take_mmap2_fields(body, record.misc, &mapping->build_id);
	mapping->path = keep_text(draft, body, SIZE_MAX);
	if (!mapping->path)
		return skip_unreadable(decoder);

	/* Besides the image and modules there are stand-ins, such as x86's entry trampoline. */
	mapping->reference = kernel_image_reference(mapping->path);
	if (mapping->reference)
		kernel_place_image(mapping, file_offset);
	else if (mapping->path[0] != '/' && mapping->path[0] != '[' &&
		 !strstr(mapping->path, ".ko"))
		return 0;

	/* What perf lists before the first sample was there all along. */
	if (!decoder->queued_samples)
		draft->time = 0;
	draft->item->kind = ITEM_MAPPING;
	draft->item->record.kind = PERF_GOT_MAPPING;
	return accept_mapping(decoder->metadata, draft->item, pid, error);
}

static int parse_code(struct decoder *decoder, struct raw_record record, struct draft *draft)
{
	struct perf_code *code = &draft->item->record.code;

	/* The host's records leave the mode unset. */
	if (is_guest_mode(record_mode(&record)) != is_guest_mode(decoder->metadata->kernel.mode))
		return 0;

	draft->item->kind = ITEM_CODE;
	draft->item->record.kind = PERF_GOT_CODE;
	code->start = cursor_u64(&record.body);
	code->length = cursor_u32(&record.body);
	code->bpf = cursor_u16(&record.body) == KSYMBOL_BPF;
	code->removed = cursor_u16(&record.body) & KSYMBOL_UNREGISTER;
	code->name = keep_text(draft, &record.body, SIZE_MAX);
	return code->name ? 1 : skip_unreadable(decoder);
}

static int parse_comm(struct decoder *decoder, struct cursor body, struct draft *draft)
{
	struct item *item = draft->item;

	item->kind = ITEM_COMM;
	cursor_u32(&body); /* pid */
	item->thread.tid = (int32_t)cursor_u32(&body);
	item->thread.name = keep_text(draft, &body, LIMIT_PERF_THREAD_NAME);
	return item->thread.name ? 1 : skip_unreadable(decoder);
}

static int parse_fork(struct decoder *decoder, struct cursor body, struct draft *draft)
{
	struct item *item = draft->item;

	item->kind = ITEM_FORK;
	cursor_take(&body, 2 * sizeof(uint32_t)); /* pid and the parent's */
	item->thread.tid = (int32_t)cursor_u32(&body);
	item->thread.parent_tid = (int32_t)cursor_u32(&body);
	return body.overrun ? skip_unreadable(decoder) : 1;
}

static int decode_change(struct decoder *decoder, const struct raw_record *record, uint64_t *latest,
			 struct error *error)
{
	size_t size = sizeof(struct item) + record->body.left;
	struct draft draft = { .item = queue_reserve(decoder->queue, size) };
	int keep;

	if (!draft.item)
		return -ENOMEM;

	memset(draft.item, 0, sizeof(*draft.item));
	if (!events_trailer_time(&decoder->metadata->events, record->body, &draft.time))
		draft.time = *latest;

	if (record->type == RECORD_COMM)
		keep = parse_comm(decoder, record->body, &draft);
	else if (record->type == RECORD_FORK)
		keep = parse_fork(decoder, record->body, &draft);
	else if (record->type == RECORD_KSYMBOL)
		keep = parse_code(decoder, *record, &draft);
	else
		keep = parse_mapping(decoder, *record, &draft, error);

	if (draft.item->kind == ITEM_MAPPING || draft.item->kind == ITEM_CODE)
		draft.item->record.moment = draft.time;
	if (keep > 0)
		enqueue(decoder, draft.tail_size, draft.time, latest);
	return MIN(keep, 0);
}

static void count_lost(struct decoder *decoder, struct raw_record record)
{
	if (record.type == RECORD_LOST) {
		cursor_u64(&record.body); /* the event's ID */
		decoder->lost_records = add_saturating(decoder->lost_records,
						       cursor_u64(&record.body));
	} else if (!(record.misc & MISC_LOST_TO_FILTER)) {
		decoder->lost_samples = add_saturating(decoder->lost_samples,
						       cursor_u64(&record.body));
	}
}

int decode_record(struct decoder *decoder, const struct raw_record *record, uint64_t *latest,
		  struct error *error)
{
	switch (record->type) {
	case RECORD_SAMPLE:
		/* stream_skip_samples() leaves the first of each window. */
		if (decoder->filters_samples && !decoder->wanted_callers->until)
			return 0;
		return decode_sample(decoder, record, latest, error);
	case RECORD_MMAP:
	case RECORD_MMAP2:
	case RECORD_KSYMBOL:
	case RECORD_COMM:
	case RECORD_FORK:
		return decode_change(decoder, record, latest, error);
	case RECORD_LOST:
	case RECORD_LOST_SAMPLES:
		count_lost(decoder, *record);
		return 0;
	default:
		return metadata_add_record(decoder->metadata, record, error);
	}
}

static void report_guests(const struct decoder *decoder, const struct log *log)
{
	const struct kernel_choice *kernel = &decoder->metadata->kernel;
	const char *name = decoder->metadata->name;

	if (kernel->mode == MODE_KERNEL) {
		if (decoder->guest_samples && !decoder->host_samples)
			log_warning(log, "%s: all samples are from a guest; use --guest", name);
	} else if (!decoder->guest_samples) {
		log_warning(log, "%s: no samples are from a guest", name);
	} else if (!decoder->queued_samples) {
		log_warning(log, "%s: no samples are from guest %" PRId32 ", only from others",
			    name, kernel->guest_pid);
	}
}

void decode_report(const struct decoder *decoder, const struct log *log)
{
	const char *name = decoder->metadata->name;

	/* Since 6.1, perf ends with LOST_SAMPLES records that sum up the kernel's LOST ones. */
	uint64_t lost = MAX(decoder->lost_records, decoder->lost_samples);

	if (lost)
		log_warning(log, "%s: %" PRIu64 " %s lost while recording", name, lost,
			    lost == 1 ? "sample was" : "samples were");
	if (decoder->unreadable)
		log_warning(log, "%s: skipped %" PRIu64 " damaged record%s", name,
			    decoder->unreadable, decoder->unreadable == 1 ? "" : "s");
	report_guests(decoder, log);
}
