/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "lookup/resolver.h"

/*
 * Like resolve_text(), but also takes a whole line of a log or a debugger, such as "RIP: 0010:...",
 * if it holds exactly one frame.
 */
int resolve_line(struct resolver *resolver, const char *text, unsigned int flags,
		 const struct lookup **ret, struct error *error);
