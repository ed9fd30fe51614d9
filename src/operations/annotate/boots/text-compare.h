/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One line of a text has no other modules to vouch for it, so the layouts have to decide. */
#pragma once

#include "boot/compare.h"

/* Like boot_compare(). Both return 0 or -ENOMEM. */
int text_compare(const struct boot *boot, const struct source_info *info,
		 struct boot_comparison *result);

/* For a line which says only that @address is in the module @name. */
int text_compare_owner(const struct boot *boot, const char *name, uint64_t address,
		       struct boot_comparison *result);
