// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/prescan.h"

#include <inttypes.h>
#include <unistd.h>

#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/words.h"

/* Of a whole text. Far fewer are enough to place a module. */
#define MOST_FRAMES ((size_t)1 << 18)

/* Distinct ones, in a whole text. Later tokens count only from their own line on. */
#define MOST_TOKENS ((size_t)1 << 15)

struct kept_token {
	struct token token;
	size_t used_from; /* the first line of the last boot that has it as a clue */
};

/* The times of two CPUs' messages may cross, but not by this many seconds. */
#define CLOCK_SLACK 2

static struct segment *last_segment(const struct prescan *prescan)
{
	return &prescan->segments.items[prescan->segments.count - 1];
}

static int begin_segment(struct prescan *prescan, size_t first_line)
{
	prescan->headline = 0;
	if (prescan->segments.count && last_segment(prescan)->first_line >= first_line)
		return 0;
	if (array_push(&prescan->segments, (struct segment){ .first_line = first_line }))
		return -ENOMEM;

	/* A boot may prove to have begun some lines ago. */
	struct segment *segment = last_segment(prescan);
	clue_array *earlier = prescan->segments.count > 1 ? &segment[-1].clues : &segment->clues;
	size_t kept = array_upper_bound(earlier, line, first_line - 1);

	for (size_t i = kept; i < earlier->count; i++)
		if (array_push(&segment->clues, earlier->items[i]))
			return -ENOMEM;
	earlier->count = kept;
	return 0;
}

/* By how many seconds the kernel's clock has moved since the last line that showed it. */
static int64_t clock_step(struct prescan *prescan, const char *text)
{
	uint64_t before = prescan->seconds;

	/* A logger's own date, a process ID or a colour may come first, in brackets too. */
	if (!scan_record_header(&text, &prescan->seconds))
		while ((text = strchr(text, '[')) && !scan_kernel_time(&text, &prescan->seconds))
			text++;
	return (int64_t)(prescan->seconds - before);
}

static bool is_headline(const char *text)
{
	return strstr(text, "WARNING:") || strstr(text, "BUG:") || strstr(text, "Oops");
}

/* pstore's "Panic#2 Part1". Returns whether it begins another dump. */
static bool take_part(struct prescan *prescan, const char *text)
{
	const char *end = strstr(text, " Part");
	const char *title = end;
	const char *at = end;
	uint64_t part;

	if (!end || !scan_literal(&at, " Part") || !scan_decimal(&at, &part) || !is_line_end(at))
		return false;
	while (title > text && (is_name_char(title[-1]) || title[-1] == '#'))
		title--;

	char dump[sizeof(prescan->dump)];
	uint64_t bit = (uint64_t)1 << part % 64;

	if (!copy_word(dump, sizeof(dump), title, end) || !strchr(dump, '#'))
		return false;

	bool is_new = !streq(dump, prescan->dump) || (prescan->parts & bit);

	memcpy(prescan->dump, dump, sizeof(dump));
	prescan->parts = is_new ? bit : prescan->parts | bit;
	/* The parts come newest first, so one says nothing about the order of the next. */
	prescan->part_line = prescan->lines;
	prescan->seconds = 0;
	return is_new;
}

static bool is_banner(const char *text)
{
	const char *at = strstr(text, "Linux version ");

	return at && is_digit(at[strlen("Linux version ")]);
}

static bool is_journal_marker(const char *text)
{
	const char *at = strstr(text, "-- ");

	return at && (scan_pattern(&at, "-- Boot %s --") || scan_pattern(&at, "-- Reboot --"));
}

/* A boot begins with its banner or its clock, and after a panic any new report is another's. */
static int find_boundaries(struct prescan *prescan, const char *text)
{
	bool has_headline = is_headline(text);
	int64_t step = clock_step(prescan, text);

	/* This line ends a panic, so it belongs with the frames above it whatever its time. */
	bool runs_back = step <= -CLOCK_SLACK && !strstr(text, "Kernel Offset:");

	if (runs_back)
		prescan->dump[0] = '\0';

	bool is_new = take_part(prescan, text) || runs_back || is_journal_marker(text) ||
		      (is_banner(text) && !prescan->dump[0]) ||
		      (has_headline && last_segment(prescan)->offset_line > prescan->part_line);
	int err = is_new ? begin_segment(prescan, prescan->lines) : 0;

	if (has_headline && !prescan->headline)
		prescan->headline = prescan->lines;

	bool starts_report = is_new || has_headline || step >= CLOCK_SLACK;

	return err ?: linked_lists_take(&prescan->linked_in, text, prescan->lines, starts_report);
}

