/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the names and files on a command line to modules. */
#pragma once

#include "boot/module.h"

/*
 * Appends the modules that a NULL-terminated list of names and files asks for, whatever their
 * status; or for NULL all that are loaded at the time @at. Warns of each that is not firm, and
 * returns how many of those that the user named have no usable file.
 */
int boot_select(const struct boot *boot, const char *const *names, uint64_t at,
		module_array *chosen, struct error *error);

/* The same for loads, with no count. */
int boot_select_loads(const struct boot *boot, const load_list *loads, uint64_t at,
		      module_array *chosen);
