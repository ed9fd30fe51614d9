// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/symbol-match.h"

/* The lines of one name. If the file has it just once too, it gives the address of its section. */
struct match {
	const struct kallsym *listed;
	struct match *namesake; /* the next line of that name */
	uint32_t symbol; /* index in the file */
	unsigned int in_file;
};

struct matching {
	const struct object *object;
	struct match *matches;
	struct table by_name; /* to the first match of each name */
};

static void matching_release(struct matching *matching)
{
	free(matching->matches);
	table_release(&matching->by_name);
}

static bool is_in_memory(const struct object *object, const struct object_symbol *symbol)
{
	return symbol->section != OBJECT_NO_SECTION &&
	       (object->sections[symbol->section].flags & SHF_ALLOC);
}

static int match_names(struct matching *matching, const kallsym_array *listed)
{
	const struct object *object = matching->object;

	matching->matches = calloc(listed->count, sizeof(*matching->matches));
	if (!matching->matches)
		return -ENOMEM;

	for (size_t i = 0; i < listed->count; i++) {
		struct match *match = &matching->matches[i];

		match->listed = listed->items[i];
		match->namesake = table_get(&matching->by_name, match->listed->name);

		/* A line that was saved twice is still the only one of its name. */
		if (match->namesake && match->namesake->listed->address == match->listed->address)
			continue;
		if (table_put(&matching->by_name, match->listed->name, match))
			return -ENOMEM;
	}
	for (uint32_t i = 1; i < object->symbol_count; i++) {
		struct object_symbol symbol = object_symbol(object, i);
		struct match *match = is_in_memory(object, &symbol) ?
					      table_get(&matching->by_name, symbol.name) :
					      NULL;

		if (match) {
			match->symbol = i;
			match->in_file++;
		}
	}
	return 0;
}

static void place_sections(const struct matching *matching, size_t count,
			   struct symbol_comparison *result)
{
	for (const struct match *match = matching->matches; match < matching->matches + count;
	     match++) {
		if (match != table_get(&matching->by_name, match->listed->name))
			continue;
		if (!match->in_file && kallsym_is_code(match->listed) && !result->missing)
			result->missing = match->listed->name;
		if (match->namesake || match->in_file != 1)
			continue;

		struct object_symbol symbol = object_symbol(matching->object, match->symbol);
		uint64_t start = match->listed->address - symbol_offset(matching->object, &symbol);
		uint64_t *known = &result->starts[symbol.section];

		if (*known && *known != start) {
			result->misplaced = symbol.name;
			result->misplaced_in = symbol.section;
			return;
		}
		*known = start;
	}
}

/* Without MODULE_UNLOAD, exit code is freed with the init code. */
static bool is_lasting_function(const struct object *object, const struct object_symbol *symbol)
{
	if (symbol->type != STT_FUNC || !is_in_memory(object, symbol) || !symbol->name[0] ||
	    is_mapping_symbol(symbol->name))
		return false;

	const char *section = object->sections[symbol->section].name;

	return !starts_with(section, ".init") && !starts_with(section, ".exit");
}

/* A section whose names all occur twice has no known start, so there the name has to do. */
static bool is_listed(const struct matching *matching, const struct object_symbol *symbol,
		      uint64_t start)
{
	const struct match *match = table_get(&matching->by_name, symbol->name);

	while (match && start &&
	       match->listed->address != start + symbol_offset(matching->object, symbol))
		match = match->namesake;
	return match;
}

int symbols_compare(const struct object *object, const kallsym_array *listed,
		    struct symbol_comparison *result)
{
	SCOPED(matching_release) struct matching matching = { .object = object };

	result->starts = calloc(object->section_count, sizeof(*result->starts));
	if (!result->starts || match_names(&matching, listed))
		return -ENOMEM;
	place_sections(&matching, listed->count, result);

	result->is_complete = true;
	for (uint32_t i = 1; result->is_complete && i < object->symbol_count; i++) {
		struct object_symbol symbol = object_symbol(object, i);

		if (is_lasting_function(object, &symbol))
			result->is_complete = is_listed(&matching, &symbol,
							result->starts[symbol.section]);
	}
	return 0;
}
