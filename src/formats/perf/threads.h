/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What each thread is called at one moment. A list starts zeroed but for @names. */
#pragma once

#include "base/array.h"
#include "base/memo.h"
#include "base/string-pool.h"

struct thread_list {
	ARRAY(struct thread) all;
	struct memo by_tid;
	struct pool *names; /* each is kept once, however many threads come and go */
	size_t names_added;
};

void threads_release(struct thread_list *threads);

/* Each of these returns 0, -ENOMEM, or an undescribed -E2BIG past LIMIT_PERF_THREADS. */
int threads_rename(struct thread_list *threads, int32_t tid, const char *name);
int threads_fork(struct thread_list *threads, int32_t tid, int32_t parent_tid);

/* As in perf, a thread that was never named is ":TID". The name lasts as long as the pool. */
int threads_name(struct thread_list *threads, int32_t tid, const char **name);
