// SPDX-License-Identifier: LGPL-2.1-or-later
/* One text through each parser of text alone, which is many times as fast as answering it. */
#include "formats/text/kallsyms.h"
#include "formats/text/module-list.h"
#include "formats/text/query.h"
#include "harness.h"
#include "operations/annotate/boots/prescan.h"
#include "operations/annotate/scan/json-pieces.h"

static void read_as_kallsyms(struct fuzz_file file)
{
	SCOPED(kallsyms_release) struct kallsyms table = {};
	struct error error;
	uint64_t last = 1;

	if (kallsyms_read(file.fd, file.path, &fuzz_log, &table, &error))
		return;
	array_for_each(symbol, &table.symbols) {
		assert(symbol->address >= last && symbol->name[0]);
		fuzz_touch(symbol->name);
		fuzz_touch(symbol->owner);
		last = symbol->address;
	}
}

static void read_as_modules(struct fuzz_file file)
{
	SCOPED(arena_release) struct arena names = {};
	SCOPED(array_release) module_list modules = {};
	struct error error;

	if (module_list_read(file.fd, file.path, &fuzz_log, &names, &modules, &error))
		return;
	array_for_each(module, &modules)
		assert(module->name[0] && !strchr(module->name, '-'));
}

/* The line is copied so that ASan sees its ends. */
static void scan_line(struct scanner *scanner, const struct line *line)
{
	AUTO(free) char *text = malloc(line->length + 1);
	const char *done = text;
	struct query query;
	struct token token;

	assert(text);
	memcpy(text, line->text, line->length + 1);
	if (query_parse(text, &query))
		fuzz_touch(query.symbol);

	struct json_state json = { .depth = line->number % 2 };
	struct json_piece piece;

	for (char *at = json_find(&json, text); at && json_next_piece(&json, &at, &piece);)
		assert(text <= piece.start && piece.start < piece.end &&
		       piece.end <= text + line->length);

	scanner_start_line(scanner, text, line->length);
	while (scanner_next(scanner, &token)) {
		assert(!token.name || (done <= token.name && token.name <= token.name_end));
		if (token.end) {
			assert(done <= token.end && token.end <= text + line->length);
			done = token.end;
		}
	}
}

static void read_as_trace_and_queries(struct fuzz_file file, bool finds_numbers)
{
	AUTO(line_reader_free) struct line_reader *reader = NULL;
	struct scanner scanner = { .finds_numbers = finds_numbers };
	struct error error;
	struct line line;

	if (line_reader_new(file.fd, file.path, &reader))
		abort();
	while (line_reader_next(reader, &line, &error) > 0)
		scan_line(&scanner, &line);
}

static void read_as_prescan(struct fuzz_file file)
{
	SCOPED(prescan_release) struct prescan prescan = { .takes_frames = true };
	size_t last = 0;

	if (prescan_add_file(&prescan, file.fd, 0))
		abort();
	array_for_each(segment, &prescan.segments) {
		assert(segment->first_line > last);
		last = segment->first_line;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	read_as_kallsyms(fuzz_file(data, size));
	read_as_modules(fuzz_file(data, size));
	read_as_trace_and_queries(fuzz_file(data, size), size % 2);
	read_as_prescan(fuzz_file(data, size));
	return 0;
}
