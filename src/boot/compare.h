/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Telling boots apart by the release, and by where the kernel image and the modules lie. */
#pragma once

#include "boot/boot.h"

/* A later one overrides an earlier one. */
enum boot_match {
	MATCH_NOTHING_IN_COMMON,
	MATCH_IMAGE_ONLY, /* as any two kernels may, without KASLR */
	MATCH_SAME,
	MATCH_DIFFERENT,
};

/* Zeroed, nothing has been compared. Each function adds to it. */
struct boot_comparison {
	enum boot_match match;
	size_t near_misses; /* modules whose code lies pages above the other side's base */
	const char *module; /* the boot's module that differs, if one does */
	struct error why; /* if they differ: "demo is at X, not Y", where Y is the boot's */
};

/* One module's code may follow a PLT of several pages, but not that of every module. */
static inline bool only_near_misses(size_t same, size_t near_misses)
{
	return !same && near_misses > 1;
}

/* By what the inputs say, which needs no files. */
void boot_compare(const struct boot *boot, const struct source_info *info,
		  struct boot_comparison *result);

/* The parts of that. @code has addresses of which one should be the module's first function. */
void compare_images(const struct image_info *ours, const struct image_info *theirs,
		    struct boot_comparison *result);
void compare_module_code(const struct boot *boot, const char *name,
			 const module_address_array *code, struct boot_comparison *result);

/* Notes a difference, unless one is known. @module may be NULL. */
void comparison_differs(struct boot_comparison *result, const char *module, const char *format, ...)
	PRINTF_LIKE(3);
