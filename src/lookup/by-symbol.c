// SPDX-License-Identifier: LGPL-2.1-or-later
/* From "SYMBOL+0xOFF [MODULE]" to its result. */
#include <inttypes.h>

#include "boot/kallsyms-view.h"
#include "lookup/symbol-search.h"

static int answer_from_kallsyms(const struct question *question, const struct symbol_match *match)
{
	uint64_t start = match->listed->address;
	uint64_t offset = question->query->value;
	uint64_t size = match->end - start;

	if (offset > size)
		return answer_overshoot(question, size, match->module);

	bool returning = offset && (question->returning || offset == match->size);
	int err = lookup_address(question->boot, start + offset - returning, question->at, false,
				 question->lookup, question->error);

	if (!err && returning)
		lookup_step_over_call(question->lookup);
	return err;
}

static int answer_from_file(const struct question *question, const struct symbol_match *match)
{
	const struct symbol *symbol = match->symbol;
	struct lookup *lookup = question->lookup;
	uint64_t offset = question->query->value;
	uint64_t extent = symbol->end - symbol->offset;
	uint64_t reach = MAX(extent, match->size);

	if (offset > reach)
		return answer_overshoot(question, symbol->size, match->module);

	/* Only a return address can lie at the very end, after a call that never returns. */
	bool at_end = offset == symbol->size || offset == extent || offset == reach;
	bool returning = offset && (question->returning || at_end);
	uint64_t in_section = symbol->offset + offset - returning;
	int err = lookup_in_section(question->boot, match->module, symbol->section, in_section,
				    question->at, lookup, question->error);

	if (err)
		return err;
	/* The kernel's size runs on past the end of a section. */
	if (in_section >= match->module->layout.sections[symbol->section].size) {
		lookup->answer.section = NULL;
		lookup->answer.section_offset = KMODMAP_UNKNOWN;
	}
	if (returning)
		lookup_step_over_call(lookup);
	return 0;
}

static int explain_size(const struct question *question, const struct symbol_match *match)
{
	const struct query *query = question->query;

	error_set(question->error,
		  "%s has size %#" PRIx64 " in %s, not %#" PRIx64
		  "; name the build that was loaded with --module-file or --root",
		  query->symbol, match->size,
		  match->symbol ? match->module->object->path : "kallsyms", query->size);
	return answer_other_build(question, match->module);
}

static int explain_absence(const struct question *question, const struct module *named)
{
	const struct symbol_list *list = boot_kallsyms(question->boot);
	const char *symbol = question->query->symbol;

	if (!list)
		return -ENOMEM;
	if (question->query->is_bare_word) {
		error_set(question->error,
			  "not a query, and no symbol of that name is known; write a hex address, "
			  "SYMBOL+0xOFF [MODULE] or [MODULE]+0xOFF");
		return answer_with(question, KMODMAP_STATUS_INVALID, NULL);
	}
	if (named && named->file->reason && !kallsyms_of_load(list, named->load)->lines.count) {
		error_set(question->error, "%s", named->file->reason);
		return answer_with(question, named->file->status, named);
	}
	if (named && named->file->status == KMODMAP_STATUS_OK)
		error_set(question->error,
			  "%s has no symbol %s; check the spelling, and that it is the build that "
			  "was loaded",
			  named->object->path, symbol);
	else
		error_set(question->error,
			  "no symbol %s is known; add its module as in \"%s+0x0 [MODULE]\", or "
			  "the kernel's symbols with --kallsyms or --vmlinux",
			  symbol, symbol);
	return answer_with(question, KMODMAP_STATUS_NO_SYMBOL, named);
}

static int explain_ambiguity(const struct question *question, const struct module *named,
			     size_t count)
{
	bool says_all = named && question->query->size;

	error_set(question->error, "%zu symbols are named %s; ask by address%s", count,
		  question->query->symbol,
		  says_all ? "" : ", or add the /0xSIZE and [MODULE] of an oops");
	return answer_with(question, KMODMAP_STATUS_AMBIGUOUS, named);
}

int answer_symbol(const struct question *question, const struct module *named)
{
	struct symbol_search search = {
		.boot = question->boot,
		.query = question->query,
		.at = question->at,
		.error = question->error,
	};
	const struct symbol_match *match = &search.fitting.last;
	int err = symbol_search_run(&search, named);

	if (err)
		return err;
	/* A function of the right size outranks a variable of the same name. */
	if (!search.fitting.count)
		search.fitting = search.data;
	/* The module was loaded stripped, so its sizes reach over the static functions. */
	if (!search.fitting.count && search.other.last.symbol &&
	    build_id_matches(&question->query->build_id,
			     &search.other.last.module->object->build_id)) {
		search.fitting = search.other;
		search.fitting.last.size = question->query->size;
	}
	if (search.fitting.count > 1)
		return explain_ambiguity(question, named, search.fitting.count);
	if (search.fitting.count && match->symbol)
		return answer_from_file(question, match);
	if (search.fitting.count)
		return answer_from_kallsyms(question, match);
	if (search.other.count)
		return explain_size(question, &search.other.last);
	if (named && module_has_layout(named) &&
	    object_find_section(named->object, question->query->symbol))
		return answer_section(question, named);
	return explain_absence(question, named);
}