static int take_release(struct prescan *prescan, const struct token *token)
{
	const char *known = last_segment(prescan)->release;
	size_t length = (size_t)(token->name_end - token->name);
	size_t report_start = prescan->headline ?: prescan->lines;

	prescan->headline = 0;
	if (known && strlen(known) == length && !memcmp(known, token->name, length))
		return 0;

	const char *release = arena_strndup(&prescan->arena, token->name, length);

	if (!release || (known && begin_segment(prescan, report_start)))
		return -ENOMEM;
	last_segment(prescan)->release = release;
	last_segment(prescan)->release_line = prescan->lines;
	return 0;
}

static int take_offset(struct prescan *prescan, const struct token *token)
{
	const struct segment *before = last_segment(prescan);

	/* Consoles double their output. Any other offset is that of the next panic. */
	if (before->offset_line && before->offset.slide == token->offset.slide)
		return 0;
	if (before->offset_line && begin_segment(prescan, before->offset_line + 1))
		return -ENOMEM;
	last_segment(prescan)->offset = token->offset;
	last_segment(prescan)->offset_line = prescan->lines;
	return 0;
}

static int take_frame(struct prescan *prescan, const struct token *token)
{
	struct trace_frame frame = {
		.address = token->address,
		.first = token->place == STACK_TOP,
	};

	if (prescan->frame_count == MOST_FRAMES)
		return 0;
	prescan->frame_count++;
	if (token->name && token->kind != TOKEN_PERF_UNKNOWN) {
		frame.symbol = arena_strndup(&prescan->arena, token->name,
					     (size_t)(token->name_end - token->name));
		if (!frame.symbol)
			return -ENOMEM;
	}
	return array_push(&last_segment(prescan)->frames, frame);
}

/* A report may go on to list its modules, and then its bare frames show something too. */
static bool is_in_report(const struct prescan *prescan)
{
	return prescan->headline || last_segment(prescan)->release ||
	       prescan->linked_in.lists.count;
}

/* Searching a long trace for a few words is much faster than scanning it. */
static bool is_worth_scanning(const struct prescan *prescan, const char *text)
{
	static const char *const words[] = { "+",      "ainted",  "Linux version", "Offset",
					     "ive 0x", "ding 0x", "_MMAP" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strstr(text, words[i]))
			return true;
	return prescan->takes_frames || is_in_report(prescan);
}

static bool is_clue(const struct prescan *prescan, const struct token *token)
{
	if (token->is_cut || token->may_be_tail)
		return false;

	switch (token->kind) {
	case TOKEN_ADDRESS:
		return token->shown.size || is_in_report(prescan);
	case TOKEN_SYMBOL:
		return token->address || token->query.size || token->query.build_id.size;
	case TOKEN_RELEASE:
		return token->query.build_id.size;
	case TOKEN_MODULE:
	case TOKEN_MAPPING:
	case TOKEN_CODE:
		return true;
	default:
		return false;
	}
}

/* Tokens that show the same have one key. For a size alone the offset does not matter. */
static void make_key(const struct token *token, struct buffer *key)
{
	const struct query *query = &token->query;
	bool has_code = token->kind == TOKEN_CODE;

	buffer_clear(key);
	buffer_printf(key,
		      "%d %d %s %s %s %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx32,
		      token->kind, token->side, query->module.text, query->symbol,
		      build_id_text(&query->build_id).hex, query->size, token->address,
		      token->shown.base, has_code || token->trap.line ? query->value : 0,
		      token->trap.line);
	for (size_t i = 0; has_code && i < token->code.size; i++)
		buffer_printf(key, " %x", token->code.bytes[i]);
}

