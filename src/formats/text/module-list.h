/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* /proc/modules, live or pasted. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/log.h"
#include "formats/text/lines.h"
#include "formats/text/module-name.h"

enum module_life {
	MODULE_LIVE,
	MODULE_LOADING,
	MODULE_UNLOADING
};

struct listed_module {
	const char *name; /* with underscores */
	uint64_t base; /* 0 if hidden, or if the module has no text */
	uint64_t size;
	enum module_life life;
	bool is_assumed; /* kmodmap wrote the row, and was not sure of it */
};

/* Where the taint flags stand. It has no x, as perf takes the address from after the last one. */
#define MARK_IN_LIST "(assumed)"

typedef ARRAY(struct listed_module) module_list;

/*
 * Steps over "NAME SIZE COUNT USERS STATE ADDRESS", and fills in all of @module but its name.
 * @digits is how many the address has, or 0 for "(null)".
 */
bool scan_module_row(const char **text, struct module_name *name, struct listed_module *module,
		     size_t *digits);

/*
 * Appends each module once, in file order, with names in @arena. Empty input is an empty list.
 * A damaged line costs only itself, with a warning. It is an error if there is text but no
 * module in it, as in lsmod's output, or if one module has two bases.
 */
int module_list_read(int fd, const char *name, const struct log *log, struct arena *arena,
		     module_list *modules, struct error *error);
