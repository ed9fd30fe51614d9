// SPDX-License-Identifier: LGPL-2.1-or-later
#include <poll.h>
#include <unistd.h>

#include "cli/answer.h"
#include "cli/folded.h"
#include "cli/recording.h"

enum {
	SAMPLE,
	DEPTH,
	TIME,
	CPU,
	COMM,
	PID,
	TID,
	EVENT,
	PERIOD,
	ANSWER
};

static const struct column columns[] = {
	[SAMPLE] = { "sample", .type = CELL_DECIMAL }, [DEPTH] = { "depth", .type = CELL_DECIMAL },
	[TIME] = { "time", .type = CELL_TIME },	       [CPU] = { "cpu", .type = CELL_DECIMAL },
	[COMM] = { "comm", .type = CELL_TEXT },	       [PID] = { "pid", .type = CELL_DECIMAL },
	[TID] = { "tid", .type = CELL_DECIMAL },       [EVENT] = { "event", .type = CELL_TEXT },
	[PERIOD] = { "period", .type = CELL_DECIMAL }, ANSWER_COLUMNS(ANSWER),
};

static const struct schema schema = {
	columns,
	COUNT_OF(columns),
	"sample,depth,comm,address,status,module,symbol,offset,source_file,source_line,inlines",
};

static uint64_t known_unless_negative(int32_t number)
{
	return number < 0 ? KMODMAP_UNKNOWN : (uint64_t)number;
}

static void add_frames(struct rows *rows, struct recording *recording)
{
	const struct kmodmap_sample *sample = recording->sample;
	union cell cells[COUNT_OF(columns)];

	cells[SAMPLE].number = recording->samples_read - 1;
	cells[TIME].number = sample->time;
	cells[CPU].number = known_unless_negative(sample->cpu);
	cells[COMM].text = sample->comm;
	cells[PID].number = known_unless_negative(sample->pid);
	cells[TID].number = known_unless_negative(sample->tid);
	cells[EVENT].text = sample->event;
	cells[PERIOD].number = sample->period;

	for (uint32_t depth = 0; depth < sample->frame_count; depth++) {
		const struct kmodmap_answer *answer = recording_frame(recording, depth);

		if (!answer)
			return;
		cells[DEPTH].number = depth;
		answer_to_cells(answer, &cells[ANSWER]);
		rows_add(rows, cells);
	}
}

static bool stdin_is_idle(void)
{
	return poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, 0) == 0;
}

static int run_samples(struct job *job)
{
	bool may_be_live = !strcmp(job->arguments->last[OPTION_PERF], "-");
	struct recording recording;

	if (job->format == FORMAT_FOLDED)
		return print_folded(job);

	/* Rows that scroll past on the terminal are progress enough. */
	recording_start(&recording, job, !isatty(STDOUT_FILENO));
	while (recording_next(&recording)) {
		add_frames(&job->rows, &recording);
		if (may_be_live && stdin_is_idle())
			rows_flush(&job->rows);
	}
	rows_flush(&job->rows);

	int status = recording_finish(&recording);

	if (status == EXIT_DONE)
		rows_end(&job->rows);
	recording_release(&recording);
	return status;
}

const struct command samples_command = {
	.name = "samples",
	.synopsis = "--perf FILE [OPTION]...",
	.summary = "list the kernel frames of a perf recording",
	.description =
		"Prints a row for each kernel frame of each sample, in time order; depth 0 is\n"
		"the sampled address. --format folded counts whole stacks, for flame graphs.\n",
	.example =
		"  kmodmap samples --perf perf.data --format tsv -o sample,module,symbol\n"
		"  kmodmap samples --perf perf.data --format folded | flamegraph.pl > flame.svg\n",
	.needs_recording = true,
	.options = BIT(OPTION_EVENT) | SOURCE_OPTIONS,
	.formats = BIT(FORMAT_FOLDED),
	.schema = &schema,
	.run = run_samples,
};
