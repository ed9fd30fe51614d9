/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A list that was saved after a recording has modules that the recording lacks. Only the frames can
 * show that such a module was already there when a sample was taken.
 */
#pragma once

#include "boot/call-chains.h"

/* A range that holds all such modules; zeroed if there are none. */
struct span unrecorded_addresses(const struct boot *boot);

/*
 * Appends loads for boot_add() that say when each is proven. With --infer the recorded modules are
 * held against the frames too. @chains is NULL for a pipe, and gets the names of its callees.
 */
int check_unrecorded_modules(const struct boot *boot, struct call_chains *chains,
			     load_array *found);

/* Fills in the function above a pair, from @name or else from the boot. */
int pair_find_callee(const struct boot *boot, struct frame_pair *pair, const char *name,
		     uint64_t at);
