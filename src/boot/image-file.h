/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes a kernel image of one file, if that is of the boot's kernel. */
#pragma once

#include "boot/image.h"
#include "formats/memory/vmlinuz.h"

struct image_file {
	const char *path;
	bool is_named; /* by the user or a snapshot, and not found unasked */
	struct kernel_build build;
	struct stored_file *elf; /* with its symbols read; or else */
	struct kallsyms map; /* as it was linked, or as it lay in some other boot */
};

static inline void image_file_release(struct image_file *file)
{
	kallsyms_release(&file->map);
}

/* Takes file->map. Leaves *ret alone if the file is of no use, and then tells the user why. */
int image_file_use(const struct boot *boot, struct image_file *file,
		   const struct kernel_image **ret);

/* image-check.c: sets the slide and the facts. Returns 1 if the file gets addresses, or 0. */
int image_file_check(const struct boot *boot, struct image_file *file, struct kernel_image *image);
