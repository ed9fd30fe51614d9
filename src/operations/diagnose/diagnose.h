/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which module code perf leaves [unknown] or misnames, why, and what mends it. */
#pragma once

#include "lookup/resolver.h"
#include "lookup/session.h"

/* As kmodmap_diagnose(). The diagnosis lives in @arena. */
int diagnose(struct session *session, const char *perf_version, struct arena *arena,
	     const struct kmodmap_diagnosis **ret, struct error *error);
