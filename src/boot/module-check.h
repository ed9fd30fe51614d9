/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The checks that boot_module_file() makes of a file before it hands it out. */
#pragma once

#include "boot/module-file.h"

/* module-observe.c: holds the file against sysfs and kallsyms, and takes their addresses. */
int file_observe(const struct boot *boot, struct module_file *file);

/* module-fit.c: holds its layout against the base and the size. Fails for a damaged file. */
int file_check_fit(const struct boot *boot, struct module_file *file, struct error *error);

/* module-fit.c: for a module whose names must come from kallsyms. */
int file_check_first_function(const struct boot *boot, struct module_file *file);

static inline const char *file_path(const struct module_file *file)
{
	return file->stored->object->path;
}

#define CHECK_THE_BUILD "; check that it is the build that was loaded"
