/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What holds an address at a time. No more of the inputs is read than that needs. */
#pragma once

#include "boot/image.h"

struct location {
	enum {
		IN_NOTHING,
		IN_SECTION, /* of a module, or of the image's ELF file */
		IN_SYMBOL, /* of kallsyms or a System.map */
		IN_GENERATED, /* code that the recording announced */
		IN_IMAGE, /* the kernel image, with nothing to name it */
		IN_MODULE, /* between a module's sections, or in one that has no file */
	} kind;
	const char *owner; /* what the module column shows */
	const struct module *module; /* NULL if the owner is no module */
	uint32_t section; /* IN_SECTION */
	const struct symbol_list *list; /* IN_SYMBOL, as is @place */
	struct listed_place place;
	const struct load *code; /* IN_GENERATED */
	const struct load *rival; /* with no time to go by: another load that was there too */
};

int boot_find(const struct boot *boot, uint64_t address, uint64_t at, struct location *ret);

static inline bool location_is_code(const struct location *found)
{
	return found->kind == IN_SECTION && found->module->layout.sections[found->section].code;
}
