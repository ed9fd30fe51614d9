// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/causes.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/cleanup.h"

#define MOST_MODULES_NAMED 4

void log_cause(const struct log *log, enum cause cause, const char *module, const char *format, ...)
{
	struct gathered_cause *gathered = log->causes ? &log->causes->all[cause] : NULL;
	char message[LONGEST_WARNING];
	va_list args;

	if (gathered && table_get(&gathered->modules.copies, module))
		return;
	if (gathered && !pool_keep(&gathered->modules, &module) && gathered->message &&
	    !array_push(&gathered->others, module))
		return;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	/* With no memory to keep it, it cannot wait. */
	if (gathered && !gathered->message &&
	    (gathered->message = arena_strdup(&log->causes->messages, message)))
		log->causes->has_news = true;
	else
		log_warning(log, "%s", message);
}

void log_count_frame(const struct log *log, enum cause cause)
{
	if (log->causes && log->causes->all[cause].message)
		log->causes->all[cause].frames++;
}

static void tell(const struct log *log, const struct gathered_cause *cause)
{
	SCOPED(buffer_release) struct buffer line = {};
	size_t named = MIN(cause->others.count, MOST_MODULES_NAMED);

	if (cause->frames)
		buffer_printf(&line, "%zu frame%s left as %s: ", cause->frames,
			      cause->frames == 1 ? " is" : "s are",
			      cause->frames == 1 ? "it was" : "they were");
	buffer_add_string(&line, cause->message);
	for (size_t i = 0; i < named; i++)
		buffer_printf(&line, "%s%s", i ? ", " : " (likewise for ", cause->others.items[i]);
	if (named < cause->others.count)
		buffer_printf(&line, " and %zu more", cause->others.count - named);
	log_warning(log, "%s%s", line.failed ? cause->message : line.data,
		    named && !line.failed ? ")" : "");
}

void log_flush(const struct log *log)
{
	struct causes *causes = log->causes;

	if (!causes || !causes->has_news)
		return;
	for (struct gathered_cause *cause = causes->all; cause < causes->all + CAUSE_COUNT;
	     cause++) {
		if (cause->message)
			tell(log, cause);
		cause->message = NULL;
		cause->others.count = cause->frames = 0;
	}
	causes->has_news = false;
	arena_release(&causes->messages);
}

void causes_release(struct causes *causes)
{
	for (size_t i = 0; i < CAUSE_COUNT; i++) {
		free(causes->all[i].others.items);
		pool_release(&causes->all[i].modules);
	}
	arena_release(&causes->messages);
}
