// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/rewrite/perf-names.h"

#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "operations/annotate/scan/words.h"

static bool has_offset(const struct token *token, uint64_t offset)
{
	return token->offset_end == token->name_end || token->query.value == offset;
}

static int is_right_in_file(const char *name, const struct token *token,
			    const struct lookup *lookup, bool *right)
{
	uint64_t place = lookup->answer.section_offset;
	uint64_t looked_up = lookup->after_call ? place - 1 : place;
	const struct symbol *symbol = NULL;
	int err = symbols_named(symbols_around(lookup->module->file->stored, lookup->symbol), name,
				&symbol);

	for (; symbol; symbol = symbol->namesake) {
		uint64_t extent = MAX(symbol->size, symbol->end - symbol->offset);

		if (symbol->section == lookup->section && looked_up - symbol->offset < extent &&
		    has_offset(token, place - symbol->offset))
			*right = true;
	}
	return err;
}

static int is_right_in_kallsyms(struct kallsyms *table, const char *name, const struct token *token,
				const struct lookup *lookup, bool *right)
{
	const struct kallsym *listed = NULL;
	int err = kallsyms_named(table, name, &listed);

	for (; listed; listed = kallsyms_namesake(table, listed))
		*right |= listed->address == lookup->answer.address - lookup->answer.offset &&
			  has_offset(token, lookup->answer.offset);
	return err;
}

int perf_name_is_right(const struct boot *boot, const struct token *token,
		       const struct lookup *lookup, bool *right)
{
	char name[SYMBOL_NAME_SIZE];

	*right = false;
	if (!copy_word(name, sizeof(name), token->name, token->name_end))
		return 0;

	*right = streq(name, lookup->answer.symbol) && has_offset(token, lookup->answer.offset);
	if (*right)
		return 0;
	if (lookup->symbol)
		return is_right_in_file(name, token, lookup, right);

	const struct symbol_list *list = boot_kallsyms(boot);

	return list ? is_right_in_kallsyms(list->table, name, token, lookup, right) : -ENOMEM;
}

/*
 * perf adds the file offset of .text if it could read the file, and its text does not say whether
 * it could. On s390 it does not even say where the map starts.
 */
int perf_resolve_map_offset(struct look_ahead *ahead, const struct token *token, unsigned int flags,
			    const struct lookup **ret)
{
	static const struct lookup guess = {
		.answer.status = KMODMAP_STATUS_AMBIGUOUS,
		.answer.reason = "perf report does not say what this offset counts from; run "
				 "kmodmap report on the recording",
	};
	const struct boot *boot = ahead->now.text.boot;
	struct query query = token->query;
	const struct load *load = boot_load_named(boot, query.module.text, ANY_TIME);
	const struct module *module = load ? boot_module(boot, load, NEED_ALL) : NULL;

	*ret = &guess;
	if (!module)
		return -ENOMEM;
	if (module_has_layout(module)) {
		const struct object *object = module->object;
		uint64_t added = object->sections[object_find_section(object, ".text")].file_offset;
		uint64_t code_size = module->layout.region_size[KMODMAP_REGION_TEXT];
		bool fits_less_added = query.value - added < code_size;

		if (object->machine == EM_S390 || (query.value < code_size) == fits_less_added)
			return 0;
		if (fits_less_added)
			query.value -= added;
	}
	return look_ahead_resolve(ahead, &query, flags, ret);
}
