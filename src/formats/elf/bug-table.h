/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A module's __bug_table, which holds the very file and line that a WARNING or BUG prints. */
#pragma once

#include "formats/elf/object.h"

struct bug_entry {
	uint64_t offset; /* of the instruction that traps */
	uint32_t section;
	uint32_t strings; /* the section that holds the name of the source file */
	uint16_t line; /* 0 if the kernel keeps none */
};

typedef ARRAY(struct bug_entry) bug_array;

/* Fills an empty array. @object must have its data and relocations. */
int bug_table_read(const struct object *object, bug_array *bugs, struct error *error);

/* Whether the kernel may have printed this line, and a path that ends in @file, for an entry. */
bool bug_entry_fits(const struct object *object, const struct bug_entry *bug, const char *file,
		    uint32_t line);
