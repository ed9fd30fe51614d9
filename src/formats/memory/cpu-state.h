/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is read of a CPU's registers. */
#pragma once

#include <stdint.h>

#include "base/array.h"

struct cpu_state {
	uint32_t number;
	bool in_user_mode;
	uint64_t pc;
	uint64_t cr3; /* x86; 0 if unknown */
};

typedef ARRAY(struct cpu_state) cpu_states;
