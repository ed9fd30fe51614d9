/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a line to the output, and adds to each of its tokens what is known about it. */
#pragma once

#include "operations/annotate/boots/look-ahead.h"
#include "operations/annotate/rewrite/formatter.h"

struct rewriter {
	struct look_ahead ahead;
	struct formatter formatter;
	unsigned int flags; /* those of kmodmap.h */
	size_t frames_without_lines; /* named ones, for which no line was asked */
	const char *copied; /* the output has the line up to here */
	char frame_above[64]; /* the last frame's function, if it may be an interrupt's entry */
};

void rewriter_copy_up_to(struct rewriter *rewriter, const char *end);

/* Tokens must come in the order of their line. */
int rewrite_token(struct rewriter *rewriter, struct token *token);

/* Whether an address may be a kernel's. User space has registers and stacks too. */
bool may_be_kernels(uint64_t address, bool is_frame);

void rewriter_release(struct rewriter *rewriter);
