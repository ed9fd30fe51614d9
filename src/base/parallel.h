/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <stddef.h>

/*
 * Calls job(data, i) once for each i below @count, on as many threads as there are CPUs to run
 * them, and returns when all are done. It cannot fail: with no threads the caller does the work.
 */
void parallel_for(size_t count, void (*job)(void *data, size_t index), void *data);
