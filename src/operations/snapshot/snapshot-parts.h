/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps in making a snapshot. */
#pragma once

#include "boot/image.h"
#include "lookup/session.h"
#include "operations/writing/folder.h"

struct snapshot {
	const struct boot *boot;
	struct kernel_symbols symbols;
	module_array modules; /* those to save, in the boot's order */
	struct file_name tree; /* the release that the files are kept under */
	struct folder folder;
	struct buffer manifest;
	struct error *error;
};

/* Picks the modules: all that are loaded, or those that the recording needs. */
int snapshot_choose(struct snapshot *snapshot, struct session *session);

/* Saves what the kernel showed of itself: proc, sys and the configuration. */
int snapshot_save_evidence(struct snapshot *snapshot);

/* Saves the lines of kallsyms or a System.map that name memory, and the gaps among them. */
int snapshot_save_symbols(struct snapshot *snapshot, const struct symbol_list *list,
			  const char *path);

/* Saves the files of the modules and of the kernel image, or why there are none. */
int snapshot_save_files(struct snapshot *snapshot);

/* Writes a file of the snapshot. */
int snapshot_put(struct snapshot *snapshot, const void *data, size_t size, const char *format, ...)
	PRINTF_LIKE(4);

/* Adds a line to the manifest. @rest may be NULL. */
void snapshot_note(struct snapshot *snapshot, const char *key, const char *subject,
		   const char *rest);
