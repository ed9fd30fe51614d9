/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads the parts of one struct module. Each function returns -EFAULT for damage. */
#pragma once

#include "formats/memory/module-walk.h"

struct module_reader {
	struct paging *paging;
	const struct module_fields *fields;
	struct memory_modules *modules;
	size_t spent; /* of LIMIT_MODULE_WALK */
	struct error *error;
};

/* Counts bytes against the limit of a walk, as each read does. Returns -EFBIG past it. */
int module_spend(struct module_reader *reader, size_t size);

int module_read_bytes(struct module_reader *reader, uint64_t address, void *to, size_t size);
int module_read_string(struct module_reader *reader, uint64_t address, char *to, size_t size);

/* A number or a pointer in the struct at @address. */
int module_read_field(struct module_reader *reader, uint64_t address, struct field field,
		      uint64_t *value);

/* The name, state and regions. Leaves the name NULL for a module that /proc/modules omits. */
int module_read_listing(struct module_reader *reader, struct memory_module *module);

/* The sections, and through them the build ID. */
int module_read_section_list(struct module_reader *reader, struct memory_module *module);

/* Appends to the symbols of the list. */
int module_read_kallsyms(struct module_reader *reader, const struct memory_module *module);
