// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_warning(const struct log *log, const char *format, ...)
{
	char message[LONGEST_WARNING];
	va_list args;

	if (!log->write)
		return;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	log->write(log->data, message);
}
