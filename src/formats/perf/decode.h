/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns records as they were written into items that can wait in the queue. */
#pragma once

#include "base/span.h"
#include "formats/perf/counters.h"
#include "formats/perf/metadata.h"
#include "formats/perf/queue.h"

enum item_kind {
	ITEM_SAMPLE,
	ITEM_COUNTERS, /* a sample that stands for one of each counter that has moved */
	ITEM_MAPPING,
	ITEM_CODE,
	ITEM_COMM,
	ITEM_FORK,
};

struct item {
	enum item_kind kind;
	union {
		uint32_t event; /* of a sample, by index */
		struct {
			uint16_t count; /* of the values that follow the sample's frames */
			bool per_thread;
			bool unwanted; /* of another kernel, but it moves the counters too */
		} counters;
		bool of_default_guest; /* a mapping */
	};
	union {
		struct perf_record record; /* a sample still lacks its two names */
		struct {
			int32_t tid;
			int32_t parent_tid; /* of a fork */
			const char *name; /* of a comm */
		} thread;
	};
	uint64_t tail[]; /* the frames or the text that the above point to */
};

static inline const struct counter_value *item_counters(const struct item *item)
{
	return (const void *)(item->record.sample.frames + item->record.sample.frame_count);
}

/* Starts zeroed but for the first three fields. */
struct decoder {
	struct metadata *metadata;
	struct queue *queue;
	const struct span *wanted_callers;
	uint64_t host_samples;
	uint64_t guest_samples;
	bool filters_samples;
	uint64_t queued_samples;
	uint64_t unreadable;
	uint64_t lost_records; /* by LOST */
	uint64_t lost_samples; /* by LOST_SAMPLES */
};

/*
 * Queues an item if the record matters to the chosen kernel. @latest is the highest time so far
 * in the record's file: it is kept up to date, and stands in where a record has no time.
 */
int decode_record(struct decoder *decoder, const struct raw_record *record, uint64_t *latest,
		  struct error *error);

/* Warns of samples that were lost, unreadable, or not of the kernel that was asked for. */
void decode_report(const struct decoder *decoder, const struct log *log);
