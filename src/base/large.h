/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Large blocks of memory, for which the size of a page matters. */
#pragma once

#include <stddef.h>

/* Like malloc(), for a block that is filled at once. Huge pages save most of its page faults. */
void *malloc_large(size_t size);

/* Like calloc(), for a block that is written only here and there. It takes no huge pages. */
void *calloc_sparse(size_t size);
