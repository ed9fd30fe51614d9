// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/memo.h"
#include "cli/message.h"
#include "cli/profile.h"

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

static const struct schema schema = { columns, ARRAY_SIZE(columns), NULL };

struct counter {
	enum unit unit;
	struct recording recording;
	struct profile profile;
	struct memo memo; /* each note is the index of a tally */
};

static void note_tally(void *data, struct text *notes, const struct kmodmap_answer *answer)
{
	struct counter *counter = data;
	struct place place = { .event = counter->recording.event, .module = answer->module };

	if (counter->unit == BY_SYMBOL)
		place.symbol = answer->symbol;
	/* Frames with no symbol share one row for each module. */
	if (counter->unit == BY_SECTION || place.symbol)
		place.section = answer->section;

	uint32_t index = profile_find(&counter->profile, &place);

	text_add_bytes(notes, &index, sizeof(index));
}

static struct tally *tally_of(const struct counter *counter, uint32_t depth)
{
	uint32_t index;

	memcpy(&index, memo_note(&counter->memo, depth), sizeof(index));
	return &counter->profile.tallies[index];
}

static void count_sample(struct counter *counter)
{
	const struct kmodmap_sample *sample = counter->recording.sample;
	uint64_t number = counter->recording.samples_read;

	if (!sample->frame_count || !memo_recall(&counter->memo, &counter->recording))
		return;

	weight_add(&tally_of(counter, 0)->self, sample->period);
	for (uint32_t depth = 0; depth < sample->frame_count; depth++) {
		struct tally *tally = tally_of(counter, depth);

		if (tally->last_sample != number)
			weight_add(&tally->total, sample->period);
		tally->last_sample = number;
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
	int unit = choose("--by value", by, units, ARRAY_SIZE(units));

	if (unit < 0)
		return EXIT_TROUBLE;

	struct counter counter = {
		.unit = (enum unit)unit,
		.memo = { .write_note = note_tally, .data = &counter },
	};

	recording_start(&counter.recording, job, true);
	while (recording_next(&counter.recording))
		count_sample(&counter);

	int status = recording_finish(&counter.recording);

	if (status == EXIT_DONE) {
		profile_sort(&counter.profile);
		print_profile(job, &counter.profile, counter.recording.events, counter.unit);
	}
	memo_release(&counter.memo);
	profile_release(&counter.profile);
	recording_release(&counter.recording);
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
