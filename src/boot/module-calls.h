/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The calls in a module's code, and whether a recording's return addresses follow them. */
#pragma once

#include "boot/module.h"
#include "layout/calls/fit.h"

/* A map is empty if the code cannot be read or decoded. */
struct module_calls {
	bool is_made;
	struct call_map core;
	struct call_map init;
};

/* For a module that has a layout. The first call reads its file again. */
const struct module_calls *module_calls(const struct boot *boot, const struct module *module);

/* Returns 1 if @offset in a section surely follows no call; 0 if it does, or that is unknown. */
int module_lacks_call(const struct boot *boot, const struct module *module, uint32_t section,
		      uint64_t offset);

/* Sets *why, to be followed by "; " and a remedy, if too many of the frames follow no call. */
int module_refute_by_calls(const struct boot *boot, const struct module *module,
			   const pair_array *pairs, const char **why);

/* Adds what the first samples say against the file, unless the facts already prove it. */
int module_check_calls(const struct boot *boot, const struct module *module, struct facts *facts);
