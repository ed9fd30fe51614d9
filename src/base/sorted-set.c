// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/sorted-set.h"

#include <errno.h>
#include <search.h>

#include "base/macros.h"

struct neighbours {
	const void *at_or_below;
	const void *above;
};

struct probe {
	uint64_t key;
	struct neighbours *found;
};

static int compare_keys(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

int sorted_add(struct sorted_set *set, void *item)
{
	return tsearch(item, &set->root, compare_keys) ? 0 : -ENOMEM;
}

void *sorted_get(const struct sorted_set *set, uint64_t key)
{
	void *const *node = tfind(&key, &set->root, compare_keys);

	return node ? *node : NULL;
}

/* A search that never matches passes both neighbours of its key on the way to a leaf. */
static int note_neighbour(const void *data, const void *item)
{
	const struct probe *probe = data;

	if (probe->key < *(const uint64_t *)item) {
		probe->found->above = item;
		return -1;
	}
	probe->found->at_or_below = item;
	return 1;
}

static struct neighbours find_neighbours(const struct sorted_set *set, uint64_t key)
{
	struct neighbours found = {};

	tfind(&(struct probe){ key, &found }, &set->root, note_neighbour);
	return found;
}

void *sorted_at_or_below(const struct sorted_set *set, uint64_t key)
{
	return (void *)find_neighbours(set, key).at_or_below;
}

void *sorted_above(const struct sorted_set *set, uint64_t key)
{
	return (void *)find_neighbours(set, key).above;
}

static void leave(void *item)
{
	(void)item;
}

void sorted_release(struct sorted_set *set, void (*release)(void *item))
{
	tdestroy(set->root, release ?: leave);
	set->root = NULL;
}
