/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The files of the booted kernel, and what they say about its module loader. */
#pragma once

#include "boot/boot.h"
#include "layout/layout.h"

/* Once the sources are merged: picks the tree of files, and sets up the searches and loaders. */
int boot_find_system(struct boot *boot, struct error *error);

/* A new one like boot->loader, or like boot->bare_loader. Fails for a bad --trait. */
int boot_make_loader(const struct boot *boot, bool bare, struct loader **ret, struct error *error);

/* Whether the regions of a module are separate allocations, or may be. */
static inline bool boot_splits_modules(const struct boot *boot)
{
	return !boot->bare_loader || loader_may_split(boot->bare_loader, boot->kernel.release);
}

/* The release if it may vouch for files, or NULL. */
static inline const char *boot_sure_release(const struct boot *boot)
{
	return boot->kernel.release_is_disputed ? NULL : boot->kernel.release;
}
