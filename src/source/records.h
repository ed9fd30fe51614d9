/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What perf's module records say when they are taken together. */
#pragma once

#include "source/info.h"

/* Drops the build IDs that cannot be true, and marks the sizes that are exact. 0 or -ENOMEM. */
int records_review(load_array *loads, const struct image_info *image);

/* The RELEASE of the first path under lib/modules/RELEASE, or NULL. Returns 0 or -ENOMEM. */
int records_find_release(const load_array *loads, struct arena *arena, const char **ret);
