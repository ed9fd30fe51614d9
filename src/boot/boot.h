/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * One boot of one kernel: what is loaded where and when, by all the sources that agree.
 *
 * Only boot_new() and boot_add() write to a boot. Everything else takes it as const. What is slow
 * to work out comes from a getter, such as boot_module(), whose result lasts until boot_add().
 * Getters return NULL, and functions with no struct error fail, only if memory ran out.
 */
#pragma once

#include "boot/loads.h"
#include "files/finder.h"
#include "source/recording.h"
#include "source/snapshot-format.h"

#define KERNEL_IMAGE_NAME "vmlinux"

struct kernel {
	const char *release; /* or NULL */
	bool release_is_disputed; /* it is from --release, and the recording has another */
	uint16_t machine; /* its EM_* value, or 0 */
	struct image_info image;
	struct buffer config; /* empty if unknown */
	bool hides_addresses;
	enum origin list_origin; /* of the latest list of all its modules */
	module_address_array first_code; /* of modules, from a saved kallsyms */
};

struct boot {
	struct inputs *inputs;
	const struct settings *settings;
	const struct log *log;
	bool files_only; /* it is another boot than that of the inputs */

	ARRAY(struct source *) sources; /* those that are of this boot */
	struct recording *recording; /* or NULL */
	const struct snapshot_manifest
		*saved; /* empty unless the root is a snapshot of this boot */
	struct kernel kernel;
	struct loads loads;

	struct finder_places places; /* its release is the kernel's, a guess, or NULL */
	struct finder *finder;
	struct debug_search *debug_search;
	struct loader *loader; /* by the configuration, the CPUs and --trait */
	struct loader *bare_loader; /* by --trait alone, for files of another kernel */

	struct arena arena;
	struct boot_results *results;
};

/* Whether a recording lists the modules that were there when it began. */
static inline bool boot_has_recorded_list(const struct boot *boot)
{
	return boot->recording && boot->recording->source->info.list_origin;
}

/* Zeroed for the boot of the inputs. */
struct boot_options {
	bool files_only;
	const char *release; /* unless the user gave one */
	uint16_t machine;
};

/* @inputs must outlive it. A module that @previous has too, unless that is NULL, keeps its file. */
int boot_new(struct inputs *inputs, const struct boot_options *options, const struct boot *previous,
	     struct boot **ret, struct error *error);
void boot_free(struct boot *boot);
DEFINE_AUTO(struct boot *, boot_free)

/* Adds what a pipe's next records, a recording's frames or a text show of this boot. */
int boot_add(struct boot *boot, const struct source_info *info);
