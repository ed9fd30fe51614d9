/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sorts a kernel's worth of symbols in a fraction of the time that qsort() takes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sort_key {
	uint32_t value;
	uint32_t index; /* of what it stands for */
};

/* Keeps the order of equal values. @spare has room for as many keys. */
void radix_sort(struct sort_key *keys, struct sort_key *spare, size_t count);
