/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The events of a recording, and which of them a record belongs to. A zeroed list is empty. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "formats/perf/format.h"

/* Where a sample has these fields, if it has them. Its counter values or call chain follow @end. */
struct sample_offsets {
	uint8_t ip;
	uint8_t tid;
	uint8_t time;
	uint8_t id;
	uint8_t cpu;
	uint8_t period;
	uint8_t end;
};

/* What matters here of a perf_event_attr. */
struct event {
	const char *name;
	const char *pooled_name; /* the reader's copy for samples; NULL until it has made one */
	uint64_t sample_type;
	uint64_t read_format;
	uint64_t period; /* of a sample that does not state one */
	struct sample_offsets offsets;
	bool precise; /* the CPU records the address, a moment before the call chain is taken */
	bool has_trailer; /* sample_id_all */
	bool inherited; /* by new threads, each of which then counts for itself */
	bool bpf_output;
	bool off_cpu; /* perf record --off-cpu, in the form that keeps its values in the raw data */
};

struct event_id {
	uint64_t id;
	size_t index;
};

struct event_list {
	ARRAY(struct event) all;
	ARRAY(struct event_id) ids;
	bool ids_sorted;
	size_t id_offset; /* in a sample; SIZE_MAX if samples have no ID */
	struct arena names;
};

void events_release(struct event_list *events);

/* Adds an event, with a name made from @attr. -E2BIG, undescribed, if it passes a limit. */
int events_add(struct event_list *events, struct cursor attr, struct cursor ids);

/* Renames an event, if there is one at @index. 0 or -ENOMEM. */
int events_rename(struct event_list *events, size_t index, const char *name);

/* These three return an index, or SIZE_MAX for none. Only the first insists on a listed ID. */
size_t events_find_listed(struct event_list *events, uint64_t id);
size_t events_find(struct event_list *events, uint64_t id);
size_t events_find_for_sample(struct event_list *events, struct cursor body);

/* Whether every sample and every other record has a time. */
bool events_have_times(const struct event_list *events);

/* The time in the trailer of a record that is not a sample. False if it has none. */
bool events_trailer_time(struct event_list *events, struct cursor body, uint64_t *time);
