/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Growable arrays. A zeroed one is empty; free(array.items) releases it. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

#define ARRAY(type)              \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);

/* Makes room for @wanted items in all; false if memory ran out. */
#define array_reserve(array, wanted)      \
	((wanted) <= (array)->capacity || \
	 array_grow(&(array)->items, &(array)->capacity, wanted, sizeof(typeof(*(array)->items))))

/* Appends a value, which may be a compound literal. Yields 0 or -ENOMEM. */
#define array_push(array, ...)                                                           \
	(array_reserve(array, (array)->count + 1) ?                                      \
		 ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, 0) : \
		 -ENOMEM)

#define array_sort(array, compare)                                                                 \
	((array)->count ?                                                                          \
		 qsort((array)->items, (array)->count, sizeof(typeof(*(array)->items)), compare) : \
		 (void)0)

/* @item points at each element in turn. */
#define array_for_each(item, array)                          \
	for (typeof(*(array)->items) *item = (array)->items; \
	     (item) && (item) < (array)->items + (array)->count; (item)++)

/* How many items have @field <= @key, in an array sorted by that field. */
#define array_upper_bound(array, field, key)                        \
	({                                                          \
		size_t low_ = 0;                                    \
		size_t high_ = (array)->count;                      \
		while (low_ < high_) {                              \
			size_t middle_ = (low_ + high_) / 2;        \
			if ((array)->items[middle_].field <= (key)) \
				low_ = middle_ + 1;                 \
			else                                        \
				high_ = middle_;                    \
		}                                                   \
		low_;                                               \
	})

/* For SCOPED(): every ARRAY begins with its items. */
static inline void array_release(void *array)
{
	free(*(void **)array);
}

/* Strings that the array does not own. */
typedef ARRAY(const char *) string_array;

/* For array_sort() of a string_array. */
int compare_strings(const void *a, const void *b);
