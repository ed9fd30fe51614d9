// SPDX-License-Identifier: LGPL-2.1-or-later
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli/live-input.h"
#include "cli/message.h"
#include "cli/output.h"

static int annotate(struct job *job, int fd, const char *name)
{
	struct live_input input;
	struct kmodmap_text *text;
	const char *line;
	size_t length;

	if (output_is_input(fd, name))
		return EXIT_TROUBLE;

	int result = live_input_open(&input, job, fd, name, &text);

	if (result < 0)
		return library_failed(job->map);

	while ((result = kmodmap_text_annotate(text, job->flags, &line, &length)) > 0) {
		append_bytes(&output, line, length);
		output_flush_if_full();
	}
	kmodmap_text_free(text);

	output_flush();
	return result < 0 ? library_failed(job->map) : EXIT_DONE;
}

static int run_annotate(struct job *job)
{
	const char *path = job->arguments->operands[0];

	if (!path || !strcmp(path, "-")) {
		if (!job_may_read_stdin(job, "a file of text"))
			return EXIT_TROUBLE;
		return annotate(job, STDIN_FILENO, "standard input");
	}

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		message("%s: %s", path, strerror(errno));
		return EXIT_TROUBLE;
	}

	int status = annotate(job, fd, path);

	close(fd);
	return status;
}

const struct command annotate_command = {
	.name = "annotate",
	.synopsis = "[OPTION]... [FILE]",
	.summary = "name the addresses in perf script output, an oops or a trace",
	.description =
		"Copies FILE or standard input, and names the kernel addresses in it. It reads\n"
		"the text of perf script, bpftrace and ftrace; oopses and the reports of\n"
		"sanitizers, lockdep and kmemleak; and the backtraces of gdb, drgn and crash.\n"
		"All else passes through unchanged, so it also works as a live filter.\n",
	.example = "  perf script | kmodmap annotate --perf perf.data\n"
		   "  kmodmap annotate --lines --root snapshot oops.txt\n",
	.operands_max = 1,
	.options = BIT(OPTION_REPLACE) | BIT(OPTION_ALL) | SOURCE_OPTIONS,
	.run = run_annotate,
};
