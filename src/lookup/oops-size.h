/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The /0xSIZE of an oops: the distance to the next symbol, and not the size in the file. */
#pragma once

#include "boot/module.h"

/* The layout for the other two, as a section's last symbol reaches into the next section. */
const struct module *oops_size_module(const struct boot *boot, const struct module *module,
				      const struct symbol *symbol);

/* What the kernel prints for a symbol of a placed module. For data, the size in the file. */
uint64_t oops_size(const struct module *module, const struct symbol *symbol);

/* Whether a kernel that had loaded this very file could have printed @size. */
bool oops_size_fits(const struct module *module, const struct symbol *symbol, uint64_t size);
