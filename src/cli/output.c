// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/output.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/message.h"

struct buffer output;

void output_failed(int error)
{
	/* A reader that has seen enough needs no telling. */
	if (error != EPIPE)
		message("cannot write to standard output: %s", strerror(error));
	exit(EXIT_TROUBLE);
}

void output_flush(void)
{
	if (output.failed)
		out_of_memory();
	for (size_t done = 0; done < output.length;) {
		ssize_t written = write(STDOUT_FILENO, output.data + done, output.length - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno == EAGAIN) /* a parent may hand down a non-blocking pipe */
			poll(&(struct pollfd){ .fd = STDOUT_FILENO, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			output_failed(errno);
	}
	output.length = 0;
}

static bool is_output(const struct stat *in, const char *name)
{
	struct stat out;

	if (fstat(STDOUT_FILENO, &out) < 0 || !S_ISREG(in->st_mode) || in->st_dev != out.st_dev ||
	    in->st_ino != out.st_ino)
		return false;
	message("%s: the input file is also the output; write to another file", name);
	return true;
}

bool output_is_input(int fd, const char *name)
{
	struct stat in;

	return !fstat(fd, &in) && is_output(&in, name);
}

bool output_is_file(const char *path)
{
	struct stat in;

	return !stat(path, &in) && is_output(&in, path);
}
