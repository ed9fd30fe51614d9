/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a kernel keeps what we read of a module. It all comes from the kernel's BTF or DWARF. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* A member of a struct, or the whole of it. */
struct field {
	uint32_t offset;
	uint32_t size; /* 0: this kernel has no such thing */
};

struct module_fields {
	struct field next, previous; /* of a list_head */
	struct field list, name, state;

	/* Since 6.4 an array of struct module_memory, and before that a few struct module_layout.
	 */
	struct field mem, core_layout, init_layout, data_layout;
	struct field region, region_base, region_size;
	struct field text_size, ro_size, ro_after_init_size; /* where a layout's parts end */

	struct field kallsyms, symtab, symbol_count, strtab, typetab;

	struct field sect_attrs, group, bin_attrs, attribute, attribute_name;
	struct field section_attribute, section_address; /* of a module_sect_attr, before 6.14 */
	struct field private;
};

/* Looks up a member of a struct, or with a NULL @member the struct itself. */
typedef struct field (*field_finder)(void *types, const char *type, const char *member);

/* Each returns -ENODATA if the types lack something that the list of modules needs. */
int module_fields_find(field_finder find, void *types, struct module_fields *fields,
		       struct error *error);
int module_fields_from_btf(const void *data, size_t size, struct module_fields *fields,
			   struct error *error);

struct Elf;

int module_fields_from_dwarf(struct Elf *elf, struct module_fields *fields, struct error *error);
