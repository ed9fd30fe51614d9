// SPDX-License-Identifier: LGPL-2.1-or-later
/* From "SYMBOL+0xOFF [MODULE]" or "[MODULE]+0xOFF" to its spot. */
#include <inttypes.h>

#include "lookup/oops-size.h"
#include "lookup/spot.h"
#include "machine/kallsyms.h"

/* A symbol of the wanted name, from a file or else from kallsyms. */
struct match {
	struct module *module;
	const struct symbol *symbol;
	const struct kallsym *listed;
	uint64_t size; /* as an oops prints it */
};

struct search {
	struct machine *machine;
	const struct query *query;
	bool returning;
	struct spot *spot;
	struct error *error; /* holds the reason too */
	struct match fit; /* the last match that agrees with the query's /SIZE */
	struct match misfit; /* the last one that does not */
	size_t fits;
	size_t misfits;
	struct module *unread; /* a module that could not be searched */
};

/* Ends the search with a status whose reason is in search->error. */
static int conclude(struct search *search, enum kmodmap_status status, struct module *module)
{
	*search->spot = spot_without_answer(status, search->error->message);
	search->spot->module = module;
	search->spot->answer.module = module ? module->name : NULL;
	return 0;
}

static void count(struct search *search, struct match match, bool fits)
{
	*(fits ? &search->fit : &search->misfit) = match;
	++*(fits ? &search->fits : &search->misfits);
}

static int search_file(struct search *search, struct module *module)
{
	const struct query *query = search->query;
	const struct symbol *symbol = NULL;
	int err = module_read_symbols(module, search->error);

	err = err ?: symbols_named(&module->symbols, query->symbol, &symbol);
	for (; symbol; symbol = symbol->namesake)
		if (module->layout.sections[symbol->section].loaded)
			count(search,
			      (struct match){ module, symbol, NULL, oops_size(module, symbol) },
			      !query->size || oops_size_fits(module, symbol, query->size));
	return err;
}

/* @module is NULL for the image and generated code, whose symbols are then searched by @owner. */
static int search_listed(struct search *search, struct kallsyms *table, struct module *module,
			 const char *owner)
{
	const struct query *query = search->query;
	const struct kallsym *listed;
	int err = kallsyms_named(table, query->symbol, &listed);

	for (; listed; listed = kallsyms_namesake(table, listed)) {
		struct match match = { module, NULL, listed, KMODMAP_UNKNOWN };
		const struct range *range = space_find(&search->machine->space, listed->address);
		const struct claim *claim = (const struct claim *)range;

		if (!streq(listed->owner ?: KERNEL_IMAGE_NAME, owner) || !claim)
			continue;
		if (claim->kind == CLAIM_SYMBOLS)
			kallsyms_symbol_at(claim, listed->address, &match.size);
		count(search, match,
		      !query->size || match.size == query->size || match.size == KMODMAP_UNKNOWN ||
			      !kallsym_is_code(listed));
	}
	return err;
}

static int search_image(struct search *search)
{
	struct machine *machine = search->machine;
	int err = machine_read_image(machine, search->error);

	if (err || machine->image)
		return err ?: search_file(search, machine->image);
	return search_listed(search,
			     machine->system_map.symbols.count ? &machine->system_map :
								 &machine->kallsyms,
			     NULL, KERNEL_IMAGE_NAME);
}

static int search_module(struct search *search, struct module *module)
{
	struct machine *machine = search->machine;
	int err = modules_place(machine, &module, 1);

	if (err || module->status == KMODMAP_STATUS_OK)
		return err ?: search_file(search, module);

	err = machine_read_symbols(machine);
	if (!module->kallsyms.count)
		search->unread = module;
	return err ?: search_listed(search, &machine->kallsyms, module, module->name);
}

/* kallsyms, where there is one, says which modules' files are worth opening. */
static int find_suspects(struct search *search, module_array *suspects)
{
	struct machine *machine = search->machine;
	const struct kallsym *first;
	int err = machine_find_all_modules(machine);

	err = err ?: kallsyms_named(&machine->kallsyms, search->query->symbol, &first);
	if (err)
		return err;

	array_for_each(module, &machine->modules) {
		const struct kallsym *listed = first;

		while (listed && !(listed->owner && streq(listed->owner, (*module)->name)))
			listed = kallsyms_namesake(&machine->kallsyms, listed);
		if ((listed || !first || !(*module)->kallsyms.count) &&
		    array_push(suspects, *module))
			return -ENOMEM;
	}
	return modules_place(machine, suspects->items, suspects->count);
}

