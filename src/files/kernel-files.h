/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where distributions put the files that come with a kernel. */
#pragma once

#include "base/arena.h"
#include "base/array.h"

/*
 * Appends the paths of a release's "vmlinuz", "System.map", "config" or the like in @root, as this
 * machine can open them. They live in @arena. @release may be NULL. Returns 0 or -ENOMEM.
 */
int kernel_files_find(const char *root, const char *release, const char *name, struct arena *arena,
		      string_array *paths);
