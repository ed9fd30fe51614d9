/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the file from which perf names one range of a module's code. */
#pragma once

#include "operations/writing/linker.h"

struct code_range {
	uint64_t start;
	uint64_t end; /* @start if nothing is known that could name the code */
};

/* The range of a placed module's lasting code, or with @init that of its init code. */
int stay_file_range(struct boot *boot, struct module *module, bool init, struct code_range *range);

/* Its names are those that a look-up gives now. @name is for messages. */
int stay_file_make(struct linker *linker, struct module *module, struct code_range range,
		   const char *name, struct bytes *file, struct error *error);
