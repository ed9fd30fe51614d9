// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/array.h"

#include <string.h>

#include "base/macros.h"

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t grown = MAX(wanted, *capacity + *capacity / 2 + 8);
	void *items;

	memcpy(&items, items_pointer, sizeof(items));
	items = reallocarray(items, grown, item_size);
	if (!items)
		return false;

	memcpy(items_pointer, &items, sizeof(items));
	*capacity = grown;
	return true;
}

int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}
