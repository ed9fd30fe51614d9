// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/message.h"

const struct option options[OPTION_COUNT] = {
	[OPTION_ROOT] = { "--root", "DIR", "the system to examine, or a snapshot; / by default",
			  .input = KMODMAP_INPUT_ROOT },
	[OPTION_PROC_MODULES] = { "--proc-modules", "FILE", "a saved /proc/modules",
				  .input = KMODMAP_INPUT_PROC_MODULES },
	[OPTION_KALLSYMS] = { "--kallsyms", "FILE", "a saved /proc/kallsyms",
			      .input = KMODMAP_INPUT_KALLSYMS },
	[OPTION_PERF] = { "--perf", "FILE", "a perf recording, or - for a pipe",
			  .input = KMODMAP_INPUT_PERF },
	[OPTION_GUEST] = { "--guest", "PID", "a guest in the recording, rather than the host",
			   .input = KMODMAP_INPUT_GUEST, .value_is_optional = true },
	[OPTION_VMCORE] = { "--vmcore", "FILE", "a dump of the kernel's memory",
			    .input = KMODMAP_INPUT_VMCORE },
	[OPTION_QEMU] = { "--qemu", "SOCKET", "a QEMU guest, by its QMP socket",
			  .input = KMODMAP_INPUT_QEMU },
	[OPTION_LOAD] = { "--load", "FILE@ADDRESS", "a module file at a base; repeatable",
			  .input = KMODMAP_INPUT_LOAD },
	[OPTION_MODULE_FILE] = { "--module-file", "FILE", "the file of one module; repeatable",
				 .input = KMODMAP_INPUT_MODULE_FILE },
	[OPTION_MODULE_DIR] = { "--module-dir", "DIR", "more module files; repeatable",
				.input = KMODMAP_INPUT_MODULE_DIR },
	[OPTION_DEBUG_DIR] = { "--debug-dir", "DIR", "more debug files; repeatable",
			       .input = KMODMAP_INPUT_DEBUG_DIR },
	[OPTION_RELEASE] = { "--release", "VERSION", "the kernel release, if the inputs do not say",
			     .input = KMODMAP_INPUT_RELEASE },
	[OPTION_VMLINUX] = { "--vmlinux", "FILE",
			     "the kernel's symbols: ELF, System.map or vmlinuz",
			     .input = KMODMAP_INPUT_VMLINUX },
	[OPTION_TRAIT] = { "--trait", "NAME=VALUE", "a fact about the kernel's loader; repeatable",
			   .input = KMODMAP_INPUT_TRAIT },
	[OPTION_INFER] = { "--infer", NULL, "find unlisted modules from return addresses",
			   .input = KMODMAP_INPUT_INFER },
	[OPTION_DEBUGINFOD] = { "--debuginfod", NULL, "fetch debug files from $DEBUGINFOD_URLS",
				.input = KMODMAP_INPUT_DEBUGINFOD },

	[OPTION_FORMAT] = { "--format", "FORMAT",
			    .help = "one of the formats below; table by default" },
	[OPTION_COLUMNS] = { "--columns", "COLUMN,...", "the columns to print", .letter = 'o' },
	[OPTION_RETURN_ADDRESS] = { "--return-address", NULL,
				    "look up the byte before, as for a caller's frame",
				    .flags = KMODMAP_RETURN_ADDRESS },
	[OPTION_LINES] = { "--lines", NULL, "add the source file and line",
			   .flags = KMODMAP_LINES },
	[OPTION_INLINES] = { "--inlines", NULL, "add the inlined functions too",
			     .flags = KMODMAP_LINES | KMODMAP_INLINES },
	[OPTION_DEMANGLE] = { "--demangle", NULL, "demangle Rust names",
			      .flags = KMODMAP_DEMANGLE },
	[OPTION_REPLACE] = { "--replace", NULL, "also mend names that perf got wrong",
			     .flags = KMODMAP_REPLACE },
	[OPTION_ALL] = { "--all", NULL, "name every address of code, in any text",
			 .flags = KMODMAP_ALL },
	[OPTION_BY] = { "--by", "UNIT", .help = "symbol (the default), section, module or line" },
	[OPTION_EVENT] = { "--event", "NAME", .help = "only the samples of this event" },
	[OPTION_USER] = { "--user", NULL,
			  .help = "folded: show user space as [user] (the default)" },
	[OPTION_NO_USER] = { "--no-user", NULL,
			     .help = "folded: leave out the samples in user space" },
	[OPTION_PERF_VERSION] = { "--perf-version", "VERSION",
				  .help = "the perf to model, such as 6.1" },
	[OPTION_OUTPUT_DIR] = { "--output-dir", "DIR", .help = "the folder to write files into" },
	[OPTION_FOLLOW] = { "--follow", NULL, .help = "gdb: keep up as modules load and unload" },
	[OPTION_HELP] = { "--help", NULL, "show this help", .letter = 'h' },
	[OPTION_VERSION] = { "--version", NULL, "show the version", .letter = 'V' },
};

/*
 * Finds the option in @word, and any value attached to it. Unlike getopt_long(), this takes no
 * abbreviation: a script that used one would break on the day that another option shared it.
 */
static const struct option *find_option(const char *word, const char **value)
{
	size_t length = strcspn(word, "=");

	for (const struct option *option = options; option < options + OPTION_COUNT; option++) {
		if (word[1] == option->letter) {
			*value = word[2] ? word + 2 : NULL;
			return option;
		}
		if (!strncmp(word, option->name, length) && !option->name[length]) {
			*value = word[length] ? word + length + 1 : NULL;
			return option;
		}
	}
	return NULL;
}

void arguments_add(struct arguments *arguments, enum option_id id, const char *value)
{
	arguments->settings[arguments->setting_count++] = (struct setting){ id, value };
	arguments->last[id] = value;
}

/* Returns how many of @words the option takes up; or 0, after a message. */
static int parse_option(struct arguments *arguments, char **words)
{
	const char *value;
	const struct option *option = find_option(words[0], &value);
	int taken = 1;

	if (!option) {
		if (!arguments->unknown_option)
			arguments->unknown_option =
				must_have(strndup(words[0], strcspn(words[0], "=")));
		return taken;
	}
	if (value && !option->value) {
		message("%s takes no value", option->name);
		return 0;
	}
	if (option->value && !option->value_is_optional) {
		if (!value)
			value = words[taken++];
		/* An unset shell variable must not quietly select the default. */
		if (!value || !*value) {
			message("%s needs a value: %s %s", option->name, option->name,
				option->value);
			return 0;
		}
	}

	arguments_add(arguments, (enum option_id)(option - options), value ?: "");
	return taken;
}

bool arguments_parse(struct arguments *arguments, int argc, char **argv)
{
	bool options_ended = false;

	*arguments = (struct arguments){
		.operands = allocate((size_t)argc, sizeof(*arguments->operands)),
		.settings = allocate((size_t)argc, sizeof(*arguments->settings)),
	};

	for (int i = 1, taken; i < argc; i += taken) {
		bool is_option = !options_ended && argv[i][0] == '-' && argv[i][1];

		taken = 1;
		if (is_option && !strcmp(argv[i], "--"))
			options_ended = true;
		else if (is_option)
			taken = parse_option(arguments, &argv[i]);
		else if (!arguments->command)
			arguments->command = argv[i];
		else
			arguments->operands[arguments->operand_count++] = argv[i];

		if (!taken)
			return false;
	}
	return true;
}

void arguments_release(struct arguments *arguments)
{
	free(arguments->operands);
	free(arguments->settings);
	free(arguments->unknown_option);
}
