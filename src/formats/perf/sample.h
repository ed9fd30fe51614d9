/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fields of a SAMPLE record. */
#pragma once

#include "formats/perf/counters.h"
#include "formats/perf/events.h"
#include "kmodmap.h"

/* The most frames that a record can yield: its call chain, and the sampled address. */
static inline size_t sample_max_frames(const struct raw_record *record)
{
	return record->body.left / sizeof(uint64_t) + 1;
}

/*
 * Fills in all of @sample but its two names. If it was taken in the mode @kernel, that kernel's
 * frames go to @frames. False if the record is too short for what its event promises.
 */
bool sample_parse(const struct raw_record *record, const struct event *event, enum cpu_mode kernel,
		  struct kmodmap_sample *sample, uint64_t *frames);

/* Whether the event's samples get their periods from counter values. perf needs the IDs too. */
static inline bool event_reads_counters(const struct event *event)
{
	return event->sample_type & SAMPLE_READ && event->read_format & READ_ID;
}

/*
 * Copies the counter values of such a sample, once sample_parse() has accepted it, and returns
 * their number. With the frames, they take no more room than sample_max_frames() allows for.
 */
uint32_t sample_counters(const struct raw_record *record, const struct event *event,
			 struct counter_value *values);
