/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes an ELF file of any class, byte order and machine from a list of sections and symbols. */
#pragma once

#include "formats/elf/object.h"

struct output_section {
	const char *name;
	const void *data; /* @size bytes, in the file's byte order; NULL for SHT_NOBITS */
	uint64_t flags;
	uint64_t address;
	uint64_t size;
	uint64_t alignment; /* a power of two, or 0 */
	uint32_t type;
};

/* It borrows all names and data. Free it with elf_output_release(). */
struct elf_output {
	uint16_t type; /* ET_EXEC gets a program header for each allocated section */
	uint16_t machine;
	uint32_t flags;
	bool is_64bit;
	bool big_endian;
	struct build_id build_id; /* written as a note, if it is known */

	/* Symbols count these from 1. The symbol and string tables are added by the writer. */
	ARRAY(struct output_section) sections;

	/* Written as given, except that locals are moved to the front. */
	ARRAY(struct object_symbol) symbols;
};

/* An empty output of the given @type, for the same machine as @model. */
struct elf_output elf_output_like(const struct object *model, uint16_t type);
void elf_output_release(struct elf_output *output);

/* Makes the contents of the file, for the caller to release. @name is for messages. */
int elf_output_write(const struct elf_output *output, const char *name, struct bytes *file,
		     struct error *error);

/* The same, with a build ID that is made from the rest of the file, and left in @output. */
int elf_output_write_with_own_id(struct elf_output *output, const char *name, struct bytes *file,
				 struct error *error);
