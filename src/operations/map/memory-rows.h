/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rows of the mapping table for a module that has no usable file, from the kernel's memory. */
#pragma once

#include "boot/module.h"

typedef ARRAY(struct kmodmap_section) section_array;

/*
 * Appends them, if the boot was read from memory. The kernel keeps no sizes of sections, so those
 * are unknown, as is all that concerns the file. Returns 0 or -ENOMEM.
 */
int memory_rows_add(const struct boot *boot, const struct module *module, section_array *rows);
