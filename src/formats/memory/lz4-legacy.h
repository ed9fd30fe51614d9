/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* LZ4's legacy frame, which only kernels are packed with. liblz4 reads its blocks, but not it. */
#pragma once

#include "base/file.h"

#define LZ4_LEGACY_MAGIC "\x02\x21\x4c\x18"

/* Replaces @bytes, which start with the magic number, by the unpacked ones. */
int lz4_legacy_unpack(struct bytes *bytes, const char *path, struct error *error);
