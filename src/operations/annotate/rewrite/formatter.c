// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/rewrite/formatter.h"

#include <inttypes.h>

#include "lookup/oops-size.h"
#include "operations/annotate/scan/words.h"

static bool is_printable(char c)
{
	return c >= ' ' && c <= '~';
}

/* A path stays one word, so that a second pass finds its end. */
static bool is_path_char(char c)
{
	return is_printable(c) && c != ' ';
}

/* This runs for every frame, and formatted output would take most of the time. */
static void add_hex(struct buffer *out, char sign, uint64_t value)
{
	char text[sizeof("+0xffffffffffffffff")];
	char *end = text + sizeof(text);
	char *first = end;

	do
		*--first = "0123456789abcdef"[value & 0xf];
	while (value >>= 4);
	*--first = 'x';
	*--first = '0';
	*--first = sign;
	buffer_add(out, first, (size_t)(end - first));
}

/* An escape would need escaping in JSON, and a second pass would then not find the name's end. */
static void add_text(struct formatter *formatter, const char *text, bool (*is_plain)(char c))
{
	if (!formatter->is_structured) {
		buffer_add_escaped(&formatter->out, text, is_plain);
		return;
	}
	for (; *text; text++)
		buffer_add(&formatter->out, is_plain(*text) && !strchr("\"\\;", *text) ? text : "?",
			   1);
}

void format_name(struct formatter *formatter, const char *name)
{
	const char *readable = name;

	if (formatter->demangles && demangle(&formatter->demangler, &readable))
		formatter->out.failed = true;
	if (readable != name && !streq(readable, name))
		add_text(formatter, readable, is_printable);
	else
		add_text(formatter, name, is_name_char);
}

void format_perf_frame(struct formatter *formatter, const struct lookup *lookup)
{
	format_name(formatter, lookup->answer.symbol);
	add_hex(&formatter->out, '+', lookup->answer.offset);
}

void format_kernel_frame(struct formatter *formatter, const struct lookup *lookup)
{
	struct buffer *out = &formatter->out;
	uint64_t size = lookup->symbol ? oops_size(lookup->module, lookup->symbol) :
					 lookup->answer.size;

	buffer_add_string(out, " ");
	format_perf_frame(formatter, lookup);
	if (size != KMODMAP_UNKNOWN)
		add_hex(out, '/', size);
	if (streq(lookup->answer.module, KERNEL_IMAGE_NAME))
		return;
	buffer_add_string(out, " [");
	add_text(formatter, lookup->answer.module, is_name_char);
	buffer_add_string(out, "]");
}

void format_source(struct formatter *formatter, const struct kmodmap_source *source)
{
	struct buffer *out = &formatter->out;

	for (const struct kmodmap_source *level = source; level; level = level->caller) {
		buffer_add_string(out, level == source ? " at " : ", inlined at ");
		add_text(formatter, level->file ?: "?", is_path_char);
		buffer_printf(out, ":%" PRIu32, level->line);
		if (level->function) {
			buffer_add_string(out, " in ");
			format_name(formatter, level->function);
		}
	}
}

void formatter_release(struct formatter *formatter)
{
	buffer_release(&formatter->out);
	demangler_release(&formatter->demangler);
}
