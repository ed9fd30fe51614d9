/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which kernel release a file is for. */
#pragma once

#include "formats/elf/object.h"

struct file_release {
	const char *text; /* not NUL-terminated */
	size_t length; /* 0 if the file does not say */
};

/*
 * A module says so in its vermagic. A kernel image, or a module's debug file that has lost its
 * .modinfo, says so only by the path that its package gave it.
 */
struct file_release file_release_of(const struct object *object);

bool file_release_is(struct file_release release, const char *name);

/* mend and snapshot keep a module's file under this folder if its answers were not firm. */
#define MARK_IN_PATH "/kmodmap-assumed/"

/*
 * Whether a module is one of those that came with a kernel of @release, or with NULL of its own.
 * Only then does the release say which build it is: drivers and build trees are rebuilt all day.
 */
bool module_is_installed(const struct object *object, const char *release);

/* Whether a kernel image or System.map has @release in its name, or lies in modules/RELEASE. */
bool image_is_installed(const char *path, const char *release);
