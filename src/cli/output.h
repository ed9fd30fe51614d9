/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Standard output, through one large buffer. A write that fails ends the program. */
#pragma once

#include "cli/append.h"

#define OUTPUT_BATCH ((size_t)64 * 1024)

extern struct buffer output;

void output_flush(void);

/* For the end of each line or row. */
static inline void output_flush_if_full(void)
{
	if (output.length >= OUTPUT_BATCH)
		output_flush();
}

_Noreturn void output_failed(int error);

/* Whether the file is also standard output, so that a filter would never end. If so, says so. */
bool output_is_input(int fd, const char *name);
bool output_is_file(const char *path);
