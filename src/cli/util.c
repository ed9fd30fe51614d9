// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/util.h"

#include <stdio.h>
#include <stdlib.h>

void out_of_memory(void)
{
	fputs("kmodmap: out of memory\n", stderr);
	exit(EXIT_TROUBLE);
}

void *must_have(void *allocated)
{
	if (!allocated)
		out_of_memory();
	return allocated;
}

void *allocate(size_t count, size_t size)
{
	return must_have(calloc(count ?: 1, size));
}

void *resize(void *items, size_t count, size_t size)
{
	return must_have(reallocarray(items, count, size));
}