static int search_everywhere(struct search *search)
{
	SCOPED(array_release) module_array suspects = {};
	int err = search_image(search);

	/* An oops gives a size, and names the module unless there is none. */
	if (err || (search->query->size && search->fits))
		return err;

	err = search_listed(search, &search->machine->kallsyms, NULL, "bpf");
	err = err ?: find_suspects(search, &suspects);
	array_for_each(module, &suspects)
		err = err ?: search_module(search, *module);
	return err;
}

static int overshoot(struct search *search, uint64_t size)
{
	const struct query *query = search->query;

	error_set(search->error,
		  "%s ends after %#" PRIx64 " bytes; check the offset, and that the file is the "
		  "build that was loaded",
		  query->symbol, size);
	return conclude(search, KMODMAP_STATUS_INVALID, search->fit.module);
}

static int answer_from_kallsyms(struct search *search)
{
	const struct match *match = &search->fit;
	uint64_t offset = search->query->value;
	uint64_t address = add_saturating(match->listed->address, offset);
	bool returning = offset && (search->returning || offset == match->size);
	const struct range *range = space_find(&search->machine->space, match->listed->address);
	uint64_t size = MIN(match->size, range->end - match->listed->address);

	if (offset > size)
		return overshoot(search, size);

	int err = spot_at_address(search->machine, address - returning, false, search->spot,
				  search->error);

	if (!err && returning)
		spot_step_over_call(search->spot);
	return err;
}

static int answer_from_file(struct search *search)
{
	const struct symbol *symbol = search->fit.symbol;
	struct module *module = search->fit.module;
	uint64_t offset = search->query->value;
	uint64_t reach = MAX(symbol->end - symbol->offset, search->fit.size);

	if (offset > reach)
		return overshoot(search, symbol->size);

	/* Only a return address can lie at the very end, after a call that never returns. */
	bool returning = offset && (search->returning || offset == symbol->size ||
				    offset == reach || offset == symbol->end - symbol->offset);
	int err = spot_in_section(module, symbol->section, symbol->offset + offset - returning,
				  search->spot, search->error);

	if (!err && returning)
		spot_step_over_call(search->spot);
	return err;
}

static int explain_absence(struct search *search, struct module *named)
{
	const struct query *query = search->query;
	struct module *unread = search->unread;

	if (search->misfits) {
		const struct match *match = &search->misfit;

		error_set(search->error,
			  "%s has size %#" PRIx64 " in %s, not %#" PRIx64
			  "; name the build that was loaded with --module-dir or --root",
			  query->symbol, match->size,
			  match->symbol ? match->module->object->path : "kallsyms", query->size);
		return conclude(search, KMODMAP_STATUS_WRONG_FILE, match->module);
	}
	if (named && unread) {
		error_set(search->error, "%s", unread->reason);
		return conclude(search, unread->status, unread);
	}
	if (named && named->status == KMODMAP_STATUS_OK)
		error_set(search->error,
			  "%s has no symbol %s; check the spelling, and that it is the build that "
			  "was loaded",
			  named->object->path, query->symbol);
	else
		error_set(search->error,
			  "no symbol %s is known; add its module as in \"%s+0x0 [MODULE]\", or "
			  "the kernel's symbols with --kallsyms or --vmlinux",
			  query->symbol, query->symbol);
	return conclude(search, KMODMAP_STATUS_NO_SYMBOL, named);
}

static int answer_symbol(struct search *search, struct module *named)
{
	const char *owner = search->query->module.text;
	struct machine *machine = search->machine;
	int err;

	if (named)
		err = search_module(search, named);
	else if (!owner[0])
		err = search_everywhere(search);
	else if (streq(owner, KERNEL_IMAGE_NAME))
		err = search_image(search);
	else
		err = machine_read_symbols(machine) ?:
			      search_listed(search, &machine->kallsyms, NULL, owner);

	if (err || !search->fits)
		return err ?: explain_absence(search, named);
	if (search->fits == 1)
		return search->fit.symbol ? answer_from_file(search) : answer_from_kallsyms(search);

	error_set(search->error, "%zu symbols are named %s; ask by address%s", search->fits,
		  search->query->symbol,
		  named && search->query->size ? "" :
						 ", or add the /0xSIZE and [MODULE] of an oops");
	return conclude(search, KMODMAP_STATUS_AMBIGUOUS, named);
}

