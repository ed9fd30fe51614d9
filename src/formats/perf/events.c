// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/events.h"

#include <inttypes.h>

#include "formats/perf/perf-limits.h"

enum attr_type {
	TYPE_HARDWARE,
	TYPE_SOFTWARE,
	TYPE_TRACEPOINT,
	TYPE_RAW = 4,
};

#define SOFTWARE_BPF_OUTPUT 10
#define OFF_CPU_EVENT "offcpu-time"

enum attr_flag {
	FLAG_INHERIT = 1,
	FLAG_FREQUENCY = 10,
	FLAG_PRECISE_LOW = 15,
	FLAG_PRECISE_HIGH = 16,
	FLAG_SAMPLE_ID_ALL = 18,
};

void events_release(struct event_list *events)
{
	free(events->all.items);
	free(events->ids.items);
	arena_release(&events->names);
}

static const char *name_from_attr(struct arena *names, uint32_t type, uint64_t config)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",
	};

	if (type == TYPE_HARDWARE && config < ARRAY_SIZE(hardware))
		return arena_strdup(names, hardware[config]);
	if (type == TYPE_SOFTWARE && config < ARRAY_SIZE(software))
		return arena_strdup(names, software[config]);
	if (type == TYPE_TRACEPOINT)
		return arena_printf(names, "tracepoint-%" PRIu64, config);
	if (type == TYPE_RAW)
		return arena_printf(names, "r%" PRIx64, config);
	return arena_printf(names, "type-%" PRIu32 "/config=0x%" PRIx64 "/", type, config);
}

/* The flags are bit fields, which a big-endian compiler fills in from the top. */
static bool has_flag(uint64_t flags, enum attr_flag flag, bool big_endian)
{
	return flags >> (big_endian ? 63 - flag : flag) & 1;
}

static struct sample_offsets lay_out_sample(uint64_t type)
{
	struct sample_offsets at;

	at.ip = (uint8_t)size_of_fields(type, SAMPLE_IDENTIFIER);
	at.tid = (uint8_t)(at.ip + size_of_fields(type, SAMPLE_IP));
	at.time = (uint8_t)(at.tid + size_of_fields(type, SAMPLE_TID));
	at.id = (uint8_t)(at.time + size_of_fields(type, SAMPLE_TIME | SAMPLE_ADDR));
	at.cpu = (uint8_t)(at.id + size_of_fields(type, SAMPLE_ID | SAMPLE_STREAM_ID));
	at.period = (uint8_t)(at.cpu + size_of_fields(type, SAMPLE_CPU));
	at.end = (uint8_t)(at.period + size_of_fields(type, SAMPLE_PERIOD));
	return at;
}

static struct event parse_attr(struct cursor attr, struct arena *names)
{
	uint32_t type = cursor_u32(&attr);
	struct event event = {};

	cursor_u32(&attr); /* size */

	uint64_t config = cursor_u64(&attr);

	event.name = name_from_attr(names, type, config);
	event.bpf_output = type == TYPE_SOFTWARE && config == SOFTWARE_BPF_OUTPUT;
	event.period = cursor_u64(&attr);
	event.sample_type = cursor_u64(&attr);
	event.offsets = lay_out_sample(event.sample_type);
	event.read_format = cursor_u64(&attr);

	uint64_t flags = cursor_u64(&attr);

	if (!event.period || has_flag(flags, FLAG_FREQUENCY, attr.big_endian))
		event.period = 1;
	event.precise = has_flag(flags, FLAG_PRECISE_LOW, attr.big_endian) ||
			has_flag(flags, FLAG_PRECISE_HIGH, attr.big_endian);
	event.has_trailer = has_flag(flags, FLAG_SAMPLE_ID_ALL, attr.big_endian);
	event.inherited = has_flag(flags, FLAG_INHERIT, attr.big_endian);
	return event;
}

