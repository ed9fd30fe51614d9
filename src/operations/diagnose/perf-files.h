/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whether perf gets at a module's file. */
#pragma once

#include "boot/module.h"
#include "operations/diagnose/findings.h"

/* The search for module files as perf makes it. A zeroed one is ready. */
struct perf_files {
	struct finder_places places;
	struct finder *finder; /* blind to the files that the user named, as perf is */
};

/*
 * Sets the naming and cause of @fault if perf cannot read the file of an opened @module, or reads
 * another build. @record is the module as recorded, or NULL with no recording. 0 or -ENOMEM.
 */
int perf_files_check(struct perf_files *files, const struct boot *boot, const struct module *module,
		     const struct record *record, struct fault *fault);

void perf_files_release(struct perf_files *files);
