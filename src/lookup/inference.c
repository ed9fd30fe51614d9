// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/inference.h"

#include "base/parallel.h"
#include "boot/evidence.h"
#include "boot/listed-files.h"
#include "boot/module.h"
#include "files/all-files.h"
#include "formats/text/module-name.h"

/* Each round can name the frames above those of one more layer of modules. */
#define MOST_ROUNDS 4

static void inference_release(struct inference *inference)
{
	array_for_each(candidate, &inference->files) {
		guesses_release(&candidate->guesses);
		free(candidate->name);
		free(candidate->damage);
		free(candidate->depends);
	}
	free(inference->files.items);
	free(inference->guesses.items);
	frame_index_release(&inference->frames);
}

static bool is_linked_in(const struct inference *inference, const char *name)
{
	array_for_each(linked, inference->linked_in)
		if (streq(*linked, name))
			return true;
	return false;
}

static int list_candidates(struct inference *inference)
{
	SCOPED(array_release) named_path_array files = {};
	int err = finder_list_files(inference->boot->finder, &files);

	array_for_each(file, &files) {
		if (err || (inference->linked_in && !is_linked_in(inference, file->module)))
			continue;

		const struct candidate_file candidate = { .path = file->path,
							  .is_due = true,
							  .name = strdup(file->module) };

		err = candidate.name ? array_push(&inference->files, candidate) : -ENOMEM;
		if (err)
			free(candidate.name);
	}
	return err;
}

/* Another release's file may fit the frames up to the first function that changed. */
static bool is_for_kernel(const struct boot *boot, const struct object *object)
{
	const char *vermagic = object_modinfo(object, "vermagic");

	if (object->type != ET_REL ||
	    (boot->kernel.machine && object->machine != boot->kernel.machine))
		return false;
	return !vermagic || !boot->kernel.release ||
	       (scan_literal(&vermagic, boot->kernel.release) && (!*vermagic || *vermagic == ' '));
}

static int replace_text(char **text, const char *with)
{
	free(*text);
	*text = strdup(with);
	return *text ? 0 : -ENOMEM;
}

static int identify(struct candidate_file *candidate, const struct object *object)
{
	const char *own = object_modinfo(object, "name");
	struct module_name name;

	candidate->build_id = object->build_id;
	candidate->checksum = object->checksum;
	if (own && module_name_set(&name, own, strlen(own)) &&
	    replace_text(&candidate->name, name.text))
		return -ENOMEM;
	return replace_text(&candidate->depends, object_modinfo(object, "depends") ?: "");
}

static int try_file(const struct inference *inference, size_t index, struct error *error)
{
	struct candidate_file *candidate = &inference->files.items[index];
	AUTO(object_free) struct object *object = NULL;
	SCOPED(symbols_release) struct symbol_table symbols = {};
	SCOPED(layout_release) struct layout layout = {};
	int err = object_open_parts(candidate->path, OBJECT_WITHOUT_DEBUG, &object, error);

	if (err)
		return err;
	if (!is_for_kernel(inference->boot, object)) {
		candidate->state = CANDIDATE_OF_OTHER_KERNEL;
		return 0;
	}

	const struct boot *boot = inference->boot;
	const struct module_code code = { object, &symbols, &layout };
	const struct layout_request request = {
		.object = object,
		.release = boot->places.release,
		.release_is_sure = boot->kernel.release,
	};

	candidate->state = CANDIDATE_TRIED;
	err = identify(candidate, object);
	err = err ?: layout_compute(inference->loader, &request, &layout, error);
	err = err ?: symbols_read(object, &symbols, error);
	return err ?: score_file(&inference->frames, &code, index, &candidate->guesses, error);
}

/* Runs on threads. Each file is let go before the next is read. */
static void try_if_due(void *data, size_t index)
{
	const struct inference *inference = data;
	struct candidate_file *candidate = &inference->files.items[index];
	struct error cause;

	if (!candidate->is_due)
		return;
	candidate->is_due = false;
	guesses_release(&candidate->guesses);
	candidate->err = try_file(inference, index, &cause);
	if (!candidate->err || candidate->err == -ENOMEM)
		return;
	guesses_release(&candidate->guesses);
	candidate->state = CANDIDATE_DAMAGED;
	candidate->err = replace_text(&candidate->damage, cause.message);
}

static bool is_same_build(const struct candidate_file *a, const struct candidate_file *b)
{
	if (!streq(a->name, b->name))
		return false;
	if (a->build_id.size || b->build_id.size)
		return build_id_matches(&a->build_id, &b->build_id);
	return a->checksum == b->checksum;
}

/* A second copy of one build is no rival to the first. */
static bool is_copy(const struct inference *inference, const struct candidate_file *candidate)
{
	for (const struct candidate_file *other = inference->files.items; other < candidate;
	     other++)
		if (other->guesses.count && is_same_build(other, candidate))
			return true;
	return false;
}

