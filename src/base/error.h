/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Functions return 0 or a negative errno code, and describe the failure in a struct error.
 * -ENOMEM alone needs no description, and is never treated as the fault of an input.
 */
#pragma once

#include <errno.h>

#include "base/macros.h"

struct error {
	char message[1024];
};

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Describes a failure and yields -code. */
#define fail(error, code, ...) (error_set(error, __VA_ARGS__), -(code))

/* Describes errno as "SUBJECT: cause" and returns its negative. */
int fail_errno(struct error *error, const char *subject);

/* The description that goes with a negative @code. */
const char *error_message(const struct error *error, int code);
