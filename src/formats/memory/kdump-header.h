/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What libkdumpfile does not tell of a dump in makedumpfile's compressed format, or not check. */
#pragma once

#include "formats/memory/ram.h"

struct kdump_header {
	uint32_t block_size;
	uint64_t descriptors; /* where the table with an entry for each page starts */
};

/* Also fills in what the notes give of @ram, and whether it is marked as incomplete. */
int kdump_header_read(int fd, struct kdump_header *header, struct ram *ram, struct error *error);

/* Counts how many of the @listed pages come before the first that is not in the file. */
int kdump_count_written(int fd, const struct kdump_header *header, uint64_t listed,
			uint64_t *written, struct error *error);
