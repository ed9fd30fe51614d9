/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first step from a load to a module: which file it is, and what speaks for and against that.
 */
#pragma once

#include "boot/system.h"
#include "boot/trust.h"

struct module_file {
	const struct load *load;
	enum kmodmap_status status; /* OK, NO_FILE or WRONG_FILE */
	const char *reason; /* unless the status is OK */
	bool is_absent; /* NO_FILE, and not because one is damaged */
	struct stored_file *stored; /* never NULL if the status is OK */
	struct build_id build_id; /* of what is loaded, if known */
	struct facts facts;

	bool is_foreign; /* it may be of another kernel, so the configuration does not apply */
	bool is_replaced; /* sysfs and kallsyms show another load of it, and are not used */
	uint64_t *observed; /* true addresses by header index, or NULL if there are none */
	enum {
		SEEN_NOWHERE,
		SEEN_IN_SYSFS,
		SEEN_IN_KALLSYMS,
		SEEN_IN_RECORD, /* .text alone, on s390 */
	} seen;
	uint64_t base; /* the load's start, unless that is of .text; 0 if unknown */
	uint64_t size; /* from @base */

	/* By its layout with no other module's help. */
	uint64_t code_size; /* 0 if that is in doubt */
	bool code_rests_on_traits;
	bool any_rests_on_traits;
};

const struct module_file *boot_module_file(const struct boot *boot, const struct load *load);

/* Opens many files for boot_module_file(), several at a time on threads. */
int boot_prefetch(const struct boot *boot, const load_list *loads);

static inline const struct loader *file_own_loader(const struct boot *boot,
						   const struct module_file *file)
{
	return file->is_foreign ? boot->bare_loader : boot->loader;
}

/* For a file whose status is OK. */
static inline struct layout_request file_layout_request(const struct boot *boot,
							const struct module_file *file)
{
	const char *release = boot->kernel.release;

	/* The running system says nothing about a file that is not of its boot. */
	return (struct layout_request){
		.object = file->stored->object,
		.release = streq(boot->settings->root, "/") ? release : boot->places.release,
		.base = file->base,
		.observed = file->observed,
		.stub_counts = file->stored->stub_counts,
		.listed_size = file->load->size_is_exact ? file->load->size : 0,
		.skip_size_check = true,
		.loading = file->load->life == MODULE_LOADING,
		.release_is_sure = file->is_foreign ? boot->settings->release : release,
	};
}
