// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The image's symbols come first and in order, and a module's are in no order. Comparing those
 * would take longer than reading them, so they get a radix sort, and are then merged with the rest.
 */
#include "base/large.h"
#include "base/radix-sort.h"
#include "formats/text/kallsyms.h"

/* @sorted serves as spare room until it is filled. */
static void copy_sorted(const struct kallsym *symbols, size_t count, struct sort_key *keys,
			struct kallsym *sorted)
{
	for (size_t i = 0; i < count; i++)
		keys[i] = (struct sort_key){ (uint32_t)symbols[i].address, (uint32_t)i };
	radix_sort(keys, (struct sort_key *)sorted, count);
	for (size_t i = 0; i < count; i++)
		keys[i].value = (uint32_t)(symbols[keys[i].index].address >> 32);
	radix_sort(keys, (struct sort_key *)sorted, count);
	for (size_t i = 0; i < count; i++)
		memcpy(&sorted[i], &symbols[keys[i].index], sizeof(*sorted));
}

/* Merges the first @left symbols with the @right others, from the back. */
static void merge(struct kallsym *symbols, size_t left, const struct kallsym *others, size_t right)
{
	for (size_t to = left + right; right;) {
		if (left && symbols[left - 1].address > others[right - 1].address)
			symbols[--to] = symbols[--left];
		else
			symbols[--to] = others[--right];
	}
}

int kallsyms_sort(struct kallsyms *table)
{
	struct kallsym *symbols = table->symbols.items;
	size_t left = 1;

	while (left < table->symbols.count && symbols[left - 1].address <= symbols[left].address)
		left++;
	if (left >= table->symbols.count)
		return 0;

	size_t right = table->symbols.count - left;
	AUTO(free)
	struct kallsym *sorted = malloc_large(right * (sizeof(*sorted) + sizeof(struct sort_key)));

	if (!sorted)
		return -ENOMEM;
	copy_sorted(symbols + left, right, (struct sort_key *)(sorted + right), sorted);
	merge(symbols, left, sorted, right);
	return 0;
}
