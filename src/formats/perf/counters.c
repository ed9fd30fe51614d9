// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/counters.h"

#include "formats/perf/perf-limits.h"

void counters_release(struct counter_list *counters)
{
	free(counters->totals.items);
	memo_release(&counters->by_id);
}

/* Mirrors deliver_sample_value() in perf's util/session.c. */
int counters_advance(struct counter_list *counters, const struct counter_value *value, int32_t tid,
		     uint64_t *change)
{
	/* The kernel counts IDs up, so those of one recording differ in their lower half. */
	uint64_t key = value->id ^ (uint64_t)tid << 32;

	if (memo_reserve(&counters->by_id))
		return -ENOMEM;

	struct memo_slot *slot = memo_find(&counters->by_id, key, 1);

	if (!slot->kind) {
		uint32_t index = (uint32_t)counters->totals.count;

		if (index == LIMIT_PERF_THREADS)
			return -E2BIG;
		if (array_push(&counters->totals, 0))
			return -ENOMEM;
		memo_fill(&counters->by_id, slot, key, 1, index);
	}
	*change = value->total - counters->totals.items[slot->result];
	counters->totals.items[slot->result] = value->total;
	return 0;
}
