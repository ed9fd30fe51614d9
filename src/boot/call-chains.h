/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The callers' frames of a recording, read ahead of the samples that are handed out. */
#pragma once

#include "boot/boot.h"
#include "layout/calls/frame-pairs.h"

struct call_chains {
	pair_array pairs; /* sorted; none whose frame is in the kernel image */
	uint64_t until; /* later samples were not looked at */
};

#define ALL_ADDRESSES ((struct span){ 0, UINT64_MAX })

/* The frames at @addresses in all samples, with no names yet. The recording must be a file. */
int call_chains_read(const struct boot *boot, struct span addresses, struct call_chains *chains,
		     struct error *error);

/* Of the first samples: enough to notice a wrong file, at a fixed cost. Empty for a pipe. */
const struct call_chains *boot_first_chains(const struct boot *boot);

/* Notes the function that the frame above a pair is in. @name may be NULL. */
void pair_set_callee(struct frame_pair *pair, const char *name, bool is_in_image);
