/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* --infer: modules that no input places, found from the frames. See doc/evidence.md. */
#pragma once

#include "boot/call-chains.h"

struct trace_frame {
	uint64_t address; /* 0 if the text gives only a name */
	const char *symbol; /* the function, if the text names it */
	bool first; /* of its stack */
};

/* Appends loads for boot_add(). @chains has its callees' names. */
int infer_from_recording(const struct boot *boot, const struct call_chains *chains,
			 load_array *found);

/*
 * The same from the stacks of a text, innermost frame first and without unreliable ones.
 * @linked_in, unless it is NULL or empty, has the names of the only candidates.
 */
int infer_from_trace(const struct boot *boot, const struct trace_frame *frames, size_t count,
		     const string_array *linked_in, load_array *found);
