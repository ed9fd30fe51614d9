/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Where the getters keep their results. Each result is finished before it is stored, follows from
 * the boot alone, and never changes. Only the getters include this file.
 */
#pragma once

#include "boot/boot.h"

/* Frees things together. Zeroed, it is empty. */
struct result_pool {
	struct arena arena;
	ARRAY(struct owned {
		void *thing;
		void (*release)(void *thing);
	}) owned;
};

/* Zeroed memory, for which @release is called when the pool is cleared. NULL if there is none. */
void *result_pool_alloc(struct result_pool *pool, size_t size, void (*release)(void *thing));

struct load_results {
	uint64_t key; /* the address of the load */
	const sysfs_sections *sysfs;
	const struct module_file *file;
	const struct module *modules[2]; /* laid out alone, and with the other modules' help */
};

struct boot_results {
	struct result_pool pool;
	struct sorted_set of_loads;
	struct table asked; /* loads that are in no input */
	const struct symbol_list *kallsyms;
	const struct sysfs_index *sysfs;
	const struct call_chains *first_chains;
	const struct listed_files *listed;

	/* These are slow to make, and depend on no load. */
	struct result_pool image_pool;
	const struct kernel_image *image;
	const struct kernel_image *debug_image;
};

/* NULL if memory ran out. */
struct load_results *results_of_load(const struct boot *boot, const struct load *load);

void results_forget_loads(struct boot_results *results);
void results_forget_image(struct boot_results *results);
