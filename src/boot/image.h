/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernel image's symbols from a file, where kallsyms has none or --vmlinux has better. */
#pragma once

#include "boot/module.h"
#include "boot/symbol-reach.h"

/* At most one of the first two is set. */
struct kernel_image {
	const struct module *elf;
	const struct symbol_list
		*map; /* a System.map or the like, moved to this boot's addresses */
	uint64_t slide; /* by which the file was moved */
	struct facts facts;
};

const struct kernel_image *boot_image(const struct boot *boot);

/* The same, but a bad file that the user or a snapshot names is a failure, and no mere warning. */
int boot_open_named_image(const struct boot *boot, struct error *error);

/*
 * The vmlinux of the kernel's debug package, with addresses if the inputs show them. It is large,
 * so it is opened only for source lines, or if nothing else has the image's symbols.
 */
const struct kernel_image *boot_debug_image(const struct boot *boot);

/* All that names addresses, apart from the modules' files. */
struct kernel_symbols {
	const struct symbol_list *kallsyms;
	const struct kernel_image *image;
	const struct symbol_list *of_image; /* image->map, or else @kallsyms if that has any */
};

int boot_symbols(const struct boot *boot, struct kernel_symbols *ret);

/* Sets *name if a function of the image is at @address. */
int boot_image_function(const struct boot *boot, uint64_t address, const char **name);

/* The source of the byte at @address, in a function that kallsyms or the like has at @start. */
int boot_image_source(const struct boot *boot, uint64_t start, uint64_t address, bool inlines,
		      const struct kmodmap_source **ret);
