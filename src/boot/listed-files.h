/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * What the files of all loaded modules show together. One kernel loaded them, and one package
 * installed them, so what speaks against one trait or one installed file counts for all.
 */
#pragma once

#include "boot/module-file.h"

struct listed_files {
	struct loader *loader; /* it also knows the modules' addresses and listed sizes */
	const char *why_traits_disputed; /* or NULL, as is the next */
	const char *why_tree_disputed;
};

/* Opens every loaded module's file. */
const struct listed_files *boot_listed_files(const struct boot *boot);

/* The same loader, but by the bases and sizes alone. The caller frees it. */
int boot_pool_sizes(const struct boot *boot, struct loader **ret);

/* Whether that loader is the one that loaded a file. One from --load may be of any kernel. */
static inline bool file_shares_traits(const struct module_file *file)
{
	const struct load *load = file->load;

	if (file->status != KMODMAP_STATUS_OK || (file->is_foreign && load->origin == ORIGIN_USER))
		return false;
	return load_is_in_kernel(load) || load->kind == LOAD_INFERRED;
}

static inline bool file_rests_on_release(const struct module_file *file)
{
	return (file->facts.set & FACT(INSTALLED)) &&
	       trust_would_count(&file->facts, FACT_TREE_DISPUTED);
}
