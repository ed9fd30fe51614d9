// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/election.h"

#include "base/parallel.h"
#include "files/all-files.h"
#include "formats/text/module-name.h"

/* Each round can name the frames above those of one more layer of modules. */
#define MOST_ROUNDS 4

static void election_release(struct election *election)
{
	array_for_each(nominee, &election->nominees) {
		guesses_release(&nominee->guesses);
		free(nominee->name);
		free(nominee->damage);
		free(nominee->depends);
	}
	free(election->nominees.items);
	free(election->guesses.items);
	frame_index_release(&election->ballot);
}

static bool is_linked_in(const struct election *election, const char *name)
{
	array_for_each(linked, election->linked_in)
		if (streq(*linked, name))
			return true;
	return false;
}

static int nominate(struct election *election)
{
	SCOPED(array_release) named_path_array files = {};
	int err = finder_list_files(election->boot->finder, &files);

	array_for_each(file, &files) {
		if (err || (election->linked_in && !is_linked_in(election, file->module)))
			continue;

		const struct nominee nominee = { .path = file->path,
						 .is_due = true,
						 .name = strdup(file->module) };

		err = nominee.name ? array_push(&election->nominees, nominee) : -ENOMEM;
		if (err)
			free(nominee.name);
	}
	return err;
}

/* Another release's file may fit the frames up to the first function that changed. */
static bool is_for_kernel(const struct boot *boot, const struct object *object)
{
	const char *vermagic = object_modinfo(object, "vermagic");

	if (object->type != ET_REL || (boot->elf_machine && object->machine != boot->elf_machine))
		return false;
	return !vermagic || !boot->release ||
	       (scan_literal(&vermagic, boot->release) && (!*vermagic || *vermagic == ' '));
}

static int replace_text(char **text, const char *with)
{
	free(*text);
	*text = strdup(with);
	return *text ? 0 : -ENOMEM;
}

static int identify(struct nominee *nominee, const struct object *object)
{
	const char *own = object_modinfo(object, "name");
	struct module_name name;

	nominee->build_id = object->build_id;
	nominee->checksum = object->checksum;
	if (own && module_name_set(&name, own, strlen(own)) &&
	    replace_text(&nominee->name, name.text))
		return -ENOMEM;
	return replace_text(&nominee->depends, object_modinfo(object, "depends") ?: "");
}

static int hear(const struct election *election, size_t index, struct error *error)
{
	struct nominee *nominee = &election->nominees.items[index];
	AUTO(object_free) struct object *object = NULL;
	SCOPED(symbols_release) struct symbol_table symbols = {};
	SCOPED(layout_release) struct layout layout = {};
	int err = object_open_parts(nominee->path, OBJECT_WITHOUT_DEBUG, &object, error);

	if (err)
		return err;
	if (!is_for_kernel(election->boot, object)) {
		nominee->state = NOMINEE_OF_OTHER_KERNEL;
		return 0;
	}

	const struct module_code code = { object, &symbols, &layout };

	nominee->state = NOMINEE_TRIED;
	err = identify(nominee, object);
	err = err ?: election_lay_out(election, object, NULL, &layout, error);
	err = err ?: symbols_read(object, &symbols, error);
	return err ?: score_file(&election->ballot, &code, index, &nominee->guesses, error);
}

/* Runs on threads. Each file is let go before the next is read. */
static void hear_if_due(void *data, size_t index)
{
	const struct election *election = data;
	struct nominee *nominee = &election->nominees.items[index];
	struct error cause;

	if (!nominee->is_due)
		return;
	nominee->is_due = false;
	guesses_release(&nominee->guesses);
	nominee->err = hear(election, index, &cause);
	if (!nominee->err || nominee->err == -ENOMEM)
		return;
	guesses_release(&nominee->guesses);
	nominee->state = NOMINEE_DAMAGED;
	nominee->err = replace_text(&nominee->damage, cause.message);
}

