// SPDX-License-Identifier: LGPL-2.1-or-later
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command-table.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/output.h"

#define DEFAULT_RECORDING "perf.data"

static void explain_unknown_option(const struct command *command, const char *word)
{
	const char *names[OPTION_COUNT];
	size_t count = 0;

	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		if (!command || command_takes_option(command, id))
			names[count++] = options[id].name;
	}
	message_unknown("option", word, names, count);
}

static void explain_foreign_option(const struct command *command, enum option_id id)
{
	struct buffer takers = {};

	for (const struct command *const *other = commands; *other; other++) {
		if (command_takes_option(*other, id))
			buffer_printf(&takers, "%s%s", takers.length ? ", " : "", (*other)->name);
	}
	message("%s takes no %s; that option is for %s", command->name, options[id].name,
		string_of(&takers));
	free(takers.data);
}

/* In many tools -o names the output. */
static bool explain_output_slip(const struct command *command, const struct arguments *arguments)
{
	bool takes_folder = command_takes_option(command, OPTION_OUTPUT_DIR);

	if (!arguments->last[OPTION_COLUMNS] ||
	    (command->schema && (!takes_folder || arguments->last[OPTION_OUTPUT_DIR])))
		return false;
	if (takes_folder)
		message("-o chooses columns; name the folder with --output-dir DIR");
	else
		message("-o chooses columns, and %s has none; usage: kmodmap %s %s", command->name,
			command->name, command->synopsis);
	return true;
}

static bool check_usage(const struct command *command, const struct arguments *arguments)
{
	if (explain_output_slip(command, arguments))
		return false;
	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		if (arguments->last[id] && !command_takes_option(command, id)) {
			explain_foreign_option(command, id);
			return false;
		}
	}

	if (arguments->operand_count > command->operands_max)
		message("unexpected '%s'", arguments->operands[command->operands_max]);
	else if (arguments->operand_count < command->operands_min)
		message("%s needs an operand", command->name);
	else if (command->needs_recording && !arguments->last[OPTION_PERF])
		message("%s needs a recording: there is no " DEFAULT_RECORDING
			" here, so name one with --perf FILE",
			command->name);
	else
		return true;

	fprintf(stderr, "Usage: kmodmap %s %s\nTry 'kmodmap %s --help'.\n", command->name,
		command->synopsis, command->name);
	return false;
}

static bool choose_format(struct job *job, const struct command *command, const char *word)
{
	enum format formats[FORMAT_COUNT];
	const char *names[FORMAT_COUNT];
	size_t count = 0;

	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		formats[count] = format;
		names[count] = command_format_name(command, format);
		count += names[count] != NULL;
	}

	int found = choose("format", word, names, count);

	if (found >= 0)
		job->format = formats[found];
	return found >= 0;
}

static bool prepare_output(struct job *job, const struct command *command)
{
	const char *format = job->arguments->last[OPTION_FORMAT];
	const char *columns = job->arguments->last[OPTION_COLUMNS];

	if (!command->schema)
		return true;
	if (format && !choose_format(job, command, format))
		return false;
	if (format_has_columns(job->format))
		return rows_init(&job->rows, command->schema, job->format, columns, &job->flags);

	bool has_inlined_frames = job->format == FORMAT_FOLDED && job->flags & KMODMAP_INLINES;

	if (columns || (job->flags & KMODMAP_LINES && !has_inlined_frames)) {
		message("--format %s has no columns to %s", format,
			columns ? "choose from" : "show source lines in");
		return false;
	}
	return true;
}

static void print_warning(void *data, const char *warning)
{
	struct job *job = data;

	job->last_warning.length = 0;
	append(&job->last_warning, warning);
	message("%s", warning);
}

static int apply_settings(struct job *job)
{
	for (size_t i = 0; i < job->arguments->setting_count; i++) {
		const struct setting *setting = &job->arguments->settings[i];
		const struct option *option = &options[setting->id];

		job->flags |= option->flags;
		if ((setting->id == OPTION_PERF || setting->id == OPTION_VMCORE) &&
		    output_is_file(setting->value))
			return EXIT_TROUBLE;
		if (setting->id < INPUT_OPTION_COUNT &&
		    kmodmap_set(job->map, option->input, setting->value) < 0)
			return library_failed(job->map);
	}
	return EXIT_DONE;
}

static int run(const struct command *command, const struct arguments *arguments)
{
	struct job job = { .arguments = arguments, .map = must_have(kmodmap_new()) };

	kmodmap_set_log(job.map, print_warning, &job);

	int status = apply_settings(&job);

	if (status == EXIT_DONE)
		status = prepare_output(&job, command) ? command->run(&job) : EXIT_TROUBLE;

	interrupt_removes_unfinished(NULL);
	rows_release(&job.rows);
	kmodmap_free(job.map);
	free(job.last_warning.data);
	return status;
}

static int dispatch(struct arguments *arguments)
{
	/* What follows a mistyped option may be its value, and so is not blamed as a command. */
	if (arguments->unknown_option) {
		explain_unknown_option(command_named(arguments->command),
				       arguments->unknown_option);
		return EXIT_TROUBLE;
	}

	const struct command *command = NULL;

	if (arguments->command) {
		command = command_choose(arguments->command);
		if (!command)
			return EXIT_TROUBLE;
	}

	if (arguments->last[OPTION_HELP]) {
		print_help(command, commands);
		return EXIT_DONE;
	}
	if (arguments->last[OPTION_VERSION]) {
		append(&output, PACKAGE_STRING "\n");
		return EXIT_DONE;
	}
	if (!command) {
		print_help(NULL, commands);
		fputs(string_of(&output), stderr);
		output.length = 0;
		return EXIT_TROUBLE;
	}
	if (command->needs_recording && !arguments->last[OPTION_PERF] &&
	    !access(DEFAULT_RECORDING, F_OK))
		arguments_add(arguments, OPTION_PERF, DEFAULT_RECORDING);
	return check_usage(command, arguments) ? run(command, arguments) : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
	struct arguments arguments;

	/* Past a limit on file size, fail as on a full disk: with a message, and tidily. */
	signal(SIGXFSZ, SIG_IGN);

	int status = arguments_parse(&arguments, argc, argv) ? dispatch(&arguments) : EXIT_TROUBLE;

	output_flush();
	free(output.data);
	arguments_release(&arguments);
	return status;
}
