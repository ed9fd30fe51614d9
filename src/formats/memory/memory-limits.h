/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bounds on what a guest's memory may claim, each far above real use. See doc/limits.md. */
#pragma once

#include <stddef.h>

#define LIMIT_VMCOREINFO_SIZE ((size_t)64 << 10)
#define LIMIT_VMCOREINFO_COPIES 4096
#define LIMIT_RAM_RANGES ((size_t)1 << 20)
#define LIMIT_CPUS 8192

/* Of the kallsyms tables, of the part of the image that is searched for them, and of BTF. */
#define LIMIT_KERNEL_TABLE ((size_t)128 << 20)
#define LIMIT_KERNEL_SYMBOLS ((size_t)1 << 22)
#define LIMIT_KERNEL_NAMES ((size_t)256 << 20)

#define LIMIT_MODULE_SECTIONS ((size_t)1 << 16)
#define LIMIT_MODULE_SYMBOLS ((size_t)1 << 20)
#define LIMIT_MODULE_NAMES ((size_t)64 << 20)

/* All that one walk of the module list may read. */
#define LIMIT_MODULE_WALK ((size_t)256 << 20)

#define LIMIT_LOG_RECORDS ((size_t)1 << 22)
#define LIMIT_LOG_SIZE ((size_t)256 << 20)

#define LIMIT_QMP_REPLY ((size_t)4 << 20)
#define LIMIT_QMP_GREETING_SECONDS 5
#define LIMIT_QMP_REPLY_SECONDS 30
#define LIMIT_PAUSE_SECONDS 10
