/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Structs that begin with a uint64_t key, in the order of their keys. A zeroed set is empty. */
#pragma once

#include <stdint.h>

struct sorted_set {
	void *root;
};

/* The item must stay put, and its key be new. Returns 0 or -ENOMEM. */
int sorted_add(struct sorted_set *set, void *item);

/* These return NULL if there is no such item. */
void *sorted_get(const struct sorted_set *set, uint64_t key);
void *sorted_at_or_below(const struct sorted_set *set, uint64_t key);
void *sorted_above(const struct sorted_set *set, uint64_t key);

/* Calls @release, unless it is NULL, for each item. Leaves the set empty. */
void sorted_release(struct sorted_set *set, void (*release)(void *item));
