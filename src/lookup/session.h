/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The boot that questions go to, and the time that they are about. */
#pragma once

#include "boot/boot.h"

/* Starts zeroed but for the first two fields. */
struct session {
	struct inputs *inputs;
	struct boot_options options;

	struct boot *boot; /* a refresh of the inputs replaces it */
	uint64_t at; /* the moment of the last sample; ANY_TIME before the first */
	uint64_t epoch; /* changes whenever an answer may have changed */

	uint64_t generation; /* that of the inputs when the boot was made */
	struct span steady; /* while @at stays within it, so does the epoch */
	size_t records_added; /* how many of the recording's loads the boot has */
};

void session_release(struct session *session);

/* Makes the boot anew. If that fails, the old one must not be asked anything. */
int session_reopen(struct session *session, struct error *error);

/* Does that unless there is a boot and the inputs have stayed the same. */
static inline int session_update(struct session *session, struct error *error)
{
	if (session->boot && session->generation == session->inputs->generation)
		return 0;
	return session_reopen(session, error);
}

/* Like boot_add(). */
int session_add(struct session *session, const struct source_info *info);

/* Returns 1 and the recording's next sample, whose time is then the session's; or 0 at the end. */
int session_next_sample(struct session *session, const struct kmodmap_sample **ret,
			struct error *error);

/* Makes the first sample the next one. */
int session_rewind(struct session *session, struct error *error);

/* Before a question that has no time: reads a pipe to its end, and so loses its samples. */
int session_drain_pipe(struct session *session, struct error *error);
