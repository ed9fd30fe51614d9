/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resources that are released when their variable leaves its scope. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

/* Follows the prototype of a destructor that accepts NULL, and enables AUTO(destructor). */
#define DEFINE_AUTO(type, destructor)                          \
	static inline void destructor##_at_exit(type *pointer) \
	{                                                      \
		destructor(*pointer);                          \
	}
#define AUTO(destructor) __attribute__((cleanup(destructor##_at_exit)))

/* For a struct held by value: calls release(&variable). */
#define SCOPED(release) __attribute__((cleanup(release)))

/* Hands a pointer to a new owner. */
#define TAKE(pointer)                               \
	({                                          \
		typeof(pointer) taken_ = (pointer); \
		(pointer) = NULL;                   \
		taken_;                             \
	})

static inline void free_at_exit(void *pointer)
{
	free(*(void **)pointer);
}

static inline void close_at_exit(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}
