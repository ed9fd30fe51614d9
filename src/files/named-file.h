/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Module files that the user named, and that need no search. */
#pragma once

#include "files/store.h"

/* The module's own name or, if the file is bad or has none, one made from @path. 0 or -ENOMEM. */
int named_file_module(struct file_store *store, const char *path, struct arena *arena,
		      const char **ret);

/*
 * kbuild links NAME.ko from NAME.o and NAME.mod.o. One has the code and the other the module's
 * name, but neither is laid out as the module is.
 */
bool is_unlinked_object(const char *path);

/* Fails unless the file is a module with its code. */
int named_file_open(struct file_store *store, const char *path, struct stored_file **ret,
		    struct error *error);