static size_t id_offset(const struct event *event)
{
	if (event->sample_type & SAMPLE_IDENTIFIER)
		return 0;
	return event->sample_type & SAMPLE_ID ? event->offsets.id : SIZE_MAX;
}

int events_add(struct event_list *events, struct cursor attr, struct cursor ids)
{
	size_t index = events->all.count;

	if (index == LIMIT_PERF_EVENTS ||
	    ids.left / sizeof(uint64_t) > LIMIT_PERF_EVENT_IDS - events->ids.count)
		return -E2BIG;

	struct event event = parse_attr(attr, &events->names);

	if (!event.name || array_push(&events->all, event))
		return -ENOMEM;

	/* perf puts the ID in the same place for all events, or it could not read them itself. */
	if (!index)
		events->id_offset = id_offset(&event);

	events->ids_sorted = false;
	while (ids.left >= sizeof(uint64_t))
		if (array_push(&events->ids, (struct event_id){ cursor_u64(&ids), index }))
			return -ENOMEM;
	return 0;
}

int events_rename(struct event_list *events, size_t index, const char *name)
{
	if (index >= events->all.count || !*name || !strcmp(events->all.items[index].name, name))
		return 0;

	name = arena_strdup(&events->names, name);
	if (!name)
		return -ENOMEM;

	struct event *event = &events->all.items[index];

	event->name = name;
	event->pooled_name = NULL;
	event->off_cpu = event->bpf_output && event->sample_type & SAMPLE_RAW &&
			 !strcmp(name, OFF_CPU_EVENT);
	return 0;
}

static int compare_ids(const void *left, const void *right)
{
	const struct event_id *a = left;
	const struct event_id *b = right;

	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->index, b->index);
}

size_t events_find_listed(struct event_list *events, uint64_t id)
{
	if (!events->ids_sorted)
		array_sort(&events->ids, compare_ids);
	events->ids_sorted = true;

	/* The kernel counts IDs up, so as a rule they have no gaps. */
	uint64_t guess = events->ids.count ? id - events->ids.items[0].id : 0;

	if (guess < events->ids.count && events->ids.items[guess].id == id)
		return events->ids.items[guess].index;

	size_t after = array_upper_bound(&events->ids, id, id);

	return after && events->ids.items[after - 1].id == id ? events->ids.items[after - 1].index :
								SIZE_MAX;
}

size_t events_find(struct event_list *events, uint64_t id)
{
	/* The records that perf makes up have an ID of 0. */
	if (events->all.count <= 1 || !id)
		return events->all.count ? 0 : SIZE_MAX;
	return events_find_listed(events, id);
}

size_t events_find_for_sample(struct event_list *events, struct cursor body)
{
	cursor_take(&body, events->id_offset);

	uint64_t id = cursor_u64(&body);

	return body.overrun && events->all.count > 1 ? SIZE_MAX : events_find(events, id);
}

/* The word of a trailer that has @distance bytes after it; 0 if the record is too short. */
static uint64_t word_from_end(struct cursor body, size_t distance)
{
	cursor_take(&body, (uint64_t)body.left - distance - sizeof(uint64_t));
	return cursor_u64(&body);
}

bool events_have_times(const struct event_list *events)
{
	array_for_each(event, &events->all)
		if (!event->has_trailer || !(event->sample_type & SAMPLE_TIME))
			return false;
	return true;
}

bool events_trailer_time(struct event_list *events, struct cursor body, uint64_t *time)
{
	const uint64_t after_time = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
	const struct event *event = events->all.items;

	if (!events->all.count || !event->has_trailer)
		return false;

	/* Without an identifier, all events have the same trailer. */
	if (event->sample_type & SAMPLE_IDENTIFIER) {
		size_t index = events_find(events, word_from_end(body, 0));

		if (index == SIZE_MAX)
			return false;
		event += index;
	}
	if (!(event->sample_type & SAMPLE_TIME))
		return false;

	*time = word_from_end(body, size_of_fields(event->sample_type, after_time));
	return true;
}
