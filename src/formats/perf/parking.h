/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * perf finds a module's file only by an absolute path. Once a mended folder has moved, the names
 * must come from its kallsyms. But perf reads that once, and only for the modules that it has met
 * by then; and a kallsyms cannot tell apart two modules that had one address at different times.
 *
 * So a mended recording first maps each of its files at a made-up address of its own, where
 * kallsyms lists that file's symbols. perf keeps them as offsets, which also fit the true mappings
 * that follow.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* No CPU has such addresses. */
#define PARKING_START (UINT64_C(0x40) << 56)

static inline bool is_parked(uint64_t address)
{
	return address >> 56 == PARKING_START >> 56;
}
