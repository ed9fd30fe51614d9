/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The command line. */
#pragma once

#include <kmodmap.h>

#include "cli/util.h"

#define BIT(number) (UINT64_C(1) << (number))

enum option_id {
	/* The inputs, which every command takes. */
	OPTION_ROOT,
	OPTION_PROC_MODULES,
	OPTION_KALLSYMS,
	OPTION_PERF,
	OPTION_GUEST,
	OPTION_VMCORE,
	OPTION_QEMU,
	OPTION_LOAD,
	OPTION_MODULE_FILE,
	OPTION_MODULE_DIR,
	OPTION_DEBUG_DIR,
	OPTION_RELEASE,
	OPTION_VMLINUX,
	OPTION_TRAIT,
	OPTION_INFER,
	OPTION_DEBUGINFOD,
	INPUT_OPTION_COUNT,

	OPTION_FORMAT = INPUT_OPTION_COUNT,
	OPTION_COLUMNS,
	OPTION_RETURN_ADDRESS,
	OPTION_LINES,
	OPTION_INLINES,
	OPTION_DEMANGLE,
	OPTION_REPLACE,
	OPTION_ALL,
	OPTION_BY,
	OPTION_EVENT,
	OPTION_USER,
	OPTION_NO_USER,
	OPTION_PERF_VERSION,
	OPTION_OUTPUT_DIR,
	OPTION_FOLLOW,
	OPTION_HELP,
	OPTION_VERSION,
	OPTION_COUNT,
};

struct option {
	const char *name;
	const char *value; /* what it takes, if anything */
	const char *help;
	enum kmodmap_input input; /* for the inputs */
	unsigned int flags; /* the kmodmap_flags that it sets */
	char letter;
	bool value_is_optional;
};

extern const struct option options[OPTION_COUNT];

struct setting {
	enum option_id id;
	const char *value; /* "" if it has none */
};

struct arguments {
	const char *command;
	const char **operands; /* those after the command; ends with NULL */
	size_t operand_count;
	struct setting *settings; /* in the order given */
	size_t setting_count;
	const char *last[OPTION_COUNT]; /* the last value of each; NULL if it was not given */
	char *unknown_option; /* the first, which can only be explained once the command is known */
};

/* Returns false after a message. Release @arguments either way. */
bool arguments_parse(struct arguments *arguments, int argc, char **argv);

/* There is room for one more than the command line has. */
void arguments_add(struct arguments *arguments, enum option_id id, const char *value);

void arguments_release(struct arguments *arguments);
