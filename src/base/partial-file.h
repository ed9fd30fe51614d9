/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A private copy of a regular file, filled in as far as it is needed. A mapping would do the same,
 * but shows later writes to the file, and raises SIGBUS once that is cut short.
 */
#pragma once

#include "base/file.h"
#include "base/stamp.h"

struct partial_file {
	const char *path;
	int fd;
	struct stamp stamp;
	struct bytes bytes; /* as long as the file, and zero where it was not fetched */
	bool handed_over;
	uint64_t fetched; /* bytes in all */
};

/* Needs partial_file_release() on failure too. @path must outlive it. */
int partial_file_open(struct partial_file *file, const char *path, struct error *error);
void partial_file_release(struct partial_file *file);

/* Reads a range, or as much of it as lies inside the file. */
int partial_file_fetch(struct partial_file *file, uint64_t offset, uint64_t size,
		       struct error *error);

/* Reads a range into other memory than the copy. */
int partial_file_read(const struct partial_file *file, uint8_t *to, uint64_t offset, size_t size,
		      struct error *error);

/* Fails if the file was written to since it was opened, as the copy may then mix two versions. */
int partial_file_check(const struct partial_file *file, struct error *error);

/* Gives the copy a new owner. Fetching goes on working for as long as that keeps it. */
struct bytes partial_file_hand_over(struct partial_file *file);

/* Reads all of a regular file. */
int file_load(const char *path, struct bytes *bytes, struct error *error);
