/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Says why frames get no name or no line. Each cause gives one message, with their number. */
#pragma once

#include "operations/annotate/boots/look-ahead.h"

/* @lookup has no symbol, or lacks the source line that was asked for. Returns 0 or -ENOMEM. */
int tell_why_left(const struct look_ahead *ahead, const struct token *token,
		  const struct lookup *lookup);

void tell_of_no_debug_image(const struct look_ahead *ahead, const struct token *token);
void tell_of_unlisted(const struct look_ahead *ahead, const struct linked_list *list,
		      const struct lookup *lookup);
void tell_of_other_name(const struct look_ahead *ahead, const struct lookup *lookup);
void tell_of_cut(const struct look_ahead *ahead);

/* For a number that no shape accounts for. It is told of only if it is the address of code. */
int tell_of_unknown_shape(const struct look_ahead *ahead, uint64_t address);
