// SPDX-License-Identifier: LGPL-2.1-or-later
/* Turns the guesses that stand into modules, and says what became of the others. */
#include <inttypes.h>

#include "boot/election.h"

int election_lay_out(const struct election *election, const struct object *object,
		     const void *stub_counts, struct layout *layout, struct error *error)
{
	const struct boot *boot = election->boot;
	const struct layout_request request = {
		.object = object,
		.release = boot->release ?: boot->tree,
		.stub_counts = stub_counts,
		.release_is_sure = boot->release,
	};

	return layout_compute(election->loader, &request, layout, error);
}

static const struct nominee *nominee_of(const struct election *election, const struct guess *guess)
{
	return &election->nominees.items[guess->file];
}

static int open_again(const struct election *election, const struct nominee *nominee,
		      struct module *module, struct error *error)
{
	int err = file_store_open(election->boot->inputs->store, nominee->path,
				  &module->choice.file, error);

	if (err)
		return err;

	struct stored_file *file = module->choice.file;

	module->object = file->object;
	if (build_id_conflicts(&file->object->build_id, &nominee->build_id) ||
	    file->object->checksum != nominee->checksum)
		return fail(error, ESTALE, "%s changed while it was read; try again",
			    nominee->path);
	err = stored_file_read_symbols(file, error);
	if (err)
		return err;
	return election_lay_out(election, file->object, file->stub_counts, &module->layout, error);
}

/* Whatever the layout assumed, a section lies where calls in it agree. */
static void confirm_sections(const struct election *election, const struct guess *guess,
			     struct module *module)
{
	array_for_each(index, &guess->agreeing) {
		uint64_t call = election->pairs->items[*index].frame - 1;

		module->layout.sections[module_section_at(module, call)].basis =
			KMODMAP_BASIS_COMPUTED;
	}
}

int election_place(const struct election *election, const struct guess *guess, struct module **ret)
{
	const struct nominee *nominee = nominee_of(election, guess);
	struct module *module = boot_new_module(election->boot,
						&(struct load){ .name = nominee->name });
	struct error cause;
	int err = module ? open_again(election, nominee, module, &cause) : -ENOMEM;

	*ret = NULL;
	if (err == -ENOMEM)
		return err;
	if (err) {
		log_warning(election->boot->log, "%s", cause.message);
		return 0;
	}

	for (uint32_t i = 1; i < module->object->section_count; i++) {
		struct placement *place = &module->layout.sections[i];

		if (place->loaded && place->region == guess->region)
			place->address = guess->base + place->offset;
	}
	module->status = KMODMAP_STATUS_OK;
	module->opened = module->placed = module->settled = true;
	module->base = region_is_init(guess->region) ? 0 : guess->base;
	module->doubt.caveats = CAVEAT_INFERRED;
	if (module_index_sections(module))
		return -ENOMEM;
	confirm_sections(election, guess, module);
	*ret = module;
	return 0;
}

static const char *part_of(const struct guess *guess)
{
	return region_is_init(guess->region) ? "the init code of " : "";
}

static int add_accepted(const struct election *election, const struct guess *guess)
{
	struct stay stay = { guess->base, guess->size, guess->region, guess->loaded, NULL, NULL };
	int err = election_place(election, guess, &stay.module);

	if (err || !stay.module)
		return err;
	log_warning(election->boot->log,
		    "inferred %s%s at %#" PRIx64 ": %u return addresses follow calls in %s, and %u "
		    "of those call the function above",
		    part_of(guess), stay.module->name, guess->base, guess->fit.following,
		    stay.module->object->path, guess->fit.agreeing);
	return array_push(&election->boot->inference.stays, stay);
}

static void describe_refusal(const struct election *election, const struct guess *guess,
			     struct error *why)
{
	const char *path = nominee_of(election, guess)->path;
	const struct fit *fit = &guess->fit;

	if (guess->outcome == GUESS_TIED) {
		const char *rival = nominee_of(election, guess->rival)->path;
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
static bool is_worth_telling(const struct election *election, const struct guess *guess)
{
	if (guess->fit.agreeing < 2 ||
	    (guess->outcome == GUESS_THIN && fit_contradicts(&guess->fit)))
		return false;
	array_for_each(other, &election->guesses) {
		bool is_better = other->outcome == GUESS_ACCEPTED ||
				 other->fit.agreeing > guess->fit.agreeing ||
				 (other->fit.agreeing == guess->fit.agreeing && other < guess);

		if (is_better && guesses_share_memory(guess, other) &&
		    spans_overlap(other->seen, guess->seen))
			return false;
	}
	return true;
}

static int add_refused(const struct election *election, const struct guess *guess)
{
	struct boot *boot = election->boot;
	struct error why;

	if (!is_worth_telling(election, guess))
		return 0;
	describe_refusal(election, guess, &why);
	log_warning(boot->log, "%s", why.message);

	struct stay stay = {
		guess->base, guess->size, guess->region, guess->seen, NULL, why.message
	};

	if (pool_keep(&boot->inputs->names, &stay.why_refused))
		return -ENOMEM;
	return array_push(&boot->inference.stays, stay);
}

static void tell_of_candidates(const struct election *election, bool found_any)
{
	const struct log *log = election->boot->log;
	size_t of_other_kernel = 0;
	size_t tried = 0;

	array_for_each(nominee, &election->nominees) {
		tried += nominee->state == NOMINEE_TRIED;
		of_other_kernel += nominee->state == NOMINEE_OF_OTHER_KERNEL;
		if (nominee->state == NOMINEE_DAMAGED)
			log_warning(log, "--infer leaves out %s", nominee->damage);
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

int election_add_stays(const struct election *election)
{
	struct boot *boot = election->boot;
	size_t known_before = boot->inference.stays.count;
	int err = 0;

	array_for_each(guess, &election->guesses)
		if (!err)
			err = guess->outcome == GUESS_ACCEPTED ? add_accepted(election, guess) :
								 add_refused(election, guess);
	if (!err)
		tell_of_candidates(election, boot->inference.stays.count > known_before);
	return err;
}
