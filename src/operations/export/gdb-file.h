/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A file that gdb reads right, for a module or the kernel image. */
#pragma once

#include "operations/export/export-job.h"

struct gdb_file {
	char *path; /* absolute */
	bool dwarf_misplaced; /* gdb must not read its DWARF; only a copy would mend that */
};

/* Takes the debug file or else the module's own, and makes a copy if need be. */
int gdb_file_prepare(struct export_job *job, const struct module *module, struct gdb_file *file);

/* Writes a file into the job's folder. */
int gdb_file_put(struct export_job *job, const char *name, const void *data, size_t size,
		 struct gdb_file *file);

static inline void gdb_file_release(struct gdb_file *file)
{
	free(file->path);
}
