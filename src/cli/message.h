/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Standard error. */
#pragma once

#include <kmodmap.h>

#include "cli/util.h"

/* Prints one line, with any control characters in it escaped. */
PRINTF_LIKE(1) void message(const char *format, ...);

/* Prints why the library's last call failed, and returns EXIT_TROUBLE. */
int library_failed(const struct kmodmap *map);

/* Says that @word is no @kind, which of @choices was likely meant, and what they all are. */
void message_unknown(const char *kind, const char *word, const char *const *choices, size_t count);

/* The index of @word in @choices; or -1, after message_unknown(). */
int choose(const char *kind, const char *word, const char *const *choices, size_t count);

/* A passing line on a terminal, which the next one or any message replaces. */
PRINTF_LIKE(1) void notice(const char *format, ...);
void notice_clear(void);
