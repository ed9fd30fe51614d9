/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A folder to write into. No file is written through a link or in place of another. All that is
 * made is its owner's alone, as it reveals kernel addresses, and is removed again unless the work
 * is finished.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "operations/writing/unfinished.h"

struct folder {
	const char *path; /* for messages; not owned */
	const char *location; /* where it is now, which differs while it is staged */
	int fd; /* negative until opened */
	struct unfinished *unfinished;
};

#define FOLDER_CLOSED(list) ((struct folder){ .fd = -1, .unfinished = (list) })

/* Makes the folder if it does not exist. */
int folder_open(struct folder *folder, const char *path, struct error *error);

/* Keeps what was written. Without this, folder_release() removes it. */
void folder_finish(struct folder *folder);
void folder_release(struct folder *folder);

/*
 * Writes the file at a relative @path, whole or not at all, and the folders that lead to it. It is
 * no error if the same file is there already.
 */
int folder_put(const struct folder *folder, const char *path, const void *data, size_t size,
	       struct error *error);

/* The same for a buffer, which may have failed. */
int folder_put_text(const struct folder *folder, const char *path, const struct buffer *text,
		    struct error *error);

/* Returns a descriptor that writes a new file at the top of the folder. */
int folder_create(const struct folder *folder, const char *name, struct error *error);

/* Like renameat(), but fails with EEXIST rather than replace a file. */
int rename_to_new(int from_folder, const char *from, int to_folder, const char *to);

/* Short enough to take a suffix. */
struct file_name {
	char text[200];
};

/* Spells any name as one harmless component of a path. */
struct file_name file_name_for(const char *name);
