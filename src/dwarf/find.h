/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The places where debug files are kept. source.h declares debug_file_find(). */
#pragma once

#include "dwarf/source.h"

/* The same for the file that the .gnu_debugaltlink of @debug names, if it has that section. */
int shared_file_find(struct debug_search *search, const struct object *debug, struct object **ret);
