/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mapping table. */
#pragma once

#include "lookup/session.h"

/* As kmodmap_sections(). The list and its rows live in @arena. */
int sections_list(const struct session *session, const char *const *names, struct arena *arena,
		  const struct kmodmap_section *const **ret, struct error *error);
