// SPDX-License-Identifier: LGPL-2.1-or-later
/* The symbols that the kernel keeps of a module. */
#include <elf.h>
#include <inttypes.h>

#include "base/limits.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/module-reader.h"
#include "formats/memory/packed-symbols.h"

/* struct mod_kallsyms, and copies of the tables that it points to. */
struct symbol_tables {
	uint64_t count;
	uint64_t strtab;
	Elf64_Sym *entries;
	char *types;
	char *names;
};

static void symbol_tables_release(struct symbol_tables *tables)
{
	free(tables->entries);
	free(tables->types);
	free(tables->names);
}

struct symbol_entry {
	uint32_t name;
	uint64_t value;
	uint16_t section;
};

static struct symbol_entry entry_at(const struct symbol_tables *tables, size_t index)
{
	struct cursor at = cursor_over(&tables->entries[index], sizeof(Elf64_Sym), false);
	struct symbol_entry entry = { .name = cursor_u32(&at) };

	cursor_u16(&at); /* st_info and st_other */
	entry.section = cursor_u16(&at);
	entry.value = cursor_u64(&at);
	return entry;
}

static int read_entries(struct module_reader *reader, uint64_t address,
			struct symbol_tables *tables)
{
	const struct module_fields *fields = reader->fields;
	uint64_t symtab = 0;
	uint64_t typetab = 0;
	int err = module_read_field(reader, address, fields->symbol_count, &tables->count);

	err = err ?: module_read_field(reader, address, fields->symtab, &symtab);
	err = err ?: module_read_field(reader, address, fields->strtab, &tables->strtab);
	err = err ?: module_read_field(reader, address, fields->typetab, &typetab);
	if (err)
		return err;
	if (tables->count > LIMIT_MODULE_SYMBOLS)
		return fail(reader->error, EFAULT, "%" PRIu64 " are more than the limit of %zu",
			    tables->count, LIMIT_MODULE_SYMBOLS);

	size_t count = (size_t)tables->count;

	tables->entries = calloc(count + 1, sizeof(Elf64_Sym));
	tables->types = calloc(count + 1, 1);
	if (!tables->entries || !tables->types)
		return -ENOMEM;
	err = module_read_bytes(reader, symtab, tables->entries, count * sizeof(Elf64_Sym));
	return err ?: module_read_bytes(reader, typetab, tables->types, count);
}

/* The kernel does not keep the size of the string table. It ends with the last name. */
static int read_names(struct module_reader *reader, struct symbol_tables *tables)
{
	size_t last = 0;

	for (size_t i = 0; i < tables->count; i++) {
		uint32_t name = entry_at(tables, i).name;

		last = MAX(last, name);
	}
	if (last > LIMIT_MODULE_NAMES)
		return fail(reader->error, EFAULT, "their names pass the limit of %zu MiB",
			    LIMIT_MODULE_NAMES >> 20);
	tables->names = calloc(last + SYMBOL_NAME_SIZE, 1);
	if (!tables->names)
		return -ENOMEM;

	int err = module_read_bytes(reader, tables->strtab, tables->names, last);

	if (err)
		return err;
	return module_read_string(reader, tables->strtab + last, tables->names + last,
				  SYMBOL_NAME_SIZE);
}

static int add_symbol(struct module_reader *reader, const struct memory_module *module,
		      const struct symbol_tables *tables, size_t index)
{
	struct symbol_entry entry = entry_at(tables, index);
	const char *name = tables->names + entry.name;
	size_t length = strnlen(name, SYMBOL_NAME_SIZE);
	char type[] = { tables->types[index], '\0' };

	if (!length || !entry.value || entry.section == SHN_UNDEF || is_mapping_symbol(name))
		return 0;
	if (length == SYMBOL_NAME_SIZE || !is_one_word(name) || !is_one_word(type))
		return fail(reader->error, EFAULT, "symbol %zu is damaged", index);

	struct kallsym symbol = {
		.address = entry.value,
		.name = arena_strndup(&reader->modules->strings, name, length),
		.owner = module->listed.name,
		.type = type[0],
	};

	if (!symbol.name || array_push(&reader->modules->symbols, symbol))
		return -ENOMEM;
	return module_spend(reader, sizeof(symbol) + length);
}

int module_read_kallsyms(struct module_reader *reader, const struct memory_module *module)
{
	SCOPED(symbol_tables_release) struct symbol_tables tables = {};
	uint64_t address;
	int err = module_read_field(reader, module->address, reader->fields->kallsyms, &address);

	if (err || !address)
		return err;
	err = read_entries(reader, address, &tables);
	err = err ?: read_names(reader, &tables);
	for (size_t i = 0; !err && i < tables.count; i++)
		err = add_symbol(reader, module, &tables, i);
	return err;
}
