/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <stdint.h>
#include <sys/param.h> /* MIN, MAX and howmany, which evaluate their arguments twice */

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The result that qsort() expects, without the overflow of a subtraction. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Addresses come from untrusted input, so sums stop at the top of the address space. */
static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

/* @multiple is not 0. */
static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
	return value % multiple ? add_saturating(value, multiple - value % multiple) : value;
}

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* Fibonacci hashing, to a number of @bits bits, which is from 1 to 32. */
static inline uint32_t hash_number(uint64_t number, unsigned int bits)
{
	return (uint32_t)(number * GOLDEN_RATIO >> (64 - bits));
}

/* Of any architecture, so every module base is a multiple of it. */
#define SMALLEST_PAGE 4096
