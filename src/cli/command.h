/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The commands. Each is one cmd-*.c file that defines a struct command. */
#pragma once

#include "cli/options.h"
#include "cli/rows.h"

#define ANY_NUMBER SIZE_MAX
#define SOURCE_OPTIONS (BIT(OPTION_LINES) | BIT(OPTION_INLINES) | BIT(OPTION_DEMANGLE))

/* A command line that has been checked, ready to be run. */
struct job {
	const struct arguments *arguments;
	struct kmodmap *map; /* with its inputs set */
	struct rows rows; /* if the command has a schema */
	enum format format;
	unsigned int flags; /* kmodmap_flags */
	struct buffer last_warning; /* from the library */
};

struct command {
	const char *name;
	const char *synopsis; /* what follows the name */
	const char *summary;
	const char *description;
	const char *example;
	size_t operands_min;
	size_t operands_max;
	bool needs_recording;
	uint64_t options; /* its own, as BIT()s; --format and --columns come with a schema */
	uint64_t formats; /* its own, as BIT()s; table, tsv and json come with a schema */
	const struct schema *schema;
	int (*run)(struct job *job); /* returns the exit status */
};

extern const struct command annotate_command, cpus_command, diagnose_command, export_command,
	log_command, map_command, mend_command, report_command, resolve_command, samples_command,
	snapshot_command, verify_command;

bool command_takes_option(const struct command *command, enum option_id id);

/* The name of @format if @command can print it, or else NULL. */
const char *command_format_name(const struct command *command, enum format format);

/* Whether standard input is free to supply @what. If an option has taken it, says so. */
bool job_may_read_stdin(const struct job *job, const char *what);

/* Whether the output is a table with no columns chosen, which a command is free to shape. */
static inline bool job_prints_for_people(const struct job *job)
{
	return job->format == FORMAT_TABLE && !job->arguments->last[OPTION_COLUMNS];
}
