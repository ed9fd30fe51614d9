// SPDX-License-Identifier: LGPL-2.1-or-later
#include "source/records.h"

#include "base/limits.h"

typedef ARRAY(struct load *) load_pointers;

static int compare_build_ids(const void *a, const void *b)
{
	return memcmp(&(*(struct load *const *)a)->record->build_id,
		      &(*(struct load *const *)b)->record->build_id, sizeof(struct build_id));
}

static void drop_build_id(struct load *load)
{
	load->build_id = (struct build_id){};
	load->build_id_was_shared = true;
}

/* Some versions of perf give one module's ID, or the kernel's, to the modules after it. */
static void drop_shared_build_ids(load_pointers *loads, const struct build_id *kernel)
{
	array_sort(loads, compare_build_ids);
	for (size_t i = 0; i < loads->count; i++) {
		struct load *load = loads->items[i];
		struct load *before = i ? loads->items[i - 1] : load;

		if (build_id_matches(&load->record->build_id, kernel))
			drop_build_id(load);
		if (build_id_matches(&load->record->build_id, &before->record->build_id) &&
		    !streq(load->name, before->name)) {
			drop_build_id(load);
			drop_build_id(before);
		}
	}
}

static int compare_starts(const void *a, const void *b)
{
	return COMPARE((*(struct load *const *)a)->start, (*(struct load *const *)b)->start);
}

/* Newer versions of perf cut a mapping at the start of the next, and older ones stretch it there.
 */
static void mark_exact_sizes(load_pointers *loads)
{
	array_sort(loads, compare_starts);
	for (size_t i = 0; i < loads->count; i++) {
		struct load *load = loads->items[i];
		uint64_t next = i + 1 < loads->count ? loads->items[i + 1]->start : 0;

		load->size_is_exact = !load->start_may_be_text && load->size < LARGEST_MODULE &&
				      load->start + load->size != next;
	}
}

int records_review(load_array *loads, const struct image_info *image)
{
	SCOPED(array_release) load_pointers sorted = {};

	array_for_each(load, loads)
		if (load->record && array_push(&sorted, load))
			return -ENOMEM;
	drop_shared_build_ids(&sorted, &image->build_id);
	mark_exact_sizes(&sorted);
	return 0;
}

int records_find_release(const load_array *loads, struct arena *arena, const char **ret)
{
	*ret = NULL;
	array_for_each(load, loads) {
		const char *at = load->record ? load->record->path : "";

		scan_literal(&at, "/usr");
		if (!scan_literal(&at, "/lib/modules/") || !is_digit(*at) || !strchr(at, '/'))
			continue;
		*ret = arena_strndup(arena, at, strcspn(at, "/"));
		return *ret ? 0 : -ENOMEM;
	}
	return 0;
}
