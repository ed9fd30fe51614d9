/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rewrites one text, a line at a time. kmodmap(1) says what is done to which line. */
#pragma once

#include "operations/annotate/boots/look-ahead.h"

struct annotator;

/* @boot and what @input points to must outlive the annotator. @boot stays as it is. */
int annotator_new(const struct session *session, const struct text_input *input,
		  struct annotator **ret);
void annotator_free(struct annotator *annotator);

/* @flags are those of kmodmap.h. The result has the line's ending, and lasts until the next. */
int annotate_line(struct annotator *annotator, const struct line *line, unsigned int flags,
		  const struct buffer **ret, struct error *error);

/* At the end of the text. */
void annotator_finish(const struct annotator *annotator);
