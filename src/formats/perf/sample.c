// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/sample.h"

static inline void skip_counter_values(struct cursor *body, uint64_t format)
{
	uint64_t count = format & READ_GROUP ? cursor_u64(body) : 1;
	uint64_t value_size = sizeof(uint64_t) + size_of_fields(format, READ_ID | READ_LOST);

	cursor_take(body, size_of_fields(format, READ_TIME_ENABLED | READ_TIME_RUNNING));
	cursor_take(body, MIN(count, UINT16_MAX) * value_size);
}

/* Moves a cursor from the start of a sample to its call chain, and returns how long that is. */
static inline uint64_t seek_chain(struct cursor *body, const struct event *event)
{
	cursor_take(body, event->offsets.end);
	if (event->sample_type & SAMPLE_READ)
		skip_counter_values(body, event->read_format);
	return event->sample_type & SAMPLE_CALLCHAIN ? cursor_u64(body) : 0;
}

/*
 * Copies the addresses that follow the marker @context, or that precede all markers. powerpc
 * repeats the marker at each interrupt, and writes 0 for a frame that it cannot verify.
 */
static uint32_t copy_chain(struct cursor chain, size_t depth, uint64_t context, uint64_t *frames)
{
	bool inside = true;
	size_t count = 0;

	for (size_t i = 0; i < depth; i++) {
		uint64_t entry = cursor_u64_at(chain, i * sizeof(uint64_t));

		if (entry >= CONTEXT_LOWEST) {
			inside = entry == context;
			if (!inside && count)
				break;
		} else if (inside && entry) {
			frames[count++] = entry;
		}
	}
	return (uint32_t)count;
}

/* @frames has a spare slot in front of the @count that came from the call chain. */
static void begin_at(struct kmodmap_sample *sample, uint64_t *frames, uint64_t ip, bool precise)
{
	/*
	 * A chain begins where the interrupt came. For a precise event that is a little past the
	 * sampled address, and still no caller.
	 */
	if (!sample->frame_count || (frames[0] != ip && !precise)) {
		sample->frames = --frames;
		sample->frame_count++;
	}
	frames[0] = ip;
}

/* Mirrors __set_offcpu_sample() in perf's util/evsel.c. Leaves @body at the call chain. */
static uint64_t take_off_cpu_values(struct cursor *body, struct kmodmap_sample *sample)
{
	uint32_t size = cursor_u32(body);

	body->left = MIN(body->left, size);
	sample->pid = (int32_t)cursor_u32(body);
	sample->tid = (int32_t)cursor_u32(body);
	sample->period = cursor_u64(body);
	return cursor_u64(body);
}

bool sample_parse(const struct raw_record *record, const struct event *event, enum cpu_mode kernel,
		  struct kmodmap_sample *sample, uint64_t *frames)
{
	const uint64_t type = event->sample_type;
	const struct sample_offsets at = event->offsets;
	const struct cursor start = record->body;
	struct cursor body = start;
	uint64_t depth = seek_chain(&body, event);

	if (body.overrun)
		return false;

	sample->pid = type & SAMPLE_TID ? (int32_t)cursor_u32_at(start, at.tid) : -1;
	sample->tid = type & SAMPLE_TID ? (int32_t)cursor_u32_at(start, at.tid + sizeof(int32_t)) :
					  -1;
	sample->time = type & SAMPLE_TIME ? cursor_u64_at(start, at.time) : KMODMAP_UNKNOWN;
	sample->cpu = type & SAMPLE_CPU ? (int32_t)cursor_u32_at(start, at.cpu) : -1;
	sample->period = type & SAMPLE_PERIOD ? cursor_u64_at(start, at.period) : event->period;
	if (event->off_cpu) {
		cursor_take(&body, MIN(depth, UINT16_MAX) * sizeof(uint64_t));
		depth = take_off_cpu_values(&body, sample);
	}
	if (body.overrun || depth > body.left / sizeof(uint64_t))
		return false;

	sample->frames = ++frames;
	sample->frame_count = 0;
	sample->in_guest = kernel == MODE_KERNEL && is_guest_mode(record_mode(record));
	if (record_mode(record) != kernel)
		return true;

	uint64_t context = kernel == MODE_KERNEL ? CONTEXT_KERNEL : CONTEXT_GUEST_KERNEL;

	sample->frame_count = copy_chain(body, (size_t)depth, context, frames);
	/* The address of an off-CPU sample is only where the scheduler reported it. */
	if (type & SAMPLE_IP && !event->off_cpu)
		begin_at(sample, frames, cursor_u64_at(start, at.ip), event->precise);
	return true;
}

uint32_t sample_counters(const struct raw_record *record, const struct event *event,
			 struct counter_value *values)
{
	const uint64_t format = event->read_format;
	const size_t times_size = size_of_fields(format, READ_TIME_ENABLED | READ_TIME_RUNNING);
	const bool is_group = format & READ_GROUP;
	struct cursor body = record->body;

	cursor_take(&body, event->offsets.end);

	uint32_t count = is_group ? (uint32_t)cursor_u64(&body) : 1;

	/* The times come before a group's values, but between a lone value and its ID. */
	cursor_take(&body, is_group ? times_size : 0);
	for (uint32_t i = 0; i < count; i++) {
		values[i].total = cursor_u64(&body);
		cursor_take(&body, is_group ? 0 : times_size);
		values[i].id = cursor_u64(&body);
		cursor_take(&body, size_of_fields(format, READ_LOST));
	}
	return count;
}
