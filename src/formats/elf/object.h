/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An ELF file of any class, byte order and machine, checked once and then read from memory. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"
#include "base/build-id.h"
#include "base/cleanup.h"
#include "base/file.h"

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif

/* Holds struct module, and so the name of a module whose .modinfo has none. */
#define THIS_MODULE ".gnu.linkonce.this_module"

/* The section of an absolute or common symbol. An undefined one has section 0. */
#define OBJECT_NO_SECTION UINT32_MAX

struct object_section {
	const char *name;
	const uint8_t *data; /* @size bytes; NULL for NOBITS, and for what was not read or kept */
	uint64_t flags;
	uint64_t address;
	uint64_t file_offset;
	uint64_t size;
	uint64_t alignment; /* a power of two if the section is allocated */
	uint32_t type;
	uint32_t link;
	uint32_t info;
	bool deferred; /* it has no @data, and is to be read from the object's @file */
};

struct object_symbol {
	const char *name; /* never NULL */
	uint64_t value;
	uint64_t size;
	uint32_t section; /* below section_count, or OBJECT_NO_SECTION */
	uint8_t type;
	uint8_t binding;
};

struct object_relocation {
	uint64_t offset; /* not checked against the size of the target */
	int64_t addend; /* 0 in a REL section */
	uint32_t type;
	uint32_t symbol; /* below symbol_count */
};

typedef ARRAY(struct object_relocation) relocation_array;

struct object {
	char *path;
	struct bytes image; /* unpacked; zeros where it was not read; empty once shrunk */
	void *remains; /* what object_shrink() kept of it */
	const char *compression; /* of the file; NULL for none */
	struct Elf *elf; /* over @image */
	struct partial_file *file; /* stays open for the deferred sections, or is NULL */

	uint16_t type;
	uint16_t machine;
	uint32_t flags;
	bool is_64bit;
	bool big_endian;
	bool debug_only; /* its code was stripped, as by objcopy --only-keep-debug */
	bool has_debug_info; /* the file has DWARF, whether or not that was read */

	struct object_section *sections; /* by header index */
	uint32_t section_count;
	uint32_t section_names; /* header index, as are the next two; 0 if there is none */
	uint32_t symtab;
	uint32_t symtab_indexes;
	uint32_t symbol_count;
	struct build_id build_id;
	uint32_t checksum; /* of all but the debug data, if there is no build ID */
};

/* How much of a plain file to read. A compressed one is always unpacked whole. */
enum object_parts {
	OBJECT_HEADERS, /* and notes, .modinfo and the tables of names */
	OBJECT_SYMBOLS, /* also the symbols */
	OBJECT_FOR_LINES, /* also the DWARF of lines and inlined calls; a linked file's waits */
	OBJECT_WITHOUT_DEBUG,
	OBJECT_WHOLE,
};

/*
 * Reads a plain or compressed file into memory, so that what happens to it later does no harm.
 * Safe on any thread, as long as an object stays on one.
 */
int object_open_parts(const char *path, enum object_parts parts, struct object **ret,
		      struct error *error);

static inline int object_open(const char *path, struct object **ret, struct error *error)
{
	return object_open_parts(path, OBJECT_WHOLE, ret, error);
}

/* The same for contents already at hand. Takes them over, even on failure. */
int object_parse(const char *path, struct bytes *contents, struct object **ret,
		 struct error *error);

void object_free(struct object *object);
DEFINE_AUTO(struct object *, object_free)

/* Frees all but the headers, the symbols and .modinfo. Returns 0 or -ENOMEM. */
int object_shrink(struct object *object);

/* Reads the file of @shrunk again, as a new object. Fails with -ESTALE if it has changed. */
int object_reopen(const struct object *shrunk, enum object_parts parts, struct object **ret,
		  struct error *error);

bool object_is_same_build(const struct object *a, const struct object *b);

/* The header index of the first section of that name, or 0. */
uint32_t object_find_section(const struct object *object, const char *name);

/* The string at @offset of a string table section, or NULL. */
const char *object_string(const struct object *object, uint32_t table, uint64_t offset);

/* The value of a .modinfo key such as "name" or "vermagic", or NULL. */
const char *object_modinfo(const struct object *object, const char *key);

/* Entry @index of the symbol table. A damaged entry reads as unnamed and undefined. */
struct object_symbol object_symbol(const struct object *object, uint32_t index);

/*
 * Replaces the contents of @relocations by those of a REL or RELA section, in file order. On
 * success the section's @info is a valid header index.
 */
int object_relocations(const struct object *object, uint32_t index, relocation_array *relocations,
		       struct error *error);
