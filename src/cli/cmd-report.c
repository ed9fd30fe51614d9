// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/message.h"
#include "cli/profile.h"
#include "cli/recording.h"

enum unit {
	BY_SYMBOL,
	BY_SECTION,
	BY_MODULE
};

static const char *const units[] = {
	[BY_SYMBOL] = "symbol",
	[BY_SECTION] = "section",
	[BY_MODULE] = "module",
};

enum {
	EVENT,
	SELF,
	TOTAL,
	SELF_SAMPLES,
	TOTAL_SAMPLES,
	MODULE,
	SECTION,
	SYMBOL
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
};

static const struct schema schema = { columns, COUNT_OF(columns), NULL };

static void count_sample(struct profile *profile, struct recording *recording, enum unit unit)
{
	const struct kmodmap_sample *sample = recording->sample;

	for (uint32_t depth = 0; depth < sample->frame_count; depth++) {
		const struct kmodmap_answer *answer = recording_frame(recording, depth);

		if (!answer)
			return;

		struct place place = { .event = recording->event, .module = answer->module };

		if (unit == BY_SYMBOL)
			place.symbol = answer->symbol;
		/* Frames with no symbol share one row for each module. */
		if (unit == BY_SECTION || place.symbol)
			place.section = answer->section;
		profile_add(profile, (struct frame){ place, recording->samples_read, sample->period,
						     depth == 0 });
	}
}

static void add_tally(struct rows *rows, const struct tally *tally, const struct event *event)
{
	const union cell cells[] = {
		[EVENT].text = event->name,
		[SELF].number = share_of(tally->self.period, event->period),
		[TOTAL].number = share_of(tally->total.period, event->period),
		[SELF_SAMPLES].number = tally->self.samples,
		[TOTAL_SAMPLES].number = tally->total.samples,
		[MODULE].text = tally->place.module,
		[SECTION].text = tally->place.section,
		[SYMBOL].text = tally->place.symbol,
	};

	rows_add(rows, cells);
}

static void print_profile(struct job *job, const struct profile *profile,
			  const struct event *events, enum unit unit)
{
	if (job_prints_for_people(job) && unit != BY_SYMBOL)
		rows_hide(&job->rows, SYMBOL);
	if (job_prints_for_people(job) && unit == BY_MODULE)
		rows_hide(&job->rows, SECTION);

	for (size_t i = 0; i < profile->count; i++) {
		const struct tally *tally = &profile->tallies[i];

		add_tally(&job->rows, tally, &events[tally->place.event]);
	}
	rows_end(&job->rows);
}

static int run_report(struct job *job)
{
	const char *by = job->arguments->last[OPTION_BY] ?: units[BY_SYMBOL];
	int unit = choose("--by value", by, units, COUNT_OF(units));
	struct profile profile = {};
	struct recording recording;

	if (unit < 0)
		return EXIT_TROUBLE;

	recording_start(&recording, job, true);
	while (recording_next(&recording))
		count_sample(&profile, &recording, (enum unit)unit);

	int status = recording_finish(&recording);

	if (status == EXIT_DONE) {
		profile_sort(&profile);
		print_profile(job, &profile, recording.events, (enum unit)unit);
	}
	profile_release(&profile);
	recording_release(&recording);
	return status;
}

const struct command report_command = {
	.name = "report",
	.synopsis = "--perf FILE [OPTION]...",
	.summary = "show where a recording spent its time in the kernel",
	.description =
		"Prints a row for each event and symbol, section or module, the busiest first.\n"
		"self counts the samples taken in it; total, those that have it anywhere on\n"
		"their stack. Both are percentages of the event's period, user samples included.\n",
	.example = "  kmodmap report --perf perf.data --by section\n",
	.needs_recording = true,
	.options = BIT(OPTION_BY) | BIT(OPTION_EVENT) | BIT(OPTION_DEMANGLE),
	.schema = &schema,
	.run = run_report,
};
