/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Paths inside the examined system. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/file.h"

/* A path that this machine can open. */
struct host_path {
	char text[PATH_MAX];
};

/*
 * Finds an existing path as a process confined to @root would: neither ".." nor a symbolic link
 * leads outside. Returns 0 or a negative errno code.
 */
int root_resolve(const char *root, struct host_path *path, const char *format, ...) PRINTF_LIKE(3);

/*
 * Replaces @contents by a small file inside @root, or by nothing if that is absent or unreadable.
 * Returns 0 or -ENOMEM.
 */
int root_read(const char *root, struct buffer *contents, const char *format, ...) PRINTF_LIKE(3);

/* The rest of a host path that lies inside @root, from its slash on; otherwise NULL. */
const char *path_inside(const char *root, const char *path);

/* The names in a directory, sorted, without "." and "..". They live in @arena. */
int list_directory(const char *path, struct arena *arena, string_array *names);
