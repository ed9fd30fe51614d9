/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the sources of a boot show when they are asked. */
#pragma once

#include "boot/boot.h"

/* Each asks the sources in turn, until one knows. See struct source_ops. */
int boot_read_file(const struct boot *boot, const char *path, struct buffer *contents);
int boot_read_build_id(const struct boot *boot, const char *module, struct build_id *id);

/* From a recording, a text or the kernel. Zeroed if unknown. */
int boot_image_build_id(const struct boot *boot, struct build_id *id);

/* sysfs and kallsyms are read after a recording, so they show only the modules that stayed. */
static inline bool load_is_current(const struct load *load)
{
	return load_is_in_kernel(load) && load->when.until == FOREVER;
}

/* A module's sections, by name. */
const sysfs_sections *boot_sysfs(const struct boot *boot, const struct load *load);

struct sysfs_address {
	uint64_t address;
	const struct load *load; /* NULL if there is no such address */
};

/* The highest address in any module's sysfs that is not above @address. */
int boot_sysfs_below(const struct boot *boot, uint64_t address, struct sysfs_address *ret);

/* The load of a name, with underscores. If no input has it, one that stands for its file. */
const struct load *boot_load_named(const struct boot *boot, const char *name, uint64_t at);

/* A copy that stays out of the table of loads. With a @key, one copy serves all who ask. */
const struct load *boot_ask_about(const struct boot *boot, const struct load *load,
				  const char *key);

/* A reason that lasts as long as the context. Never NULL. */
const char *boot_reason(const struct boot *boot, const char *format, ...) PRINTF_LIKE(2);
