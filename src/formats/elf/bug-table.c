// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * struct bug_entry differs between machines and releases, but its relocations show its shape: first
 * the address of the code, and last that of the file's name, which the line follows.
 */
#include "formats/elf/bug-table.h"

#include "base/cursor.h"
#include "formats/elf/relocation-types.h"

static struct cursor cursor_at(const struct object *object, uint32_t section, uint64_t offset)
{
	const struct object_section *table = &object->sections[section];

	/* A debug file has the table's relocations, but not its bytes. */
	if (!table->data)
		return cursor_over("", 0, object->big_endian);

	struct cursor cursor = cursor_over(table->data, (size_t)table->size, object->big_endian);

	cursor_take(&cursor, offset);
	return cursor;
}

static int take_relocation(const struct object *object, const struct object_section *relocations,
			   const struct object_relocation *entry, bug_array *bugs)
{
	const struct fixup_type *type = fixup_type_find(object->machine, entry->type);
	struct object_symbol symbol = object_symbol(object, entry->symbol);
	struct cursor field = cursor_at(object, relocations->info, entry->offset);

	/* RISC-V subtracts the entry's own address in a second relocation. */
	if (!type || symbol.section == OBJECT_NO_SECTION || symbol.section == relocations->info)
		return 0;
	if (object->sections[symbol.section].flags & SHF_EXECINSTR) {
		int64_t addend = relocations->type == SHT_REL ? (int32_t)cursor_u32(&field) :
								entry->addend;

		return array_push(bugs,
				  (struct bug_entry){ .offset = symbol.value + (uint64_t)addend,
						      .section = symbol.section });
	}
	if (bugs->count) {
		cursor_take(&field, type->size);
		bugs->items[bugs->count - 1].strings = symbol.section;
		bugs->items[bugs->count - 1].line = cursor_u16(&field);
	}
	return 0;
}

int bug_table_read(const struct object *object, bug_array *bugs, struct error *error)
{
	uint32_t table = object_find_section(object, "__bug_table");
	SCOPED(array_release) relocation_array relocations = {};
	int err = 0;

	for (uint32_t i = 1; table && !err && i < object->section_count; i++) {
		const struct object_section *section = &object->sections[i];

		if ((section->type != SHT_RELA && section->type != SHT_REL) ||
		    section->info != table)
			continue;
		err = object_relocations(object, i, &relocations, error);
		array_for_each(entry, &relocations)
			err = err ?: take_relocation(object, section, entry, bugs);
	}
	return err;
}

/* Before Linux 5.19 the name's offset was biased, so the name is sought in all of its section. */
bool bug_entry_fits(const struct object *object, const struct bug_entry *bug, const char *file,
		    uint32_t line)
{
	const struct object_section *strings = &object->sections[bug->strings];

	if (!bug->line || !strings->data)
		return true;
	return bug->line == (uint16_t)line &&
	       memmem(strings->data, (size_t)strings->size, file, strlen(file) + 1);
}