static bool is_same_build(const struct nominee *a, const struct nominee *b)
{
	if (!streq(a->name, b->name))
		return false;
	if (a->build_id.size || b->build_id.size)
		return build_id_matches(&a->build_id, &b->build_id);
	return a->checksum == b->checksum;
}

/* A second copy of one build is no rival to the first. */
static bool is_copy(const struct election *election, const struct nominee *nominee)
{
	for (const struct nominee *other = election->nominees.items; other < nominee; other++)
		if (other->guesses.count && is_same_build(other, nominee))
			return true;
	return false;
}

static int count_votes(struct election *election)
{
	election->guesses.count = 0;
	array_for_each(nominee, &election->nominees) {
		if (nominee->err)
			return nominee->err;
		if (!nominee->guesses.count || is_copy(election, nominee))
			continue;

		const struct module *listed = boot_listed_module(election->boot, nominee->name);

		array_for_each(guess, &nominee->guesses) {
			guess->module_is_known = election->linked_in ||
						 (listed && listed->load->late);
			if (array_push(&election->guesses, *guess))
				return -ENOMEM;
		}
	}
	return guesses_decide(election->pairs, &election->guesses);
}

/* .modinfo lists them with commas, by the names of their files. */
static bool depends_on(const struct nominee *nominee, const char *module)
{
	for (const char *at = nominee->depends; at && *at; at += *at == ',') {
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

/* Returns 1 if the guess gave a name to a function that other unplaced code calls. */
static int name_callees(const struct election *election, const struct guess *guess)
{
	struct module *module = NULL;
	int named = 0;

	array_for_each(pair, election->pairs) {
		if (!is_called_from_outside(guess, pair))
			continue;
		if (!module && election_place(election, guess, &module))
			return -ENOMEM;
		if (!module)
			return 0;

		uint32_t section = module_section_at(module, pair->above);
		const struct symbol *symbol =
			symbol_at(&module->choice.file->symbols, section,
				  pair->above - module->layout.sections[section].address);

		pair->above_key = symbol ? function_key(symbol->name) : 0;
		named |= symbol != NULL;
	}
	return named;
}

/* Returns 1 if another round is due, for the modules that can call those found so far. */
static int prepare_next_round(struct election *election)
{
	int due = 0;

	array_for_each(guess, &election->guesses) {
		const char *name = election->nominees.items[guess->file].name;
		int named = guess->outcome == GUESS_ACCEPTED ? name_callees(election, guess) : 0;

		if (named < 0)
			return named;
		for (size_t i = 0; named && i < election->nominees.count; i++) {
			struct nominee *nominee = &election->nominees.items[i];

			nominee->is_due |= streq(nominee->name, name) || depends_on(nominee, name);
		}
		due |= named;
	}
	return due;
}

/* Hearing all loaded modules means reading them all, so that is done only where it matters. */
static int choose_loader(struct election *election)
{
	struct boot *boot = election->boot;

	election->loader = boot->loaders.configured;
	array_for_each(module, &boot->modules) {
		if (modules_place(boot, module, 1))
			return -ENOMEM;
		if (!module_has_layout(*module) || (*module)->foreign)
			continue;
		if ((*module)->layout.code_doubts && module_settle(boot, *module))
			return -ENOMEM;
		election->loader = module_loader(boot, *module);
		break;
	}
	return 0;
}

static int run_rounds(struct election *election)
{
	for (int round = 1;; round++) {
		parallel_for(election->nominees.count, hear_if_due, election);

		int err = count_votes(election);

		if (err || round == MOST_ROUNDS)
			return err;

		int due = prepare_next_round(election);

		if (due <= 0)
			return due;
	}
}

int election_hold(struct boot *boot, pair_array *pairs, const string_array *linked_in)
{
	SCOPED(election_release)
	struct election election = {
		.boot = boot,
		.pairs = pairs,
		.linked_in = linked_in && linked_in->count ? linked_in : NULL,
	};
	int err = choose_loader(&election);

	err = err ?: nominate(&election);
	err = err ?: frame_index_init(&election.ballot, pairs);
	err = err ?: run_rounds(&election);
	return err ?: election_add_stays(&election);
}
