/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "files/finder.h"

/*
 * Appends every module file that was named, or is in --module-dir or the tree, without opening any.
 * The strings last as long as the finder. Returns 0 or -ENOMEM.
 */
int finder_list_files(struct finder *finder, named_path_array *files);
