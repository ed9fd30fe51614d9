/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What it takes to read perf's own names and offsets. Both return 0 or a negative code. */
#pragma once

#include "operations/annotate/boots/look-ahead.h"

/* Whether perf's name and offset are true of @lookup, be it by an alias or an enclosing function.
 */
int perf_name_is_right(const struct boot *boot, const struct token *token,
		       const struct lookup *lookup, bool *right);

/* The result of a TOKEN_MAP_OFFSET. It has no symbol if that would be a guess. */
int perf_resolve_map_offset(struct look_ahead *ahead, const struct token *token, unsigned int flags,
			    const struct lookup **ret);
