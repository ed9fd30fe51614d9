// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/perf/threads.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/perf/perf-limits.h"

#define IDLE_TID 0

struct thread {
	const char *name; /* NULL until it is given or needed */
	bool named; /* by the recording, so that a child inherits it */
};

void threads_release(struct thread_list *threads)
{
	free(threads->all.items);
	memo_release(&threads->by_tid);
}

/* Finds or adds a thread, which stays in place until the next call. */
static inline int get_thread(struct thread_list *threads, int32_t tid, struct thread **ret)
{
	if (memo_reserve(&threads->by_tid))
		return -ENOMEM;

	struct memo_slot *slot = memo_find(&threads->by_tid, (uint32_t)tid, 1);

	if (!slot->kind) {
		const struct thread idle = { .name = "swapper", .named = true };
		uint32_t index = (uint32_t)threads->all.count;

		if (index == LIMIT_PERF_THREADS)
			return -E2BIG;
		if (array_push(&threads->all, tid == IDLE_TID ? idle : (struct thread){}))
			return -ENOMEM;
		memo_fill(&threads->by_tid, slot, (uint32_t)tid, 1, index);
	}
	*ret = &threads->all.items[slot->result];
	return 0;
}

static int keep_name(struct thread_list *threads, const char *name, const char **ret)
{
	if (!table_get(&threads->names->copies, name) &&
	    threads->names_added++ >= LIMIT_PERF_THREADS)
		return -E2BIG;
	*ret = pool_add(threads->names, name);
	return *ret ? 0 : -ENOMEM;
}

int threads_rename(struct thread_list *threads, int32_t tid, const char *name)
{
	struct thread *thread;
	int err = get_thread(threads, tid, &thread);

	if (err)
		return err;
	thread->named = true;
	return keep_name(threads, name, &thread->name);
}

int threads_fork(struct thread_list *threads, int32_t tid, int32_t parent_tid)
{
	struct thread *thread;
	int err = get_thread(threads, parent_tid, &thread);

	if (err)
		return err;

	const char *name = thread->named ? thread->name : NULL;

	err = get_thread(threads, tid, &thread);
	if (err)
		return err;
	thread->name = name;
	thread->named = name != NULL;
	return 0;
}

int threads_name(struct thread_list *threads, int32_t tid, const char **name)
{
	struct thread *thread;
	int err = get_thread(threads, tid, &thread);

	if (err)
		return err;

	if (!thread->name) {
		char number[sizeof(":-2147483648")];

		snprintf(number, sizeof(number), ":%" PRId32, tid);
		err = keep_name(threads, number, &thread->name);
	}
	*name = thread->name;
	return err;
}
