// SPDX-License-Identifier: LGPL-2.1-or-later
#include <poll.h>
#include <unistd.h>

#include "cli/folded.h"
#include "cli/frame-rows.h"
#include "cli/message.h"

static bool stdin_is_idle(void)
{
	return poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, 0) == 0;
}

static int run_samples(struct job *job)
{
	bool may_be_live = !strcmp(job->arguments->last[OPTION_PERF], "-");
	struct frame_rows frame_rows;
	struct sample_reader reader;

	if (job->format == FORMAT_FOLDED)
		return print_folded(job);
	if (job->arguments->last[OPTION_USER] || job->arguments->last[OPTION_NO_USER]) {
		message("--user and --no-user are only for --format folded");
		return EXIT_TROUBLE;
	}

	/* Rows that scroll past on the terminal are progress enough. */
	sample_reader_start(&reader, job, !isatty(STDOUT_FILENO));
	frame_rows_init(&frame_rows, &job->rows);
	while (sample_reader_next(&reader)) {
		frame_rows_add(&frame_rows, &reader);
		if (may_be_live && stdin_is_idle()) {
			frame_rows_finish_sample(&frame_rows);
			rows_flush(&job->rows);
		}
	}
	frame_rows_finish_sample(&frame_rows);
	frame_rows_release(&frame_rows);
	rows_flush(&job->rows);

	int status = sample_reader_finish(&reader);

	if (status == EXIT_DONE)
		rows_end(&job->rows);
	sample_reader_release(&reader);
	return status;
}

const struct command samples_command = {
	.name = "samples",
	.synopsis = "[OPTION]...",
	.summary = "list the kernel frames of a perf recording",
	.description =
		"Prints a row for each kernel frame of each sample, in time order; depth 0 is\n"
		"the sampled address. --format folded counts whole stacks, for flame graphs.\n",
	.example = "  kmodmap samples --perf perf.data --format tsv -o sample,module,symbol\n"
		   "  kmodmap samples --perf perf.data --format folded > stacks.txt\n",
	.needs_recording = true,
	.options = BIT(OPTION_EVENT) | BIT(OPTION_USER) | BIT(OPTION_NO_USER) | SOURCE_OPTIONS,
	.formats = BIT(FORMAT_FOLDED),
	.schema = &frame_schema,
	.run = run_samples,
};
