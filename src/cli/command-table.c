// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/command-table.h"

#include "cli/help.h"
#include "cli/message.h"

static int run_help(struct job *job)
{
	const char *name = job->arguments->operands[0];
	const struct command *command = name ? command_choose(name) : NULL;

	if (name && !command)
		return EXIT_TROUBLE;
	print_help(command, commands);
	return EXIT_DONE;
}

/* It lists the others, and so it is here. */
static const struct command help_command = {
	.name = "help",
	.synopsis = "[COMMAND]",
	.summary = "explain a command",
	.description = "Lists the commands, or explains one of them.\n",
	.example = "  kmodmap help resolve\n",
	.operands_max = 1,
	.run = run_help,
};

const struct command *const commands[] = {
	&map_command,	   &resolve_command,
	&annotate_command, &samples_command,
	&report_command,   &mend_command,
	&diagnose_command, &export_command,
	&log_command,	   &cpus_command,
	&snapshot_command, &verify_command,
	&help_command,	   NULL,
};

const struct command *command_named(const char *name)
{
	const struct command *const *command = commands;

	while (*command && (!name || strcmp(name, (*command)->name) != 0))
		command++;
	return *command;
}

const struct command *command_choose(const char *name)
{
	const char *names[ARRAY_SIZE(commands)];
	size_t count = 0;

	for (; commands[count]; count++)
		names[count] = commands[count]->name;

	int found = choose("command", name, names, count);

	return found < 0 ? NULL : commands[found];
}