static int take_clue(struct prescan *prescan, const struct token *token)
{
	struct segment *segment = last_segment(prescan);

	make_key(token, &prescan->key);
	if (prescan->key.failed)
		return -ENOMEM;

	struct kept_token *kept = table_get(&prescan->tokens, prescan->key.data);

	if (!kept && prescan->tokens.count == MOST_TOKENS)
		return 0;
	if (!kept) {
		const char *key = arena_strdup(&prescan->arena, prescan->key.data);

		kept = arena_alloc(&prescan->arena, sizeof(*kept));
		if (!key || !kept || table_put(&prescan->tokens, key, kept))
			return -ENOMEM;
		kept->token = *token;
	}
	if (kept->used_from == segment->first_line)
		return 0;
	kept->used_from = segment->first_line;
	return array_push(&segment->clues, (struct clue){ prescan->lines, &kept->token });
}

static int take_message(struct prescan *prescan, const char *text, size_t length)
{
	int err = find_boundaries(prescan, text);
	struct token token;

	if (!is_worth_scanning(prescan, text))
		return err;
	scanner_start_line(&prescan->scanner, text, length);
	while (!err && scanner_next(&prescan->scanner, &token)) {
		if (token.kind == TOKEN_RELEASE)
			err = take_release(prescan, &token);
		else if (token.kind == TOKEN_KERNEL_OFFSET)
			err = take_offset(prescan, &token);
		else if (token.place != STACK_NONE && prescan->takes_frames)
			err = take_frame(prescan, &token);
		if (!err && is_clue(prescan, &token))
			err = take_clue(prescan, &token);
	}
	return err;
}

/* @text has a NUL at @length. Serial consoles leave NULs and carriage returns between messages. */
static int take_line(struct prescan *prescan, char *text, size_t length, size_t number)
{
	int err = 0;

	prescan->lines = number;
	for (char *at = text; !err && at <= text + length; at++) {
		const char *start = at;

		at = strchrnul(at, '\r');
		*at = '\0';
		if (at != start || !length)
			err = take_message(prescan, start, (size_t)(at - start));
	}
	return err;
}

int prescan_add_file(struct prescan *prescan, int fd, off_t start)
{
	AUTO(line_reader_free) struct line_reader *reader = NULL;
	off_t position = lseek(fd, 0, SEEK_CUR);
	int err = line_reader_new(fd, "", &reader);
	struct error unused;
	struct line line;

	err = err ?: begin_segment(prescan, 1);
	if (err || position < 0 || lseek(fd, start, SEEK_SET) < 0)
		return err;
	while (!err && line_reader_next(reader, &line, &unused) > 0)
		if (!line.continued && !line.continues)
			err = take_line(prescan, line.text, line.length, line.number);
	return lseek(fd, position, SEEK_SET) < 0 ? -errno : err;
}

static int take_copy(struct prescan *prescan, const char *text, size_t length, size_t number)
{
	struct buffer *copy = &prescan->copy;

	buffer_clear(copy);
	buffer_add(copy, text, length);
	return copy->failed ? -ENOMEM : take_line(prescan, copy->data, length, number);
}

int prescan_add_arrived(struct prescan *prescan, const struct line *line,
			const struct line_reader *reader)
{
	size_t length;
	const char *text = line_reader_unread(reader, &length);
	const char *end = text + length;
	int err = prescan->segments.count ? 0 : begin_segment(prescan, 1);

	err = err ?: take_copy(prescan, line->text, line->length, line->number);
	for (const char *newline; !err && (newline = memchr(text, '\n', (size_t)(end - text)));) {
		err = take_copy(prescan, text, (size_t)(newline - text), prescan->lines + 1);
		text = newline + 1;
	}
	return err;
}

size_t prescan_find(const struct prescan *prescan, size_t line_number, size_t from)
{
	while (from + 1 < prescan->segments.count &&
	       prescan->segments.items[from + 1].first_line <= line_number)
		from++;
	return from;
}

size_t prescan_last_line(const struct prescan *prescan, size_t index)
{
	if (index + 1 == prescan->segments.count)
		return SIZE_MAX;
	return prescan->segments.items[index + 1].first_line - 1;
}

void prescan_release(struct prescan *prescan)
{
	array_for_each(segment, &prescan->segments) {
		free(segment->clues.items);
		free(segment->frames.items);
	}
	table_release(&prescan->tokens);
	buffer_release(&prescan->key);
	free(prescan->segments.items);
	linked_lists_release(&prescan->linked_in);
	buffer_release(&prescan->copy);
	arena_release(&prescan->arena);
}
