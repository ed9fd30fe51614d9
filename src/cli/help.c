// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/help.h"

#include "cli/output.h"

#define HELP_COLUMN 28

static void print_option(const struct option *option)
{
	size_t start = output.length;

	append(&output, "  ");
	if (option->letter)
		buffer_printf(&output, "-%c, ", option->letter);
	append(&output, option->name);
	if (option->value)
		buffer_printf(&output, option->value_is_optional ? "[=%s]" : " %s", option->value);
	append_spaces(&output, HELP_COLUMN - (output.length - start));
	buffer_printf(&output, "%s\n", option->help);
}

static void print_inputs(void)
{
	append(&output, "\nInputs, the same for every command:\n");
	for (enum option_id id = 0; id < INPUT_OPTION_COUNT; id++)
		print_option(&options[id]);
}

static void print_overview(const struct command *const *all)
{
	append(&output, "Usage: kmodmap COMMAND [OPTION]... [OPERAND]...\n\n"
			"Says what is at a Linux kernel module address.\n\n"
			"Commands:\n");
	for (const struct command *const *command = all; *command; command++)
		buffer_printf(&output, "  %-10s%s\n", (*command)->name, (*command)->summary);
	append(&output, "\nExamples:\n"
			"  sudo dmesg | sudo kmodmap annotate --lines\n"
			"  sudo kmodmap mend --perf perf.data --output-dir mended\n");
	print_inputs();
	append(&output, "\nOptions:\n");
	print_option(&options[OPTION_HELP]);
	print_option(&options[OPTION_VERSION]);
	append(&output, "\nSee 'kmodmap COMMAND --help' and kmodmap(1).\n");
}

static void print_formats_and_columns(const struct command *command)
{
	append(&output, "\nFormats:");
	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		const char *name = command_format_name(command, format);

		if (name)
			append_wrapped(&output, name);
	}

	append(&output, "\nColumns:");
	for (size_t i = 0; i < command->schema->count; i++)
		append_wrapped(&output, command->schema->columns[i].name);
	append_char(&output, '\n');
}

void print_help(const struct command *command, const struct command *const *all)
{
	if (!command) {
		print_overview(all);
		return;
	}

	buffer_printf(&output, "Usage: kmodmap %s %s\n\n%s\nExample:\n%s\nOptions:\n",
		      command->name, command->synopsis, command->description, command->example);
	if (command->needs_recording)
		print_option(&options[OPTION_PERF]);
	for (enum option_id id = INPUT_OPTION_COUNT; id <= OPTION_HELP; id++) {
		if (command_takes_option(command, id))
			print_option(&options[id]);
	}
	if (command->schema)
		print_formats_and_columns(command);
	append(&output,
	       "\n'kmodmap --help' lists the inputs, such as --root DIR and --perf FILE.\n");
}
