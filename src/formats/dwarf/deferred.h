/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A section that is copied from its file a piece at a time. What was not asked for is zero. */
#pragma once

#include "formats/elf/object.h"

struct deferred_copy {
	const struct partial_file *file; /* NULL if the copy is complete from the start */
	uint64_t file_offset;
	bool *has_piece;
};

/* Reads nothing yet. Release it with free(copy->has_piece). Returns 0 or -ENOMEM. */
int deferred_copy_init(struct deferred_copy *copy, const struct object *object,
		       const struct object_section *section);

/*
 * Fills in a range of @contents, or as much of it as lies inside. Never writes a byte twice. Fails
 * with -ESTALE if something is missing and the file has changed.
 */
int deferred_copy_fetch(struct deferred_copy *copy, const struct bytes *contents, uint64_t offset,
			uint64_t size, struct error *error);
