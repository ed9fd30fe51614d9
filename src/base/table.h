/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A hash table from strings to pointers. It owns neither. A zeroed table is empty. */
#pragma once

#include <stddef.h>

struct table {
	struct table_slot *slots;
	size_t count;
	size_t capacity;
};

/* NULL if the key is absent. */
void *table_get(const struct table *table, const char *key);

/* Makes room for @count entries in all, as growing hashes every key again. 0 or -ENOMEM. */
int table_reserve(struct table *table, size_t count);

/* Adds or replaces an entry. Returns 0 or -ENOMEM. */
int table_put(struct table *table, const char *key, void *value);

void table_release(struct table *table);
