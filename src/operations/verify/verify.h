/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds the layout, computed without the kernel's addresses, against those addresses. */
#pragma once

#include "lookup/session.h"

/* As kmodmap_verify(). The verdict lives in @arena. */
int verify_layout(const struct session *session, struct arena *arena,
		  const struct kmodmap_verdict **ret, struct error *error);
