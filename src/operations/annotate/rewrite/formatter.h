/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The text that annotating inserts. Names come from untrusted files, so odd bytes are escaped. */
#pragma once

#include "base/buffer.h"
#include "lookup/demangle.h"
#include "lookup/lookup.h"

/* A lack of memory shows in out.failed. */
struct formatter {
	struct buffer out;
	struct demangler demangler;
	bool demangles;
	bool is_structured; /* the line is JSON or a folded stack, and must stay that */
};

void format_name(struct formatter *formatter, const char *name);

/* "SYMBOL+0xOFF", as perf prints it. */
void format_perf_frame(struct formatter *formatter, const struct lookup *lookup);

/* " SYMBOL+0xOFF/0xSIZE [MODULE]", as the kernel prints it. */
void format_kernel_frame(struct formatter *formatter, const struct lookup *lookup);

/* " at FILE:LINE", or with functions " at FILE:LINE in INNER, inlined at FILE:LINE in OUTER". */
void format_source(struct formatter *formatter, const struct kmodmap_source *source);

void formatter_release(struct formatter *formatter);
