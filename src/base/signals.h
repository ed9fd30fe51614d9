/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <signal.h>

/* Blocks all signals on this thread, and returns the mask that signals_resume() puts back. */
static inline sigset_t signals_hold(void)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	return before;
}

static inline void signals_resume(const sigset_t *before)
{
	pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* The same, until the end of the scope. */
#define SIGNALS_HELD \
	__attribute__((cleanup(signals_resume), unused)) sigset_t held_ = signals_hold()
