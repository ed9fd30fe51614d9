// SPDX-License-Identifier: LGPL-2.1-or-later
#include "perf/sample.h"

static void skip_field(struct cursor *body, uint64_t selected)
{
	if (selected)
		cursor_take(body, sizeof(uint64_t));
}

static void skip_counter_values(struct cursor *body, uint64_t format)
{
	uint64_t count = format & READ_GROUP ? cursor_u64(body) : 1;
	uint64_t value_size = sizeof(uint64_t) + size_of_fields(format, READ_ID | READ_LOST);

	cursor_take(body, size_of_fields(format, READ_TIME_ENABLED | READ_TIME_RUNNING));
	cursor_take(body, MIN(count, UINT16_MAX) * value_size);
}

/* Copies the addresses that lie in the context @wanted, as does any that precedes all markers. */
static uint32_t copy_chain(struct cursor chain, uint64_t wanted, uint64_t *frames)
{
	uint64_t context = wanted;
	uint32_t count = 0;

	while (chain.left >= sizeof(uint64_t)) {
		uint64_t entry = cursor_u64(&chain);

		/* powerpc writes 0 for a frame that it cannot vouch for. */
		if (entry >= CONTEXT_LOWEST)
			context = entry;
		else if (entry && context == wanted)
			frames[count++] = entry;
	}
	return count;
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

bool sample_parse(const struct raw_record *record, const struct event *event, enum cpu_mode kernel,
		  struct kmodmap_sample *sample, uint64_t *frames)
{
	const uint64_t type = event->sample_type;
	struct cursor body = record->body;

	skip_field(&body, type & SAMPLE_IDENTIFIER);

	uint64_t ip = type & SAMPLE_IP ? cursor_u64(&body) : 0;

	sample->pid = type & SAMPLE_TID ? (int32_t)cursor_u32(&body) : -1;
	sample->tid = type & SAMPLE_TID ? (int32_t)cursor_u32(&body) : -1;
	sample->time = type & SAMPLE_TIME ? cursor_u64(&body) : 0;
	skip_field(&body, type & SAMPLE_ADDR);
	skip_field(&body, type & SAMPLE_ID);
	skip_field(&body, type & SAMPLE_STREAM_ID);
	sample->cpu = type & SAMPLE_CPU ? (int32_t)cursor_u32(&body) : -1;
	if (type & SAMPLE_CPU)
		cursor_u32(&body); /* reserved */
	sample->period = type & SAMPLE_PERIOD ? cursor_u64(&body) : event->period;
	if (type & SAMPLE_READ)
		skip_counter_values(&body, event->read_format);

	uint64_t depth = type & SAMPLE_CALLCHAIN ? cursor_u64(&body) : 0;

	if (body.overrun || depth > body.left / sizeof(uint64_t))
		return false;

	sample->frames = ++frames;
	sample->frame_count = 0;
	if (record_mode(record) != kernel)
		return true;

	body.left = (size_t)depth * sizeof(uint64_t);
	sample->frame_count = copy_chain(
		body, kernel == MODE_KERNEL ? CONTEXT_KERNEL : CONTEXT_GUEST_KERNEL, frames);
	if (type & SAMPLE_IP)
		begin_at(sample, frames, ip, event->precise);
	return true;
}
