/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A kernel as distributions package it. It has no symbol table, but it holds its own kallsyms. */
#pragma once

#include "base/build-id.h"
#include "base/file.h"
#include "formats/memory/vmcoreinfo.h"
#include "formats/text/kallsyms.h"

/* Each is empty if the file does not show it. */
struct kernel_build {
	struct build_id id;
	char release[RELEASE_SIZE];
};

/*
 * Fills a zeroed table with the symbols at the addresses that they were linked at, and a zeroed
 * @build. Reads a stripped ELF kernel and an arm64 Image, also inside a bzImage, an EFI zboot
 * file or a unified kernel image. Returns -ENOEXEC if the file may be text instead. */
int vmlinuz_read(const char *path, struct kallsyms *table, struct kernel_build *build,
		 struct error *error);

/* The same for contents at hand, which it replaces as it unpacks them. */
int vmlinuz_parse(const char *path, struct bytes *contents, struct kallsyms *table,
		  struct kernel_build *build, struct error *error);
