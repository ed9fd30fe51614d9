/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The boot's kallsyms, held against its loads. */
#pragma once

#include "boot/boot.h"
#include "boot/symbol-list.h"

/* That of the most trusted source that has one. It is empty if none does. */
const struct symbol_list *boot_kallsyms(const struct boot *boot);

/* A module's part of it, which may be of another load. Empty if there is none. */
const struct symbol_owner *kallsyms_of_load(const struct symbol_list *list,
					    const struct load *load);

/* Where the image lies, by the sources and by kallsyms. */
int boot_locate_image(const struct boot *boot, struct image_info *image);
