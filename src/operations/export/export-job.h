/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the formats of export have in common. */
#pragma once

#include "boot/image.h"
#include "operations/writing/folder.h"
#include "operations/writing/linker.h"

struct export_job {
	const struct boot *boot;
	uint64_t at;
	struct kernel_symbols symbols;
	module_array modules; /* whatever their status */
	bool named; /* the user picked the modules */
	bool follow; /* gdb: the script also keeps up as modules load and unload */
	int failures; /* how many of those had to be left out */
	const char *directory; /* may be NULL */
	struct folder folder; /* @directory, once something is written there */
	struct error *error;
};

/* Each appends its text, and fails rather than describe no module at all. */
int export_gdb(struct export_job *job, struct buffer *text);
int export_proc_modules(struct export_job *job, struct buffer *text);

/* The same. With a @stream, the start of a long text may go there already, to save memory. */
int export_kallsyms(struct export_job *job, struct buffer *text, FILE *stream);

/* The kernel image's kallsyms, for perf. Returns 1, 0 if no symbols are known, or -ENOMEM. */
int export_image_symbols(const struct boot *boot, struct buffer *text);

/* These write files only. The check is cheap, and comes before all else. */
int guestmount_check(const struct export_job *job);
int export_guestmount(struct export_job *job);
int export_elf(struct export_job *job);

/* Writes a file under job->directory, which must be set. */
int export_put(struct export_job *job, const char *path, const void *data, size_t size);

/* Writes out the text so far, and empties it. */
int export_send(struct buffer *text, FILE *stream, struct error *error);

/* Warns that a module is not in the export. */
void export_leave_out(struct export_job *job, const struct module *module, const char *cause);

/* The failure of an export that has no address to tell. */
int export_fail_empty(struct export_job *job);
