// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, const char *format, ...)
{
	struct error next; /* the arguments may quote the old message */
	va_list args;

	va_start(args, format);
	vsnprintf(next.message, sizeof(next.message), format, args);
	va_end(args);
	*error = next;
}

int fail_errno(struct error *error, const char *subject)
{
	int code = errno > 0 ? errno : EIO;

	return fail(error, code, "%s: %s", subject, strerror(code));
}

const char *error_message(const struct error *error, int code)
{
	return code == -ENOMEM ? "out of memory" : error->message;
}
