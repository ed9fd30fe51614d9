/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mappings that perf keeps for generated code, as announcements come and go. No I/O. */
#pragma once

#include "boot/boot.h"
#include "operations/diagnose/model.h"

/* Starts zeroed. */
struct code_maps {
	struct loads mappings;
	size_t records_taken;
};

/* Takes in the recording's loads that are new since the last call. Returns 0 or -ENOMEM. */
int code_maps_update(struct code_maps *maps, const load_array *records);

/* What perf makes of @address at a time, in code that truly begins at @start. */
enum naming code_maps_judge(const struct code_maps *maps, uint64_t start, uint64_t address,
			    uint64_t at);
