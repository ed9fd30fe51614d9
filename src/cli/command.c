// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/command.h"

#include "cli/message.h"

bool command_takes_option(const struct command *command, enum option_id id)
{
	if (id < INPUT_OPTION_COUNT || id == OPTION_HELP || id == OPTION_VERSION)
		return true;
	if (id == OPTION_FORMAT || id == OPTION_COLUMNS)
		return command->schema;
	return command->options & BIT(id);
}

const char *command_format_name(const struct command *command, enum format format)
{
	static const char *const names[FORMAT_COUNT] = {
		[FORMAT_TABLE] = "table",   [FORMAT_TSV] = "tsv", [FORMAT_JSON] = "json",
		[FORMAT_FOLDED] = "folded", [FORMAT_SVG] = "svg",
	};

	return format_has_columns(format) || command->formats & BIT(format) ? names[format] : NULL;
}

bool job_may_read_stdin(const struct job *job, const char *what)
{
	for (size_t i = 0; i < job->arguments->setting_count; i++) {
		const struct setting *setting = &job->arguments->settings[i];

		if (!strcmp(setting->value, "/dev/stdin") ||
		    (setting->id == OPTION_PERF && !strcmp(setting->value, "-"))) {
			message("'%s %s' takes standard input, so give %s on the command line",
				options[setting->id].name, setting->value, what);
			return false;
		}
	}
	return true;
}
