// SPDX-License-Identifier: LGPL-2.1-or-later
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli/annotate-file.h"
#include "cli/message.h"

static int run_annotate(struct job *job)
{
	const char *path = job->arguments->operands[0];

	if (!path || !strcmp(path, "-")) {
		if (!job_may_read_stdin(job, "a file of text"))
			return EXIT_TROUBLE;
		return annotate_file(job, STDIN_FILENO, "standard input");
	}

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		message("%s: %s", path, strerror(errno));
		return EXIT_TROUBLE;
	}

	int status = annotate_file(job, fd, path);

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
		   "  kmodmap annotate --lines --module-file widget.ko oops.txt\n",
	.operands_max = 1,
	.options = ANNOTATE_OPTIONS,
	.run = run_annotate,
};
