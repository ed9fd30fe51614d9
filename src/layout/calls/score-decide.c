// SPDX-License-Identifier: LGPL-2.1-or-later
/* Which of the guesses of all files stand. */
#include "layout/calls/score.h"

#define CALLS_FOR_KNOWN_MODULE 2

/* The two guesses with the most agreeing calls, of those that one pair agrees with. */
struct backers {
	const struct guess *best;
	const struct guess *second;
};

static bool is_sound_core(const struct guess *guess)
{
	return !region_is_init(guess->region) && fit_identifies(&guess->fit) &&
	       !fit_contradicts(&guess->fit);
}

/* Init code is often one function and runs briefly. Less will do if its module was loaded. */
static bool has_enough_calls(const guess_array *guesses, const struct guess *guess)
{
	if (fit_identifies(&guess->fit))
		return true;
	if (!region_is_init(guess->region) || guess->fit.agreeing < CALLS_FOR_KNOWN_MODULE)
		return false;
	array_for_each(other, guesses)
		if (other->file == guess->file && is_sound_core(other))
			return true;
	return guess->module_is_known;
}

static void judge_alone(const guess_array *guesses, struct guess *guess)
{
	guess->rival = NULL;
	guess->loaded = NO_SAMPLES;
	if (!has_enough_calls(guesses, guess))
		guess->outcome = GUESS_THIN;
	else
		guess->outcome = fit_contradicts(&guess->fit) ? GUESS_CONTRADICTED : GUESS_ACCEPTED;
}

static void back(struct backers *backers, const struct guess *guess)
{
	if (!backers->best || guess->fit.agreeing > backers->best->fit.agreeing)
		*backers = (struct backers){ guess, backers->best };
	else if (!backers->second || guess->fit.agreeing > backers->second->fit.agreeing)
		backers->second = guess;
}

/*
 * Memory is reused, and a call that two files have in common does not tell which was there at the
 * time. So a guess holds from the first to the last of the calls that it alone explains.
 */
static void find_loaded_span(const pair_array *pairs, const struct backers *backers,
			     struct guess *guess)
{
	array_for_each(index, &guess->agreeing) {
		const struct backers *of_pair = &backers[*index];
		const struct guess *rival = of_pair->best == guess ? of_pair->second :
								     of_pair->best;

		if (!rival)
			span_extend(&guess->loaded, pairs->items[*index].seen);
		else if (!guess->rival || rival->fit.agreeing > guess->rival->fit.agreeing)
			guess->rival = rival;
	}
}

static bool covers(const struct guess *guess, uint64_t frame)
{
	return frame - 1 - guess->base < guess->size;
}

/* Whether other code is known to have held the pair's frame, before or after @guess. */
static bool is_of_another(const guess_array *guesses, const struct guess *guess,
			  const struct frame_pair *pair)
{
	array_for_each(other, guesses) {
		bool sound = region_is_init(other->region) ? !fit_contradicts(&other->fit) :
							     is_sound_core(other);
		bool both_before = other->seen.last < guess->seen.first &&
				   pair->seen.last < guess->seen.first;
		bool both_after = other->seen.first > guess->seen.last &&
				  pair->seen.first > guess->seen.last;

		if (covers(other, pair->frame) && sound && (both_before || both_after))
			return true;
	}
	return false;
}

/*
 * Another build of a module fits up to the first function that changed, and so may fit for a while.
 * Frames of other times count against it, unless other code explains them.
 */
static void judge_other_times(const pair_array *pairs, const guess_array *guesses,
			      struct guess *guess)
{
	struct fit fit = guess->fit;
	uint64_t counted = 0;

	array_for_each(index, &guess->straying) {
		const struct frame_pair *pair = &pairs->items[*index];

		if (pair->frame == counted || spans_overlap(pair->seen, guess->seen) ||
		    is_of_another(guesses, guess, pair))
			continue;
		counted = pair->frame;
		fit.straying++;
		if (fit_contradicts(&fit)) {
			guess->fit = fit;
			guess->outcome = GUESS_CONTRADICTED;
			return;
		}
	}
}

static bool collide(const struct guess *a, const struct guess *b)
{
	bool are_one_module = a->file == b->file && a->region == b->region;

	return a != b && (guesses_share_memory(a, b) || are_one_module) &&
	       spans_overlap(a->loaded, b->loaded);
}

static void refuse_collisions(guess_array *guesses)
{
	array_for_each(guess, guesses) {
		if (guess->outcome != GUESS_ACCEPTED)
			continue;
		array_for_each(other, guesses) {
			if (collide(guess, other)) {
				guess->outcome = GUESS_TIED;
				guess->rival = other;
			}
		}
	}
}

int guesses_decide(const pair_array *pairs, guess_array *guesses)
{
	AUTO(free) struct backers *backers = calloc(pairs->count + 1, sizeof(*backers));

	if (!backers)
		return -ENOMEM;

	array_for_each(guess, guesses) {
		judge_alone(guesses, guess);
		array_for_each(index, &guess->agreeing)
			back(&backers[*index], guess);
	}
	array_for_each(guess, guesses) {
		if (guess->outcome == GUESS_ACCEPTED && !region_is_init(guess->region))
			judge_other_times(pairs, guesses, guess);
		if (guess->outcome != GUESS_ACCEPTED)
			continue;
		find_loaded_span(pairs, backers, guess);
		if (guess->loaded.first > guess->loaded.last)
			guess->outcome = GUESS_TIED;
	}
	refuse_collisions(guesses);
	return 0;
}
