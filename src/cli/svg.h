/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A picture of each module's sections in its file, beside the same sections in memory. */
#pragma once

#include <kmodmap.h>

/* @sections is a list from kmodmap_sections(). */
void print_svg(const struct kmodmap_section *const *sections);
