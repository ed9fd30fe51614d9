/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds what an input says to the kernel and the loads of a boot that it agrees with. */
#pragma once

#include "boot/boot.h"

int merge_load(struct boot *boot, struct load load);

/* Returns whether anything about the image was news. */
bool merge_image(struct image_info *image, const struct image_info *more);

/* All that a source says. What a recording's list lacks was loaded while recording, or later. */
int merge_source(struct boot *boot, const struct source_info *info);
