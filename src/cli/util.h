/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every part of the command needs. It cannot share base/, as it sees only kmodmap.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Yields -1, 0 or 1, for qsort(). */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* 2^64 over it: a product with this has well mixed upper bits, for a hash. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* As in grep. */
enum exit_status {
	EXIT_DONE,
	EXIT_NEGATIVE, /* a query failed, or a layout differs */
	EXIT_TROUBLE,
};

_Noreturn void out_of_memory(void);

/* If memory runs out, each of these ends the program with a message. */
void *must_have(void *allocated);
void *allocate(size_t count, size_t size);
void *resize(void *items, size_t count, size_t size);
