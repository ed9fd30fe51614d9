/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Links the modules of a boot where they are loaded, against each other and the kernel. */
#pragma once

#include "boot/module.h"
#include "formats/elf/link.h"

/* A module has a symbol of this name for each one that it exports. */
#define EXPORT_PREFIX "__ksymtab_"

/* Whether a section of a placed module is in memory at a known address. */
static inline bool is_resident(const struct module *module, uint32_t section)
{
	return module->layout.sections[section].loaded &&
	       module_section_state(module, section) == KMODMAP_STATE_RESIDENT;
}

/* Starts zeroed but for @boot, which has read its image. */
struct linker {
	const struct boot *boot;
	uint64_t at;
	struct table kernel_symbols; /* the global ones, each with a pointer to its address */
	bool has_read_kernel;
	bool has_told_of_no_code;
	struct arena arena;
};

void linker_release(struct linker *linker);

/* A linked module, and the files that it borrows from. */
struct linked_files {
	struct linked_module linked;
	struct object *code;
	struct object *debug;
};

void linked_files_release(struct linked_files *files);

/*
 * Fills zeroed @files for a module that has a layout. DWARF that cannot be used is left out, with
 * a warning.
 */
int linker_link(struct linker *linker, const struct module *module, struct linked_files *files,
		struct error *error);
