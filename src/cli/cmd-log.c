// SPDX-License-Identifier: LGPL-2.1-or-later
#include <unistd.h>

#include "cli/annotate-file.h"
#include "cli/message.h"

static int run_log(struct job *job)
{
	int fd = kmodmap_open_log(job->map);

	if (fd < 0)
		return library_failed(job->map);

	int status = annotate_file(job, fd, "the kernel's log");

	close(fd);
	return status;
}

const struct command log_command = {
	.name = "log",
	.synopsis = "--vmcore FILE|--qemu SOCKET [OPTION]...",
	.summary = "print the kernel's log from a dump or a guest",
	.description =
		"Prints the log in the kernel's memory as dmesg would, and names the addresses\n"
		"in it as annotate does. It needs no debug package, but for source lines.\n",
	.example = "  kmodmap log --vmcore vmcore | tail -n 50\n"
		   "  kmodmap log --qemu qmp.sock --root guest --lines\n",
	.options = ANNOTATE_OPTIONS,
	.run = run_log,
};
