/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A file's symbols as the kernel sees them, by place and by name. */
#pragma once

#include "base/table.h"
#include "formats/elf/object.h"

struct symbol {
	const char *name;
	uint64_t offset; /* into the section; for a function, that of its code */
	uint64_t size; /* shared by aliases. For a label, the distance to where it ends */
	uint64_t end; /* where it stops naming bytes, unless a later symbol takes over */
	const struct symbol *outer; /* what goes on naming bytes after @end, if anything */
	const struct symbol *namesake; /* see symbols_named() */
	uint32_t section;
	uint32_t index; /* in the file's symbol table */
	bool from_debug; /* see symbols_read_from_debug() */
	bool descriptor; /* ppc64 ELFv1: the entry in .opd, and not the code */
	bool from_descriptor; /* the code that such an entry points at, under the entry's name */
};

struct symbol_table {
	/* By section and offset. Of aliases, the one to print comes first. No mapping symbols. */
	ARRAY(struct symbol) symbols;
	uint32_t *section_starts; /* section i has the symbols from [i] up to [i + 1] */
	struct table by_name;
	unsigned int scans; /* for a name, before @by_name is made */
};

/* Fills a zeroed table, which borrows from @object. */
int symbols_read(const struct object *object, struct symbol_table *table, struct error *error);

/*
 * The same with the symbols of a stripped @object's debug file, from which the table borrows.
 * @sections has the header index in @object for each section of @debug, or 0 to leave it out.
 */
int symbols_read_from_debug(const struct object *object, const struct object *debug,
			    const uint32_t *sections, struct symbol_table *table);

void symbols_release(struct symbol_table *table);

/* The symbol that names a byte, or NULL for padding and other nameless bytes. */
const struct symbol *symbol_at(const struct symbol_table *table, uint32_t section, uint64_t offset);

/* The first symbol of a section at @offset or later, or NULL. */
const struct symbol *symbol_from(const struct symbol_table *table, uint32_t section,
				 uint64_t offset);

/* One symbol of that name, or NULL; its @namesake leads to the others. */
int symbols_named(struct symbol_table *table, const char *name, const struct symbol **ret);

/* Where a raw symbol lies in its section, which must be a real one. */
uint64_t symbol_offset(const struct object *object, const struct object_symbol *symbol);

/* module_init() and module_exit() give every module these two aliases. */
bool is_entry_alias(const char *name);

/* Where the suffix begins by which a compiler renamed a function, as in "f.isra.0". Or NULL. */
const char *clone_suffix(const char *name);
