/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What one input shows of a boot, in terms that are the same for all inputs. */
#pragma once

#include "source/load.h"

#define WRITTEN_IN_DOUBT(what) "kmodmap wrote " what " from answers that were not firm"

/* An address that belongs to a module, and need not be its base. */
struct module_address {
	const char *module;
	uint64_t address;
};

typedef ARRAY(struct module_address) module_address_array;

/* A longer mapping runs to the top of memory, as perf did not know where the image ends. */
#define LARGEST_IMAGE ((uint64_t)1 << 30)

/* Where the kernel image lies. Whatever is not known is zero. */
struct image_info {
	uint64_t text; /* the address of _text */
	uint64_t stext;
	bool text_may_be_stext;
	bool has_slide;
	uint64_t slide; /* the KASLR offset */
	uint64_t start; /* of perf's mapping */
	uint64_t length;
	struct build_id build_id;
};

/* Zeroed, it shows nothing. */
struct source_info {
	const char *release;
	uint16_t elf_machine;
	struct image_info image;

	/* A recording's are in time order, and generated code of size 0 is withdrawn then. */
	load_array loads;
	module_address_array first_code; /* at a base or shortly after it; sorted by module */
	enum origin list_origin; /* set if @loads has all modules that were loaded at one moment */
	bool hidden; /* the kernel hid its addresses */
	const struct snapshot_manifest *manifest; /* or NULL */
};

void info_release(struct source_info *info);

/* These return 0 or -ENOMEM, and borrow the names. */
int info_add_list(struct source_info *info, const module_list *list);
int info_add_symbols(struct source_info *info, const struct kallsyms *table);

/* Whether a list says the same as the one that @info was made from. */
bool info_has_list(const struct source_info *info, const module_list *list);

bool info_has_bases(const struct source_info *info);

/* Takes the address of "_text" or "_stext", and ignores any other symbol. */
void image_info_set(struct image_info *image, const char *symbol, uint64_t address);

static inline bool image_is_located(const struct image_info *image)
{
	return image->text || image->stext || image->has_slide;
}

void module_addresses_sort(module_address_array *addresses);

/* The part of a sorted array that is about one module. It borrows the items. */
module_address_array module_addresses_of(const module_address_array *sorted, const char *module);
