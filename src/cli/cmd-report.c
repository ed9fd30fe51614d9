// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/message.h"
#include "cli/sample-reader.h"

static const char *const units[] = {
	[KMODMAP_BY_SYMBOL] = "symbol",
	[KMODMAP_BY_SECTION] = "section",
	[KMODMAP_BY_MODULE] = "module",
	[KMODMAP_BY_LINE] = "line",
};

enum {
	EVENT,
	SELF,
	TOTAL,
	SELF_SAMPLES,
	TOTAL_SAMPLES,
	MODULE,
	SECTION,
	SYMBOL,
	SOURCE_FILE,
	SOURCE_LINE
};

static const struct column columns[] = {
	[EVENT] = { "event", .type = CELL_TEXT },
	[SELF] = { "self", .type = CELL_SHARE },
	[TOTAL] = { "total", .type = CELL_SHARE },
	[SELF_SAMPLES] = { "self_samples", .type = CELL_DECIMAL },
	[TOTAL_SAMPLES] = { "total_samples", .type = CELL_DECIMAL },
	[MODULE] = { "module", .type = CELL_TEXT },
	[SECTION] = { "section", .type = CELL_TEXT },
	[SYMBOL] = { "symbol", .type = CELL_TEXT },
	[SOURCE_FILE] = { "source_file", .type = CELL_TEXT },
	[SOURCE_LINE] = { "source_line", .type = CELL_DECIMAL },
};

static const struct schema schema = { columns, ARRAY_SIZE(columns), NULL };

static void add_tally(struct rows *rows, const struct kmodmap_tally *tally)
{
	const union cell cells[] = {
		[EVENT].text = tally->event,
		[SELF].number = share_of(tally->self_period, tally->event_period),
		[TOTAL].number = share_of(tally->total_period, tally->event_period),
		[SELF_SAMPLES].number = tally->self_samples,
		[TOTAL_SAMPLES].number = tally->total_samples,
		[MODULE].text = tally->module,
		[SECTION].text = tally->section,
		[SYMBOL].text = tally->symbol,
		[SOURCE_FILE].text = tally->source_file,
		[SOURCE_LINE].number = tally->source_line ?: KMODMAP_UNKNOWN,
	};

	rows_add(rows, cells);
}

static void hide_empty_columns(struct job *job, enum kmodmap_unit unit)
{
	if (unit != KMODMAP_BY_LINE && !job->arguments->last[OPTION_COLUMNS]) {
		rows_hide(&job->rows, SOURCE_FILE);
		rows_hide(&job->rows, SOURCE_LINE);
	}
	if (!job_prints_for_people(job))
		return;
	if (unit == KMODMAP_BY_SECTION || unit == KMODMAP_BY_MODULE)
		rows_hide(&job->rows, SYMBOL);
	if (unit == KMODMAP_BY_LINE || unit == KMODMAP_BY_MODULE)
		rows_hide(&job->rows, SECTION);
}

/* A file's name has hyphens where the module's has underscores. */
static bool is_in_module(const struct kmodmap_tally *tally, const char *typed)
{
	const char *name = tally->module;

	for (; name && *name && (*name == *typed || (*name == '_' && *typed == '-')); name++)
		typed++;
	return name && !*name && !*typed;
}

static bool is_wanted(const struct arguments *arguments, const struct kmodmap_tally *tally)
{
	for (size_t i = 0; i < arguments->operand_count; i++) {
		if (is_in_module(tally, arguments->operands[i]))
			return true;
	}
	return !arguments->operand_count;
}

static void explain_no_samples(const char *typed, const struct kmodmap_tally *const *tallies)
{
	const char **names = NULL;
	size_t count = 0;

	for (; *tallies; tallies++) {
		const char *name = (*tallies)->module;
		size_t i = 0;

		while (name && i < count && strcmp(names[i], name) != 0)
			i++;
		if (name && i == count) {
			names = resize(names, count + 1, sizeof(*names));
			names[count++] = name;
		}
	}
	message_unknown("sampled module", typed, names, count);
	free(names);
}

static bool has_samples_of_all(const struct arguments *arguments,
			       const struct kmodmap_tally *const *tallies)
{
	for (size_t i = 0; i < arguments->operand_count; i++) {
		const struct kmodmap_tally *const *tally = tallies;

		while (*tally && !is_in_module(*tally, arguments->operands[i]))
			tally++;
		if (!*tally) {
			explain_no_samples(arguments->operands[i], tallies);
			return false;
		}
	}
	return true;
}

static int run_report(struct job *job)
{
	const char *by = job->arguments->last[OPTION_BY] ?: units[KMODMAP_BY_SYMBOL];
	int chosen = choose("--by value", by, units, ARRAY_SIZE(units));
	enum kmodmap_unit unit = (enum kmodmap_unit)chosen;
	struct kmodmap_profile *profile;
	struct sample_reader reader;

	if (chosen < 0)
		return EXIT_TROUBLE;

	sample_reader_start(&reader, job, true);

	const struct kmodmap_tally *const *tallies = sample_reader_tally(&reader, unit, &profile);
	int status = sample_reader_finish(&reader);

	if (status == EXIT_DONE && !has_samples_of_all(job->arguments, tallies))
		status = EXIT_TROUBLE;
	if (status == EXIT_DONE) {
		hide_empty_columns(job, unit);
		for (; *tallies; tallies++)
			if (is_wanted(job->arguments, *tallies))
				add_tally(&job->rows, *tallies);
		rows_end(&job->rows);
	}
	kmodmap_profile_free(profile);
	sample_reader_release(&reader);
	return status;
}

const struct command report_command = {
	.name = "report",
	.synopsis = "[OPTION]... [MODULE]...",
	.summary = "show where a recording spent its time in the kernel",
	.description =
		"Prints a row for each event and symbol, section, module or source line, the\n"
		"busiest first. self counts the samples taken in it; total, those that have it\n"
		"anywhere on their stack. Both are percentages of the event's period, user\n"
		"samples included. With MODULEs, only their rows are printed.\n",
	.example = "  kmodmap report --perf perf.data --by section\n"
		   "  kmodmap report --by line --inlines demo\n",
	.operands_max = ANY_NUMBER,
	.needs_recording = true,
	.options = BIT(OPTION_BY) | BIT(OPTION_EVENT) | BIT(OPTION_INLINES) | BIT(OPTION_DEMANGLE),
	.schema = &schema,
	.run = run_report,
};