/* The code is where the base is, so that its offsets need no base. */
static uint32_t code_section_at(const struct module *module, uint64_t offset)
{
	for (uint32_t i = 1; i < module->object->section_count; i++) {
		const struct placement *place = &module->layout.sections[i];

		if (place->loaded && place->region == KMODMAP_REGION_TEXT &&
		    offset - place->offset < place->size && offset >= place->offset)
			return i;
	}
	return 0;
}

static int answer_without_base(struct search *search, struct module *module, uint64_t offset)
{
	uint32_t section = code_section_at(module, offset);

	if (!section) {
		error_set(search->error, "not in the module's code, and its base is unknown; %s",
			  search->machine->hidden ? HIDDEN_ADDRESSES : "give it with --load");
		return conclude(search, KMODMAP_STATUS_NO_BASE, module);
	}

	const struct placement *place = &module->layout.sections[section];
	int err = spot_in_section(module, section, offset - place->offset, search->spot,
				  search->error);

	search->spot->answer.basis = place->basis;
	return err;
}

static int answer_offset(struct search *search, struct module *module)
{
	uint64_t offset = search->query->value;
	struct spot *spot = search->spot;
	int err = modules_place(search->machine, &module, 1);

	if (err)
		return err;
	if (module->base) {
		err = spot_at_address(search->machine, add_saturating(module->base, offset),
				      search->returning, spot, search->error);
		if (err || spot->module == module)
			return err;
		error_set(search->error, "in no section of %s; `kmodmap map %s` lists them",
			  module->name, module->name);
		return conclude(search, KMODMAP_STATUS_UNMAPPED, module);
	}
	if (module->status != KMODMAP_STATUS_OK) {
		error_set(search->error, "%s", module->reason);
		return conclude(search, module->status, module);
	}
	if (search->returning && offset) {
		err = answer_without_base(search, module, offset - 1);
		spot_step_over_call(spot);
		if (err || spot_can_call(spot))
			return err;
	}
	return answer_without_base(search, module, offset);
}

static int check_build_id(struct search *search, struct module *module, bool *conflict)
{
	const struct build_id *wanted = &search->query->build_id;

	/* The ID is all that can choose among the builds of a module that is not loaded. */
	if (module->stage == STAGE_NAMED && module->origin == ORIGIN_UNLOADED)
		module->build_id = *wanted;

	int err = modules_open(search->machine, &module, 1);
	const struct build_id *have = module->object ? &module->object->build_id :
						       &module->build_id;

	*conflict = !err && build_id_conflicts(wanted, have);
	if (!*conflict)
		return err;
	error_set(search->error,
		  "the build ID of %s is %s, not %s; name the right file with --load, or its "
		  "machine with --root",
		  module->object ? module->object->path : module->name, build_id_text(have).hex,
		  build_id_text(wanted).hex);
	return conclude(search, KMODMAP_STATUS_WRONG_FILE, module);
}

int spot_by_name(struct machine *machine, const struct query *query, bool returning,
		 struct spot *spot, struct error *reason)
{
	struct search search = { machine, query, returning, spot, .error = reason };
	const char *owner = query->module.text;
	struct module *module = NULL;
	bool conflict = false;
	int err = 0;

	if (owner[0] && !streq(owner, KERNEL_IMAGE_NAME) && !is_generated_owner(owner))
		err = machine_get_module(machine, owner, &module);
	if (!err && module && query->build_id.size)
		err = check_build_id(&search, module, &conflict);
	if (err || conflict)
		return err;

	if (query->kind == QUERY_SYMBOL)
		return answer_symbol(&search, module);
	if (module)
		return answer_offset(&search, module);
	error_set(reason, "%s is not a module and has no base; ask by address or symbol", owner);
	return conclude(&search, KMODMAP_STATUS_INVALID, NULL);
}
