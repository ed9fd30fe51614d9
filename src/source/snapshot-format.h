/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The manifest at the top of a snapshot: its format, and what was known of the machine that a
 * root has no file for. doc/hacking.md describes it.
 */
#pragma once

#include "base/table.h"
#include "files/root.h"

#define SNAPSHOT_MANIFEST "kmodmap-snapshot"
#define SNAPSHOT_FORMAT 1

/* The first word of each kind of line. */
#define MANIFEST_FORMAT "format"
#define MANIFEST_TRAIT "trait"
#define MANIFEST_IMAGE "image"
#define MANIFEST_KERNEL_SYMBOL "kernel-symbol"
#define MANIFEST_MISSING "missing"
#define MANIFEST_UNUSABLE "unusable"
#define MANIFEST_WRONG_FILE "wrong-file"
#define MANIFEST_ASSUMED "assumed"
#define MANIFEST_FOREIGN "foreign"
#define MANIFEST_END "end"

/* At most one of the reasons is set. */
struct saved_module {
	const char *missing; /* why it has no file */
	const char *unusable;
	const char *wrong_file;
	const char *assumed; /* why its file may not be what was loaded */
	bool foreign; /* its file is of another kernel */
};

/* Empty if zeroed, as it stays for a root that is no snapshot. */
struct snapshot_manifest {
	string_array traits;
	const char *image; /* stands for --vmlinux; a path that this machine can open */
	const char *kernel_symbol; /* one whose address a recording showed */
	uint64_t kernel_address;
	struct table modules; /* of struct saved_module */
};

/* Fails if the manifest is damaged or of a later format. Strings live in @arena. */
int snapshot_read_manifest(const char *root, struct arena *arena,
			   struct snapshot_manifest *manifest, struct error *error);

/* Leaves it empty. */
void snapshot_manifest_release(struct snapshot_manifest *manifest);
