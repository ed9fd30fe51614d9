// SPDX-License-Identifier: LGPL-2.1-or-later
/* Scores the bases at which one file may have been loaded. */
#include "layout/calls/score.h"

struct match {
	uint64_t base;
	uint64_t frame;
};

typedef ARRAY(struct match) match_array;

int frame_index_init(struct frame_index *frames, const pair_array *pairs)
{
	*frames = (struct frame_index){ .pairs = pairs };
	frames->by_offset = calloc(pairs->count + 1, sizeof(*frames->by_offset));
	if (!frames->by_offset)
		return -ENOMEM;

	array_for_each(pair, pairs)
		frames->starts[pair->frame % SMALLEST_PAGE]++;
	for (size_t offset = 1; offset <= SMALLEST_PAGE; offset++)
		frames->starts[offset] += frames->starts[offset - 1];
	for (uint32_t i = (uint32_t)pairs->count; i--;)
		frames->by_offset[--frames->starts[pairs->items[i].frame % SMALLEST_PAGE]] = i;
	return 0;
}

void frame_index_release(struct frame_index *frames)
{
	free(frames->by_offset);
}

static bool may_follow(const struct frame_pair *pair, const struct call_site *site)
{
	uint64_t base = pair->frame - site->returns_to;

	if (pair->frame <= site->returns_to)
		return false;
	if (pair->above - base - site->callee_start < site->callee_size)
		return true;
	return pair->above_key == site->callee;
}

static int gather_matches(const struct frame_index *frames, const struct call_map *map,
			  match_array *matches)
{
	array_for_each(site, &map->sites) {
		const uint32_t *part = &frames->starts[site->returns_to % SMALLEST_PAGE];

		for (uint32_t i = part[0]; site->callee && i < part[1]; i++) {
			const struct frame_pair *pair = &frames->pairs->items[frames->by_offset[i]];

			if (may_follow(pair, site) &&
			    array_push(matches, (struct match){ pair->frame - site->returns_to,
								pair->frame }))
				return -ENOMEM;
		}
	}
	return 0;
}

static int list_evidence(const struct trial_base *trial, struct guess *guess)
{
	bool may_be_accepted = fit_identifies(&guess->fit) && !fit_contradicts(&guess->fit);
	size_t first;
	size_t end;

	fit_find_pairs(trial, &first, &end);
	for (uint32_t i = (uint32_t)first; i < end; i++) {
		enum pair_fit fit = fit_of_pair(trial, &trial->pairs->items[i]);

		if (fit == PAIR_AGREES && array_push(&guess->agreeing, i))
			return -ENOMEM;
		if (fit == PAIR_STRAYS && may_be_accepted && array_push(&guess->straying, i))
			return -ENOMEM;
	}
	return 0;
}

static int add_guess(const struct trial_base *trial, struct guess guess, guess_array *guesses)
{
	guess.base = trial->base;
	guess.size = trial->map->size;
	guess.seen = fit_span(trial, PAIR_AGREES);
	guess.fit = fit_count(trial, guess.seen);
	if (!guess.fit.agreeing)
		return 0;
	if (array_push(guesses, guess))
		return -ENOMEM;
	return list_evidence(trial, &guesses->items[guesses->count - 1]);
}

static int compare_matches(const void *left, const void *right)
{
	const struct match *a = left;
	const struct match *b = right;

	return COMPARE(a->base, b->base) ?: COMPARE(a->frame, b->frame);
}

static int score_region(const struct frame_index *frames, const struct module_code *code,
			struct guess blank, guess_array *guesses, struct error *error)
{
	SCOPED(call_map_release) struct call_map map = {};
	SCOPED(array_release) match_array matches = {};
	int err = call_map_build(code, blank.region, &map, error);

	err = err ?: gather_matches(frames, &map, &matches);
	array_sort(&matches, compare_matches);
	for (size_t first = 0, end = 0; !err && first < matches.count; first = end) {
		const struct trial_base trial = { &map, matches.items[first].base, frames->pairs };

		while (end < matches.count && matches.items[end].base == trial.base)
			end++;
		/*
		 * Thousands of bases match one frame by chance. For init code even that counts
		 * as a rival, since the init functions of many modules begin alike.
		 */
		if (matches.items[first].frame != matches.items[end - 1].frame ||
		    region_is_init(blank.region))
			err = add_guess(&trial, blank, guesses);
	}
	return err;
}

int score_file(const struct frame_index *frames, const struct module_code *code, size_t file,
	       guess_array *guesses, struct error *error)
{
	const struct guess core = { .file = file, .region = KMODMAP_REGION_TEXT };
	const struct guess init = { .file = file, .region = KMODMAP_REGION_INIT_TEXT };
	int err = score_region(frames, code, core, guesses, error);

	return err ?: score_region(frames, code, init, guesses, error);
}

void guesses_release(guess_array *guesses)
{
	array_for_each(guess, guesses) {
		free(guess->agreeing.items);
		free(guess->straying.items);
	}
	free(guesses->items);
	*guesses = (guess_array){};
}
