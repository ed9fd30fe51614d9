/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The numbers of the perf.data format. <linux/perf_event.h> lacks those that perf itself adds,
 * and may be older than the recording.
 */
#pragma once

#include "base/cursor.h"

#define MAGIC_LITTLE_ENDIAN "PERFILE2"
#define MAGIC_BIG_ENDIAN "2ELIFREP"
#define MAGIC_SIZE 8
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define FEATURELESS_HEADER_SIZE 72
#define SECTION_SIZE 16
#define FIRST_ATTR_SIZE 64
#define RECORD_HEADER_SIZE 8
#define RECORD_BUILD_ID_SIZE 20

enum record_type {
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_KSYMBOL = 17,
	RECORD_TEXT_POKE = 20,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum cpu_mode {
	MODE_KERNEL = 1,
	MODE_USER = 2,
	MODE_GUEST_KERNEL = 4,
	MODE_GUEST_USER = 5,
};

#define MISC_MODE_MASK 7U
#define MISC_MMAP_BUILD_ID (1U << 14)
#define MISC_BUILD_ID_SIZE (1U << 15)
#define MISC_LOST_TO_FILTER (1U << 15)

#define SAMPLE_IP (1U << 0)
#define SAMPLE_TID (1U << 1)
#define SAMPLE_TIME (1U << 2)
#define SAMPLE_ADDR (1U << 3)
#define SAMPLE_READ (1U << 4)
#define SAMPLE_CALLCHAIN (1U << 5)
#define SAMPLE_ID (1U << 6)
#define SAMPLE_CPU (1U << 7)
#define SAMPLE_PERIOD (1U << 8)
#define SAMPLE_STREAM_ID (1U << 9)
#define SAMPLE_RAW (1U << 10)
#define SAMPLE_IDENTIFIER (1U << 16)

#define READ_TIME_ENABLED (1U << 0)
#define READ_TIME_RUNNING (1U << 1)
#define READ_ID (1U << 2)
#define READ_GROUP (1U << 3)
#define READ_LOST (1U << 4)

/* Markers in a call chain, which say whose frames follow. */
#define CONTEXT_KERNEL ((uint64_t)-128)
#define CONTEXT_GUEST_KERNEL ((uint64_t)-2176)
#define CONTEXT_LOWEST ((uint64_t)-4095)

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
};

#define KSYMBOL_BPF 1
#define KSYMBOL_UNREGISTER 1U
#define EVENT_UPDATE_NAME 2
#define DEFAULT_GUEST_PID 0

/* A record as it was written. */
struct raw_record {
	uint32_t type;
	uint16_t misc;
	struct cursor body;
};

static inline enum cpu_mode record_mode(const struct raw_record *record)
{
	return (enum cpu_mode)(record->misc & MISC_MODE_MASK);
}

static inline bool is_guest_mode(enum cpu_mode mode)
{
	return mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER;
}

/* The bytes taken by those @fields that are in @selected, each being a 64-bit word. */
static inline size_t size_of_fields(uint64_t selected, uint64_t fields)
{
	return sizeof(uint64_t) * (size_t)__builtin_popcountll(selected & fields);
}

/* The NUL-terminated text at a cursor, which stays where it is. NULL if there is no NUL. */
static inline const char *text_at(const struct cursor *cursor)
{
	return cursor->left && memchr(cursor->at, 0, cursor->left) ? (const char *)cursor->at :
								     NULL;
}
