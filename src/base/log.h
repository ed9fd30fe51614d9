/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Warnings: what the user should know although the work goes on. */
#pragma once

#include "base/macros.h"

#define LONGEST_WARNING 2048

struct log {
	void (*write)(void *data, const char *message); /* NULL: silent */
	void *data;
	struct causes *causes; /* see causes.h; NULL: no warning waits */
};

/* For the calling thread only: workers return a struct error instead. */
void log_warning(const struct log *log, const char *format, ...) PRINTF_LIKE(2);
