// SPDX-License-Identifier: LGPL-2.1-or-later
/* From "SYMBOL+0xOFF [MODULE]" to its spot. */
#include <inttypes.h>

#include "lookup/oops-size.h"
#include "lookup/question.h"
#include "machine/kallsyms.h"

/* A symbol of the wanted name, from a file or else from kallsyms. */
struct match {
	struct module *module;
	const struct symbol *symbol;
	const struct kallsym *listed;
	uint64_t size; /* as an oops prints it */
};

struct search {
	struct question asked;
	struct match fit; /* the last match that agrees with the query's /SIZE */
	struct match misfit; /* the last one that does not */
	size_t fits;
	size_t misfits;
	struct module *unread; /* a module that could not be searched */
};

static void count(struct search *search, struct match match, bool fits)
{
	*(fits ? &search->fit : &search->misfit) = match;
	++*(fits ? &search->fits : &search->misfits);
}

static int search_file(struct search *search, struct module *module)
{
	const struct query *query = search->asked.query;
	const struct symbol *symbol = NULL;
	int err = module_read_symbols(module, search->asked.error);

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
	const struct query *query = search->asked.query;
	const struct kallsym *listed;
	int err = kallsyms_named(table, query->symbol, &listed);

	for (; listed; listed = kallsyms_namesake(table, listed)) {
		struct match match = { module, NULL, listed, KMODMAP_UNKNOWN };
		const struct range *range = space_find(&search->asked.machine->space,
						       listed->address);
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
	struct machine *machine = search->asked.machine;
	int err = machine_read_image(machine, search->asked.error);

	if (err || machine->image.elf)
		return err ?: search_file(search, machine->image.elf);
	return search_listed(search,
			     machine->image.system_map.symbols.count ? &machine->image.system_map :
								       &machine->kallsyms,
			     NULL, KERNEL_IMAGE_NAME);
}

static int search_module(struct search *search, struct module *module)
{
	struct machine *machine = search->asked.machine;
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
	struct machine *machine = search->asked.machine;
	const struct kallsym *first;
	int err = machine_find_all_modules(machine);

	err = err ?: kallsyms_named(&machine->kallsyms, search->asked.query->symbol, &first);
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
	if (err || (search->asked.query->size && search->fits))
		return err;

	err = search_listed(search, &search->asked.machine->kallsyms, NULL, "bpf");
	err = err ?: find_suspects(search, &suspects);
	array_for_each(module, &suspects)
		err = err ?: search_module(search, *module);
	return err;
}

static int overshoot(struct search *search, uint64_t size)
{
	const struct query *query = search->asked.query;

	error_set(search->asked.error,
		  "%s ends after %#" PRIx64 " bytes; check the offset, and that the file is the "
		  "build that was loaded",
		  query->symbol, size);
	return answer_with(&search->asked, KMODMAP_STATUS_INVALID, search->fit.module);
}

static int answer_from_kallsyms(struct search *search)
{
	const struct match *match = &search->fit;
	uint64_t offset = search->asked.query->value;
	uint64_t address = add_saturating(match->listed->address, offset);
	bool returning = offset && (search->asked.returning || offset == match->size);
	const struct range *range = space_find(&search->asked.machine->space,
					       match->listed->address);
	uint64_t size = MIN(match->size, range->end - match->listed->address);

	if (offset > size)
		return overshoot(search, size);

	int err = spot_at_address(search->asked.machine, address - returning, false,
				  search->asked.spot, search->asked.error);

	if (!err && returning)
		spot_step_over_call(search->asked.spot);
	return err;
}

static int answer_from_file(struct search *search)
{
	const struct symbol *symbol = search->fit.symbol;
	struct module *module = search->fit.module;
	uint64_t offset = search->asked.query->value;
	uint64_t reach = MAX(symbol->end - symbol->offset, search->fit.size);

	if (offset > reach)
		return overshoot(search, symbol->size);

	/* Only a return address can lie at the very end, after a call that never returns. */
	bool returning = offset && (search->asked.returning || offset == symbol->size ||
				    offset == reach || offset == symbol->end - symbol->offset);
	int err = spot_in_section(module, symbol->section, symbol->offset + offset - returning,
				  search->asked.spot, search->asked.error);

	/* The kernel's size runs on past the end of a section. */
	if (symbol->offset + offset - returning >= module->layout.sections[symbol->section].size) {
		search->asked.spot->answer.section = NULL;
		search->asked.spot->answer.section_offset = KMODMAP_UNKNOWN;
	}
	if (!err && returning)
		spot_step_over_call(search->asked.spot);
	return err;
}

static int explain_absence(struct search *search, struct module *named)
{
	const struct query *query = search->asked.query;
	struct module *unread = search->unread;

	if (search->misfits) {
		const struct match *match = &search->misfit;

		error_set(search->asked.error,
			  "%s has size %#" PRIx64 " in %s, not %#" PRIx64
			  "; name the build that was loaded with --module-dir or --root",
			  query->symbol, match->size,
			  match->symbol ? match->module->object->path : "kallsyms", query->size);
		return answer_with(&search->asked, KMODMAP_STATUS_WRONG_FILE, match->module);
	}
	if (named && unread) {
		error_set(search->asked.error, "%s", unread->reason);
		return answer_with(&search->asked, unread->status, unread);
	}
	if (named && named->status == KMODMAP_STATUS_OK)
		error_set(search->asked.error,
			  "%s has no symbol %s; check the spelling, and that it is the build that "
			  "was loaded",
			  named->object->path, query->symbol);
	else
		error_set(search->asked.error,
			  "no symbol %s is known; add its module as in \"%s+0x0 [MODULE]\", or "
			  "the kernel's symbols with --kallsyms or --vmlinux",
			  query->symbol, query->symbol);
	return answer_with(&search->asked, KMODMAP_STATUS_NO_SYMBOL, named);
}

static int search_and_answer(struct search *search, struct module *named)
{
	const char *owner = search->asked.query->module.text;
	struct machine *machine = search->asked.machine;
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

	error_set(search->asked.error, "%zu symbols are named %s; ask by address%s", search->fits,
		  search->asked.query->symbol,
		  named && search->asked.query->size ?
			  "" :
			  ", or add the /0xSIZE and [MODULE] of an oops");
	return answer_with(&search->asked, KMODMAP_STATUS_AMBIGUOUS, named);
}

int answer_symbol(const struct question *question, struct module *named)
{
	return search_and_answer(&(struct search){ .asked = *question }, named);
}
