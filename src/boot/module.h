/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second step from a load to a module: where its sections are. */
#pragma once

#include "boot/module-file.h"
#include "layout/calls/call-map.h"

struct resident_section {
	uint64_t address;
	uint32_t index;
};

struct module {
	const char *name; /* lasts as long as the context */
	const struct load *load;
	const struct module_file *file;
	const struct object *object; /* the file's, even if it was rejected; or NULL */
	bool is_image; /* not a module, but the kernel's ELF file */
	struct facts facts; /* those of the file, and more */

	/* Empty unless the file's status is OK. */
	const struct loader *loader;
	struct layout layout;
	ARRAY(struct resident_section) resident; /* by address */
	struct module_calls *calls; /* for module_calls() alone */
};

typedef ARRAY(const struct module *) module_array;

/* A section that rests on traits costs a look at every listed file, so ask only for what is needed.
 */
enum module_need {
	NEED_CODE, /* other sections may be assumed, and elsewhere than with NEED_ALL */
	NEED_ALL,
};

/* There is one for any load, if only to hold the status of its file. */
const struct module *boot_module(const struct boot *boot, const struct load *load,
				 enum module_need need);

/* Of a module's two layouts, the one that is as sure of @section as can be. */
const struct module *boot_module_for_section(const struct boot *boot, const struct module *module,
					     uint32_t section);

static inline bool module_has_layout(const struct module *module)
{
	return module->file->status == KMODMAP_STATUS_OK;
}

/* ---- module-sections.c ---- */

/* Fills a zeroed module, with only the facts of its file. Release it on failure too. */
int module_lay_out(const struct boot *boot, const struct module_file *file,
		   const struct loader *loader, struct module *module);
void module_release(struct module *module);

/* Sets module->resident by module->layout. */
int module_index_sections(struct module *module);

/* The header index of the resident section at an address, or 0. */
uint32_t module_section_at(const struct module *module, uint64_t address);

enum kmodmap_state module_section_state(const struct module *module, uint32_t section);

/* The base that a module's placed code implies, as sysfs or kallsyms may show no more. Or 0. */
uint64_t module_implied_base(const struct module *module);

/* Its facts, with those that depend on the time. */
struct facts module_facts_at(const struct boot *boot, const struct module *module, uint64_t at);

/* What those say of any name from its file. */
struct trust module_trust(const struct boot *boot, const struct module *module, uint64_t at);

/* How sure a section's own place is, given those facts. */
enum kmodmap_basis module_section_basis(const struct module *module, const struct facts *facts,
					uint32_t section);

static inline bool module_has_assumed_section(const struct module *module)
{
	array_for_each(section, &module->resident)
		if (module->layout.sections[section->index].basis == KMODMAP_BASIS_ASSUMED)
			return true;
	return false;
}
