/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A machine in which a fuzzer's input repeats through the kernel's addresses. */
#pragma once

#include "formats/memory/paging.h"

struct flat_ram {
	struct ram ram;
	struct paging_form form;
	struct ram_range range;
	const uint8_t *data;
	size_t size;
	uint64_t address; /* of one copy of the input: its first word */
};

/* It cannot be read if @size is 0. There is nothing to release. */
void flat_ram_init(struct flat_ram *flat, const uint8_t *data, size_t size);
