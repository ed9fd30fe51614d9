/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every part of the command needs. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Yields -1, 0 or 1, for qsort(). */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* As in grep. */
enum exit_status {
	EXIT_DONE,
	EXIT_NEGATIVE, /* a query failed, or a layout differs */
	EXIT_TROUBLE,
};

/* If memory runs out, each of these ends the program with a message. */
void *must_have(void *allocated);
void *allocate(size_t count, size_t size);
void *resize(void *items, size_t count, size_t size);
