// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/radix-sort.h"

#include <stdbool.h>
#include <string.h>

#define DIGIT_BITS 11
#define DIGITS (1U << DIGIT_BITS)

static bool keys_are_sorted(const struct sort_key *keys, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (keys[i - 1].value > keys[i].value)
			return false;
	return true;
}

static void sort_by_digit(const struct sort_key *from, struct sort_key *to, size_t count,
			  unsigned int shift)
{
	uint32_t starts[DIGITS] = {};
	uint32_t sum = 0;

	for (size_t i = 0; i < count; i++)
		starts[from[i].value >> shift & (DIGITS - 1)]++;
	for (size_t digit = 0; digit < DIGITS; digit++) {
		sum += starts[digit];
		starts[digit] = sum - starts[digit];
	}
	for (size_t i = 0; i < count; i++)
		to[starts[from[i].value >> shift & (DIGITS - 1)]++] = from[i];
}

void radix_sort(struct sort_key *keys, struct sort_key *spare, size_t count)
{
	struct sort_key *from = keys;

	for (unsigned int shift = 0; shift < 32 && !keys_are_sorted(from, count);
	     shift += DIGIT_BITS) {
		struct sort_key *to = from == keys ? spare : keys;

		sort_by_digit(from, to, count, shift);
		from = to;
	}
	if (from != keys)
		memcpy(keys, from, count * sizeof(*keys));
}
