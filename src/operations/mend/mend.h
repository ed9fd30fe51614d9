/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A copy of a recording that an unmodified perf reads right. */
#pragma once

#include "lookup/session.h"
#include "operations/writing/unfinished.h"

struct mend_request {
	const char *directory;
	struct unfinished *unfinished;
	struct arena *arena; /* for the result */
	const struct kmodmap_mended *const **result;
};

/* As kmodmap_mend(), for a recording that can be read again. */
int mend_file(struct session *session, const struct mend_request *request, struct error *error);

/* The same for a pipe of which nothing has been read. */
int mend_pipe(const struct settings *settings, const struct mend_request *request,
	      struct error *error);

bool is_pipe(const char *path);
