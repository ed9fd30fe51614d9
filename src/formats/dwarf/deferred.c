// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/dwarf/deferred.h"

#include <string.h>

#include "base/partial-file.h"

#define PIECE_SIZE 512

int deferred_copy_init(struct deferred_copy *copy, const struct object *object,
		       const struct object_section *section)
{
	*copy = (struct deferred_copy){
		.file = object->file,
		.file_offset = section->file_offset,
		.has_piece = calloc((size_t)(section->size / PIECE_SIZE) + 1, sizeof(bool)),
	};
	return copy->has_piece ? 0 : -ENOMEM;
}

int deferred_copy_fetch(struct deferred_copy *copy, const struct bytes *contents, uint64_t offset,
			uint64_t size, struct error *error)
{
	if (!copy->file || offset >= contents->size)
		return 0;

	size_t end = (size_t)MIN(add_saturating(offset, size), contents->size);

	for (size_t first = (size_t)offset / PIECE_SIZE; first * PIECE_SIZE < end; first++) {
		size_t stop = first;

		while (stop * PIECE_SIZE < end && !copy->has_piece[stop])
			stop++;
		if (stop == first)
			continue;

		size_t start = first * PIECE_SIZE;
		int err = partial_file_read(copy->file, contents->data + start,
					    copy->file_offset + start,
					    MIN(stop * PIECE_SIZE, contents->size) - start, error);

		err = err ?: partial_file_check(copy->file, error);
		if (err)
			return err;
		memset(&copy->has_piece[first], true, stop - first);
	}
	return 0;
}
