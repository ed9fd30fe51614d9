// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * A batch goes in rounds. The calling thread picks each module's next candidate, as libkmod and
 * the catalogs are for one thread only; then all of those are opened side by side.
 */
#include <string.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "files/places.h"

/* For one wanted module. */
struct file_search {
	struct candidate_list list;
	size_t tried; /* how many of the list's candidates */
	off_t next_size; /* of the candidate to try next */
	enum verdict best; /* the one that @found tells of */
	struct found_module *found;
	int err;
};

struct round {
	ARRAY(struct file_search *) searches;
	const struct finder_places *places;
};

int finder_new(const struct finder_places *places, struct finder **ret)
{
	struct finder *finder = calloc(1, sizeof(*finder));

	if (!finder)
		return -ENOMEM;
	finder->places = *places;
	finder->directory_files = (struct catalog){
		.enters_links = true,
		.option = "--module-dir",
		.log = places->log,
	};
	finder->tree_files = finder->directory_files;
	finder->tree_files.root = places->root;
	finder->index.tree = &finder->tree;
	tree_find(&finder->tree, places->root, places->release);
	*ret = finder;
	return 0;
}

void finder_free(struct finder *finder)
{
	if (!finder)
		return;
	module_index_release(&finder->index);
	catalog_release(&finder->directory_files);
	catalog_release(&finder->tree_files);
	arena_release(&finder->paths);
	free(finder);
}

/* Returns 1 if the search has a candidate left that is worth opening. */
static int find_next(struct file_search *search, struct finder *finder)
{
	struct candidate_list *list = &search->list;
	int more = 1;

	if (search->best == VERDICT_CONFIRMED)
		return 0;

	/* A file that no build ID confirms may have rivals of its own place and rank. */
	if (search->best == VERDICT_PLAUSIBLE)
		return search->tried < list->candidates.count &&
		       list->candidates.items[search->tried].rank ==
			       list->candidates.items[search->tried - 1].rank;

	while (more > 0 && search->tried == list->candidates.count)
		more = candidate_list_extend(list, finder);
	return more;
}

static int set_reason(struct found_module *found, const char *reason)
{
	free(found->reason);
	found->reason = reason ? strdup(reason) : NULL;
	return reason && !found->reason ? -ENOMEM : 0;
}

static int weigh(struct file_search *search, const struct judgement *judgement)
{
	struct stored_file *file = judgement->file;
	struct found_module *found = search->found;
	struct error rival;

	if (judgement->verdict > search->best) {
		search->best = judgement->verdict;
		found->file = file;
		found->one_of_several = false;
		return set_reason(found, file ? NULL : judgement->cause.message);
	}
	if (!file || judgement->verdict < search->best ||
	    object_is_same_build(found->file->object, file->object))
		return 0;

	found->one_of_several = true;
	error_set(&rival,
		  "%s was taken, but %s is another build, and no build ID tells which is loaded; "
		  "name the loaded one with --module-file",
		  found->file->object->path, file->object->path);
	return set_reason(found, rival.message);
}

static void try_next(void *data, size_t index)
{
	const struct round *round = data;
	struct file_search *search = round->searches.items[index];
	const struct candidate *candidate = &search->list.candidates.items[search->tried++];
	struct judgement judgement;

	search->err = candidate_try(candidate, search->list.wanted, round->places, &judgement);
	search->err = search->err ?: weigh(search, &judgement);
}

static int compare_larger_first(const void *a, const void *b)
{
	return COMPARE((*(struct file_search *const *)b)->next_size,
		       (*(struct file_search *const *)a)->next_size);
}

/* A large file that starts last would leave all other threads waiting for it. */
static void put_largest_first(struct round *round)
{
	array_for_each(entry, &round->searches) {
		struct file_search *search = *entry;
		const struct candidate *next = &search->list.candidates.items[search->tried];
		struct stat status;

		search->next_size = 0;
		if (!next->fault && stat(next->path, &status) == 0)
			search->next_size = status.st_size;
	}
	array_sort(&round->searches, compare_larger_first);
}

static int run_rounds(struct finder *finder, struct file_search *searches, size_t count)
{
	SCOPED(array_release) struct round round = { .places = &finder->places };

	do {
		round.searches.count = 0;
		for (size_t i = 0; i < count; i++) {
			int more = searches[i].err ?: find_next(&searches[i], finder);

			if (more < 0 || (more && array_push(&round.searches, &searches[i])))
				return -ENOMEM;
		}
		put_largest_first(&round);
		parallel_for(round.searches.count, try_next, &round);
	} while (round.searches.count);
	return 0;
}

static void describe_absence(const struct finder *finder, const char *name, struct error *reason)
{
	const struct finder_places *places = &finder->places;
	bool has_directories = places->directories && places->directories->count;
	const char *also = has_directories ? " or in --module-dir" : "";

	if (finder->tree.exists)
		error_set(reason, "no file for %s in %s%s", name, finder->tree.path.text, also);
	else if (has_directories)
		error_set(reason, "no file for %s in --module-dir", name);
	else if (places->release)
		error_set(reason, "no file for %s, as %s has no lib/modules/%s", name, places->root,
			  places->release);
	else
		error_set(reason, "no file for %s, as no tree of modules is known", name);
}

static int conclude(const struct file_search *search, const struct finder *finder)
{
	struct found_module *found = search->found;
	struct error reason;

	if (found->file) {
		found->status = KMODMAP_STATUS_OK;
		return 0;
	}
	if (search->best == VERDICT_OTHER_BUILD)
		found->status = KMODMAP_STATUS_WRONG_FILE;
	found->absent = search->best == VERDICT_NONE;
	if (found->absent)
		describe_absence(finder, search->list.wanted->name, &reason);
	error_set(&reason,
		  "%s; name the module's file with --module-file, or its folder with --module-dir",
		  found->absent ? reason.message : found->reason);
	return set_reason(found, reason.message);
}

int finder_open(struct finder *finder, const struct wanted_module *wanted,
		struct found_module *found, size_t count)
{
	AUTO(free) struct file_search *searches = calloc(count ?: 1, sizeof(*searches));

	for (size_t i = 0; i < count; i++)
		found[i] = (struct found_module){ .status = KMODMAP_STATUS_NO_FILE };
	if (!searches)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		searches[i] = (struct file_search){ .list.wanted = &wanted[i], .found = &found[i] };

	int err = run_rounds(finder, searches, count);

	for (size_t i = 0; i < count; i++) {
		err = err ?: conclude(&searches[i], finder);
		free(searches[i].list.candidates.items);
	}
	return err;
}
