// SPDX-License-Identifier: LGPL-2.1-or-later
/* Turns the guesses that stand into loads, and says what became of the others. */
#include <inttypes.h>

#include "lookup/inference.h"

static const struct candidate_file *file_of(const struct inference *inference,
					    const struct guess *guess)
{
	return &inference->files.items[guess->file];
}

int inference_make_load(const struct inference *inference, const struct guess *guess,
			struct load *ret)
{
	const struct candidate_file *file = file_of(inference, guess);
	struct pool *names = &inference->boot->inputs->names;
	size_t count = guess->agreeing.count;
	struct inferred_region *region = arena_alloc(&names->arena,
						     sizeof(*region) + count * sizeof(uint64_t));

	if (!region)
		return -ENOMEM;
	region->region = guess->region;
	array_for_each(index, &guess->agreeing)
		region->calls[region->call_count++] = inference->pairs->items[*index].frame - 1;
	*ret = (struct load){
		.name = file->name,
		.kind = LOAD_INFERRED,
		.start = guess->base,
		.size = guess->size,
		.build_id = file->build_id,
		.when = { guess->loaded.first, guess->loaded.last + 1 },
		.file = file->path,
		.inferred = region,
	};
	return pool_keep(names, &ret->name) ?: pool_keep(names, &ret->file);
}

static int add_accepted(const struct inference *inference, const struct guess *guess,
			load_array *found)
{
	struct load load;

	if (inference_make_load(inference, guess, &load))
		return -ENOMEM;
	log_warning(inference->boot->log,
		    "inferred %s%s at %#" PRIx64 ": %u return addresses follow calls in %s, and %u "
		    "of those call the function above",
		    region_is_init(guess->region) ? "the init code of " : "", load.name, load.start,
		    guess->fit.following, load.file, guess->fit.agreeing);
	return array_push(found, load);
}

static void describe_refusal(const struct inference *inference, const struct guess *guess,
			     struct error *why)
{
	const char *path = file_of(inference, guess)->path;
	const struct fit *fit = &guess->fit;

	if (guess->outcome == GUESS_TIED) {
		const char *rival = file_of(inference, guess->rival)->path;
		bool in_order = strcmp(path, rival) < 0; /* so that both give one message */

		error_set(why,
			  "the code at %#" PRIx64 " is not named: it fits both %s and %s; give a "
			  "--module-dir that holds only the loaded one, and an empty --root",
			  guess->base, in_order ? path : rival, in_order ? rival : path);
	} else if (guess->outcome == GUESS_CONTRADICTED) {
		error_set(why,
			  "the code at %#" PRIx64 " is not named: %u calls in %s agree, but %u "
			  "return addresses follow no call; it may be another build of that module",
			  guess->base, fit->agreeing, path, fit->straying + fit->maybe_straying);
	} else {
		error_set(why,
			  "the code at %#" PRIx64
			  " is not named: %u calls in %s agree, and it takes "
			  "%d, in more than one function; more stacks may settle it",
			  guess->base, fit->agreeing, path, CALLS_TO_IDENTIFY);
	}
}

/* One call agrees by chance, and what lost to an accepted guess needs no word. */
static bool is_worth_telling(const struct inference *inference, const struct guess *guess)
{
	if (guess->fit.agreeing < 2 ||
	    (guess->outcome == GUESS_THIN && fit_contradicts(&guess->fit)))
		return false;
	array_for_each(other, &inference->guesses) {
		bool is_better = other->outcome == GUESS_ACCEPTED ||
				 other->fit.agreeing > guess->fit.agreeing ||
				 (other->fit.agreeing == guess->fit.agreeing && other < guess);

		if (is_better && guesses_share_memory(guess, other) &&
		    spans_overlap(other->seen, guess->seen))
			return false;
	}
	return true;
}

static void tell_of_candidates(const struct inference *inference, bool found_any)
{
	const struct log *log = inference->boot->log;
	size_t of_other_kernel = 0;
	size_t tried = 0;

	array_for_each(candidate, &inference->files) {
		tried += candidate->state == CANDIDATE_TRIED;
		of_other_kernel += candidate->state == CANDIDATE_OF_OTHER_KERNEL;
		if (candidate->state == CANDIDATE_DAMAGED)
			log_warning(log, "--infer leaves out %s", candidate->damage);
	}
	if (of_other_kernel)
		log_warning(log, "--infer leaves out files that are built for another kernel (%zu)",
			    of_other_kernel);
	if (found_any)
		return;
	if (!tried)
		log_warning(log, "nothing was inferred, as there are no module files to try; name "
				 "them with --root or --module-dir");
	else
		log_warning(log,
			    "nothing was inferred: in no file (%zu tried) do %d calls agree with "
			    "the frames; if the module's file is elsewhere, add --module-dir",
			    tried, CALLS_TO_IDENTIFY);
}

int inference_list_results(const struct inference *inference, load_array *found)
{
	bool said_anything = false;

	array_for_each(guess, &inference->guesses) {
		struct error why;

		if (guess->outcome == GUESS_ACCEPTED) {
			if (add_accepted(inference, guess, found))
				return -ENOMEM;
			said_anything = true;
		} else if (is_worth_telling(inference, guess)) {
			describe_refusal(inference, guess, &why);
			log_warning(inference->boot->log, "%s", why.message);
			said_anything = true;
		}
	}
	tell_of_candidates(inference, said_anything);
	return 0;
}
