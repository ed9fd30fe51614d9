/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Section maps for other tools. */
#pragma once

#include "lookup/session.h"
#include "operations/writing/unfinished.h"

/* As kmodmap_export(). */
int export_write(const struct session *session, enum kmodmap_export format,
		 const char *const *names, const char *directory, FILE *out,
		 struct unfinished *unfinished, struct error *error);
