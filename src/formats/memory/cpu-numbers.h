/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* kdump saves no note for a CPU that is offline or does not answer, and numbers none. */
#pragma once

#include "formats/memory/kernel-tables.h"

/* Gives the CPUs of a dump the kernel's numbers if its memory shows them, or else leaves them. */
int cpu_numbers_read(struct ram *ram, const struct kernel_tables *tables, cpu_states *cpus,
		     struct error *error);
