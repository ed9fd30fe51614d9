/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The module files and kernel images that have been read. They belong to no boot, and stay until
 * the store is freed, so the names in them can be handed out. Only their headers and symbols are
 * kept: object_reopen() gives the rest.
 */
#pragma once

#include "files/source-index.h"
#include "formats/elf/symbols.h"

struct stored_file {
	struct object *object; /* shrunk */
	void *stub_counts; /* for a layout_request */
	char *damage; /* why those could not be counted, or NULL */

	/* Each of these is made when it is first needed. */
	struct symbol_table symbols;
	wchar_t *name_hashes; /* by symbol */
	struct object *debug; /* the file with its DWARF, perhaps the same one; shrunk */
	struct source_index *source;
	struct object *unstripped; /* the debug file of a stripped module; shrunk */
	struct symbol_table debug_symbols; /* its symbols of code */
	bool source_sought;
	bool unstripped_sought;
};

struct file_store;

int file_store_new(struct file_store **ret);
void file_store_free(struct file_store *store);

/* Reads a file, unless the store has it as it is now. Safe on several threads at once. */
int file_store_open(struct file_store *store, const char *path, struct stored_file **ret,
		    struct error *error);

/* Fills in file->symbols. Work on all modules does better with a table of its own for each. */
int stored_file_read_symbols(struct stored_file *file, struct error *error);

/* Returns 1 once file->debug_symbols is filled in, or 0 unless a stripped module has such. */
int stored_file_read_debug_symbols(struct stored_file *file, struct debug_search *search);

/* The table that one of the file's symbols is from. */
static inline struct symbol_table *symbols_around(struct stored_file *file,
						  const struct symbol *symbol)
{
	return symbol->from_debug ? &file->debug_symbols : &file->symbols;
}

/*
 * Returns 0 if the file surely defines no such symbol, and 1 if it may. Needs little memory.
 * "f." stands for an f with any clone_suffix().
 */
int stored_file_may_define(struct stored_file *file, const char *name);

/*
 * The source location of a byte of code, as source_lookup() gives it, or NULL. If the file has no
 * debug data, the search's log is told once, under the name @owner.
 */
int stored_file_source(struct stored_file *file, struct debug_search *search, const char *owner,
		       uint32_t section, uint64_t offset, bool inlines,
		       const struct kmodmap_source **ret);

/*
 * Reads the file that holds the DWARF of @file: that very file, or a separate one. The caller
 * frees it. *ret is NULL if there is none. Returns 0 or -ENOMEM.
 */
int stored_file_open_dwarf(const struct stored_file *file, struct debug_search *search,
			   struct object **ret);