static int compare_guesses(struct inference *inference)
{
	inference->guesses.count = 0;
	array_for_each(candidate, &inference->files) {
		if (candidate->err)
			return candidate->err;
		if (!candidate->guesses.count || is_copy(inference, candidate))
			continue;

		const struct load *listed = loads_in_kernel(&inference->boot->loads,
							    candidate->name);

		array_for_each(guess, &candidate->guesses) {
			guess->module_is_known = inference->linked_in ||
						 (listed && listed->is_unrecorded);
			if (array_push(&inference->guesses, *guess))
				return -ENOMEM;
		}
	}
	return guesses_decide(inference->pairs, &inference->guesses);
}

/* .modinfo lists them with commas, by the names of their files. */
static bool depends_on(const struct candidate_file *candidate, const char *module)
{
	for (const char *at = candidate->depends; at && *at; at += *at == ',') {
		size_t length = strcspn(at, ",");
		struct module_name name;

		if (module_name_set(&name, at, length) && streq(name.text, module))
			return true;
		at += length;
	}
	return false;
}

static bool is_called_from_outside(const struct guess *guess, const struct frame_pair *pair)
{
	return !pair->above_key && pair->above - guess->base < guess->size &&
	       pair->frame - 1 - guess->base >= guess->size &&
	       spans_overlap(pair->seen, guess->loaded);
}

static const struct module *module_of(const struct inference *inference, const struct guess *guess)
{
	const struct load *copy;
	struct load load;

	if (inference_make_load(inference, guess, &load))
		return NULL;
	copy = boot_ask_about(inference->boot, &load, NULL);
	return copy ? boot_module(inference->boot, copy, NEED_ALL) : NULL;
}

/* Returns 1 if the guess gave a name to a function that other unplaced code calls. */
static int name_callees(const struct inference *inference, const struct guess *guess)
{
	const struct module *module = NULL;
	struct error ignored; /* the symbols were read once before */
	int named = 0;

	array_for_each(pair, inference->pairs) {
		if (!is_called_from_outside(guess, pair))
			continue;
		module = module ?: module_of(inference, guess);
		if (!module || !module_has_layout(module))
			return module ? 0 : -ENOMEM;

		struct stored_file *file = module->file->stored;
		uint32_t section = module_section_at(module, pair->above);

		if (stored_file_read_symbols(file, &ignored) == -ENOMEM)
			return -ENOMEM;

		const struct symbol *symbol =
			symbol_at(&file->symbols, section,
				  pair->above - module->layout.sections[section].address);

		pair->above_key = symbol ? function_key(symbol->name) : 0;
		named |= symbol != NULL;
	}
	return named;
}

/* Returns 1 if another round is due, for the modules that can call those found so far. */
static int prepare_next_round(struct inference *inference)
{
	int due = 0;

	array_for_each(guess, &inference->guesses) {
		const char *name = inference->files.items[guess->file].name;
		int named = guess->outcome == GUESS_ACCEPTED ? name_callees(inference, guess) : 0;

		if (named < 0)
			return named;
		for (size_t i = 0; named && i < inference->files.count; i++) {
			struct candidate_file *candidate = &inference->files.items[i];

			candidate->is_due |= streq(candidate->name, name) ||
					     depends_on(candidate, name);
		}
		due |= named;
	}
	return due;
}

/* The loaded modules show the traits. Reading them all is worthwhile only where code rests on any.
 */
static int choose_loader(struct inference *inference)
{
	const struct boot *boot = inference->boot;
	uint16_t machine = boot->kernel.machine;
	const struct listed_files *listed;

	inference->loader = boot->loader;
	if (machine == EM_X86_64 || machine == EM_386)
		return 0;
	listed = boot_listed_files(boot);
	inference->loader = listed ? listed->loader : NULL;
	return listed ? 0 : -ENOMEM;
}

static int run_rounds(struct inference *inference)
{
	for (int round = 1;; round++) {
		parallel_for(inference->files.count, try_if_due, inference);

		int err = compare_guesses(inference);

		if (err || round == MOST_ROUNDS)
			return err;

		int due = prepare_next_round(inference);

		if (due <= 0)
			return due;
	}
}

int inference_run(const struct boot *boot, pair_array *pairs, const string_array *linked_in,
		  load_array *found)
{
	SCOPED(inference_release)
	struct inference inference = {
		.boot = boot,
		.pairs = pairs,
		.linked_in = linked_in && linked_in->count ? linked_in : NULL,
	};
	int err = choose_loader(&inference);

	err = err ?: list_candidates(&inference);
	err = err ?: frame_index_init(&inference.frames, pairs);
	err = err ?: run_rounds(&inference);
	return err ?: inference_list_results(&inference, found);
}
