// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/large.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *calloc_sparse(size_t size)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *memory = calloc(1, size);

	if (memory && size >= HUGE_PAGE)
		madvise(memory - (uintptr_t)memory % page, size, MADV_NOHUGEPAGE);
	return memory;
}

void *malloc_large(size_t size)
{
	void *memory;

	if (size < HUGE_PAGE)
		return malloc(size);
	if (posix_memalign(&memory, HUGE_PAGE, size))
		return NULL;
	madvise(memory, size, MADV_HUGEPAGE); /* failure is harmless */
	return memory;
}
