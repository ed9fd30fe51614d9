// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/macros.h"

#define MAX_THREADS 16

struct work {
	void (*job)(void *data, size_t index);
	void *data;
	size_t count;
	atomic_size_t next;
};

static void *take_jobs(void *argument)
{
	struct work *work = argument;

	for (size_t i; (i = atomic_fetch_add(&work->next, 1)) < work->count;)
		work->job(work->data, i);
	return NULL;
}

static size_t usable_cpus(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus) < 0)
		return MAX_THREADS;
	return MIN((size_t)CPU_COUNT(&cpus), MAX_THREADS);
}

void parallel_for(size_t count, void (*job)(void *data, size_t index), void *data)
{
	struct work work = { .job = job, .data = data, .count = count };
	size_t cpus = count > 1 ? usable_cpus() : 1;
	pthread_t threads[MAX_THREADS];
	size_t started = 0;

	while (started + 1 < MIN(count, cpus) &&
	       pthread_create(&threads[started], NULL, take_jobs, &work) == 0)
		started++;

	take_jobs(&work);
	while (started)
		pthread_join(threads[--started], NULL);
}
