/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rust's mangled names, made readable. */
#pragma once

#include "base/arena.h"
#include "base/table.h"

/* A zeroed one is ready. */
struct demangler {
	struct table known;
	struct arena arena;
};

/* Replaces a Rust *name by one that lasts as long as the demangler. Returns 0 or -ENOMEM. */
int demangle(struct demangler *demangler, const char **name);
void demangler_release(struct demangler *demangler);
