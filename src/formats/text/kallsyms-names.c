// SPDX-License-Identifier: LGPL-2.1-or-later
/* Look-ups by name in a table of kallsyms. */
#include "formats/text/kallsyms.h"

static int index_names(struct kallsyms *table)
{
	table->namesakes = arena_alloc(&table->strings, table->symbols.count * sizeof(void *));
	if (!table->namesakes)
		return -ENOMEM;

	for (size_t i = 0; i < table->symbols.count; i++) {
		struct kallsym *symbol = &table->symbols.items[i];
		const struct kallsym *earlier = table_get(&table->by_name, symbol->name);

		/* A line that was saved twice is no second symbol. */
		if (earlier && earlier->address == symbol->address &&
		    earlier->owner == symbol->owner)
			earlier = kallsyms_namesake(table, earlier);
		table->namesakes[i] = earlier;
		if (table_put(&table->by_name, symbol->name, symbol)) {
			table_release(&table->by_name);
			return -ENOMEM;
		}
	}
	return 0;
}

int kallsyms_named(struct kallsyms *table, const char *name, const struct kallsym **ret)
{
	int err = table->by_name.count || !table->symbols.count ? 0 : index_names(table);

	*ret = table_get(&table->by_name, name);
	return err;
}

const struct kallsym *kallsyms_namesake(const struct kallsyms *table, const struct kallsym *symbol)
{
	return table->namesakes[symbol - table->symbols.items];
}

bool kallsyms_has_image_code(const struct kallsyms *table)
{
	array_for_each(symbol, &table->symbols)
		if (!symbol->owner && kallsym_is_code(symbol))
			return true;
	return false;
}

uint64_t kallsyms_image_address(const struct kallsyms *table, const char *name)
{
	array_for_each(symbol, &table->symbols)
		if (!symbol->owner && symbol->name[0] == name[0] && streq(symbol->name, name))
			return symbol->address;
	return 0;
}
