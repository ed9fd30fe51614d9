/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A range of addresses, or of times. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct span {
	uint64_t from;
	uint64_t until; /* exclusive */
};

static inline bool span_has(struct span span, uint64_t at)
{
	return span.from <= at && at < span.until;
}
