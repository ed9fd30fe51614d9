/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * With "perf record -e EVENT:S", a sample holds the running totals of a group of counters. Each
 * member's period is the change since its last sample. A zeroed list is empty.
 */
#pragma once

#include "base/array.h"
#include "base/memo.h"

struct counter_value {
	uint64_t id;
	uint64_t total;
};

struct counter_list {
	ARRAY(uint64_t) totals;
	struct memo by_id;
};

void counters_release(struct counter_list *counters);

/*
 * Notes a new total, and gives the change. Counters that threads inherit are kept apart by @tid.
 * Returns 0, -ENOMEM, or an undescribed -E2BIG past LIMIT_PERF_THREADS.
 */
int counters_advance(struct counter_list *counters, const struct counter_value *value, int32_t tid,
		     uint64_t *change);
