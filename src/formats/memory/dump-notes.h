/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The ELF notes that both formats of dump have: the CPUs' registers, and VMCOREINFO. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "formats/memory/ram.h"

/* Reads as much of a part of a file as there is. */
struct cursor dump_read_at(int fd, uint64_t offset, void *to, size_t size);
uint64_t dump_size(int fd);

/* Appends a part of the file that holds notes. It is an error if some of it is missing. */
int dump_notes_read(int fd, uint64_t offset, uint64_t size, struct buffer *notes,
		    struct error *error);

/* Sets ram->saved_cpus and ram->vmcoreinfo. Returns 0 or -ENOMEM. */
int dump_notes_parse(const struct buffer *bytes, struct ram *ram);
