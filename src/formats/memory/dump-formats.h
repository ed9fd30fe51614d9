/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two formats of dump. Once either has set *@ret, that owns @fd, and is to be freed. */
#pragma once

#include "formats/memory/ram.h"

int dump_open_elf(int fd, struct ram **ret, struct error *error);
int dump_open_compressed(int fd, struct ram **ret, struct error *error);
