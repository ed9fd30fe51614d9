// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/unfinished.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/cleanup.h"

struct made_path {
	struct made_path *older;
	char *path;
};

int unfinished_add(struct unfinished *unfinished, const char *format, ...)
{
	AUTO(free) struct made_path *made = malloc(sizeof(*made));
	va_list args;

	if (!made)
		return -ENOMEM;

	va_start(args, format);
	int length = vasprintf(&made->path, format, args);
	va_end(args);
	if (length < 0)
		return -ENOMEM;

	made->older = unfinished->newest;
	unfinished->newest = TAKE(made);
	return 0;
}

void unfinished_remove(const struct unfinished *unfinished)
{
	for (const struct made_path *made = unfinished->newest; made; made = made->older)
		if (unlink(made->path) < 0)
			rmdir(made->path);
}

void unfinished_forget(struct unfinished *unfinished)
{
	struct made_path *made = TAKE(unfinished->newest);

	while (made) {
		struct made_path *older = made->older;

		free(made->path);
		free(made);
		made = older;
	}
}
