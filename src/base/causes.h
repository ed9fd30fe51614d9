/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gathers the warnings that have one cause into one line, however many modules it touches. */
#pragma once

#include "base/array.h"
#include "base/log.h"
#include "base/string-pool.h"

/* Why a module or a frame goes without names or lines. */
enum cause {
	CAUSE_OTHER_BOOT,
	CAUSE_NO_BASE,
	CAUSE_NO_FILE,
	CAUSE_BAD_FILE,
	CAUSE_OTHER_BUILD,
	CAUSE_REFUTED,
	CAUSE_NO_DEBUG_DATA,
	CAUSE_NO_IMAGE,
	CAUSE_NO_DEBUG_IMAGE,
	CAUSE_NO_SYMBOL,
	CAUSE_UNMAPPED,
	CAUSE_UNLISTED,
	CAUSE_OTHER_NAME,
	CAUSE_NO_LINE,
	CAUSE_CUT,
	CAUSE_UNKNOWN_SHAPE,
	CAUSE_COUNT,
};

/* Zeroed, it is empty. */
struct causes {
	struct gathered_cause {
		const char *message; /* the first since the last flush, or NULL */
		string_array others; /* the modules of the later ones */
		size_t frames;
		struct pool modules; /* all that it was ever given for */
	} all[CAUSE_COUNT];
	bool has_news;
	struct arena messages;
};

/* A warning that waits for log_flush(). Only the first for each cause and @module counts. */
void log_cause(const struct log *log, enum cause cause, const char *module, const char *format, ...)
	PRINTF_LIKE(4);

/* Counts a frame of a text that the cause has left as it was. */
void log_count_frame(const struct log *log, enum cause cause);

void log_flush(const struct log *log);
void causes_release(struct causes *causes);
