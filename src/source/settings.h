/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The inputs that the user named. */
#pragma once

#include "base/array.h"
#include "base/log.h"
#include "formats/perf/reader.h"

/* --load FILE@BASE */
struct given_load {
	const char *file;
	uint64_t base;
};

struct settings {
	const char *root; /* never NULL */
	const char *release;
	const char *proc_modules;
	const char *kallsyms;
	const char *vmlinux;
	const char *vmcore;
	const char *qemu;
	struct perf_source perf; /* no path: no recording */
	ARRAY(struct given_load) loads;
	string_array module_files;
	string_array module_dirs;
	string_array debug_dirs;
	string_array traits;
	bool debuginfod;
	bool infer;
	bool read_ahead;
	struct log log;
};
