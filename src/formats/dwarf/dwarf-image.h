/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * What libdw gets to see of a file: the sections that lines and inlining need, unpacked and
 * relocated. Links to other files are left out, so that libdw opens none by itself.
 */
#pragma once

#include <elfutils/libdw.h>

#include "formats/elf/object.h"

/* Whether the file holds DWARF of its own. */
bool object_has_dwarf(const struct object *object);

struct dwarf_image;

/*
 * Moves the DWARF out of @debug, which cannot give it again, and must outlive the image.
 * @addresses: see place_sections().
 */
int dwarf_image_new(struct object *debug, const uint64_t *addresses, struct dwarf_image **ret,
		    struct error *error);
void dwarf_image_free(struct dwarf_image *image);
DEFINE_AUTO(struct dwarf_image *, dwarf_image_free)

Dwarf *dwarf_image_handle(const struct dwarf_image *image);

/*
 * These must come before libdw reads a unit's own DIE, any other DIE of that unit, and its line
 * table. They return 0, -ESTALE if the file has changed, or another code if it is unreadable.
 */
int dwarf_image_prepare_unit_die(struct dwarf_image *image, Dwarf_Die *unit);
int dwarf_image_prepare_unit(struct dwarf_image *image, Dwarf_Die *die);
int dwarf_image_prepare_lines(struct dwarf_image *image, Dwarf_Die *unit);
