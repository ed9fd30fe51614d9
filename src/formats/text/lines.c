// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text/lines.h"

#include <string.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/unpacker.h"
#include "formats/text/pasted.h"
#include "formats/text/utf16.h"

#define BLOCK_SIZE ((size_t)64 << 10)

/* Enough of an unfinished first line to tell its encoding. */
#define SNIFF_SIZE 64

struct line_reader {
	int fd;
	const char *name;
	void (*flush)(void *data);
	void *flush_data;

	struct unpacker unpacker;
	bool encoding_known;
	struct utf16_decoder *utf16; /* NULL for any other encoding */
	bool at_end;
	bool saw_returns; /* until the text has these, no line is searched for them */
	bool saw_odd_bytes;

	ARRAY(char) text;
	size_t start; /* of the next line in @text */
	size_t searched; /* no newline lies between @start and here */
	size_t number;
	bool in_long_line;
	char covered; /* in a long line, the byte at @start that the last piece's NUL hides */
	struct line rest; /* of a line that holds several entries */
};

static ssize_t read_file(void *data, void *to, size_t room, struct error *error)
{
	struct line_reader *reader = data;

	if (reader->flush)
		reader->flush(reader->flush_data);

	ssize_t size = TEMP_FAILURE_RETRY(read(reader->fd, to, room));

	return size < 0 ? fail_errno(error, reader->name) : size;
}

int line_reader_new(int fd, const char *name, struct line_reader **ret)
{
	AUTO(line_reader_free) struct line_reader *reader = calloc(1, sizeof(*reader));

	if (!reader || !array_reserve(&reader->text, BLOCK_SIZE))
		return -ENOMEM;
	reader->unpacker = (struct unpacker){ .name = name, .source = read_file, .data = reader };
	reader->fd = fd;
	reader->name = name;
	*ret = TAKE(reader);
	return 0;
}

void line_reader_free(struct line_reader *reader)
{
	if (!reader)
		return;
	unpacker_release(&reader->unpacker);
	utf16_decoder_free(reader->utf16);
	free(reader->text.items);
	free(reader);
}

void line_reader_set_flush(struct line_reader *reader, void (*flush)(void *data), void *data)
{
	reader->flush = flush;
	reader->flush_data = data;
}

static ssize_t read_some(struct line_reader *reader, void *to, size_t room, struct error *error)
{
	ssize_t size = unpacker_read(&reader->unpacker, to, room, error);

	reader->at_end = size == 0;
	return size;
}

#define UNPACK(packer) "packed with " packer "; unpack it first, as only gzip, xz and zstd are read"
#define RECORDING "a perf recording, not text; name it with --perf"
#define DUMP "a dump of a kernel's memory, not text; name it with --vmcore"

/* What a file is, and what to do with it, if as text it would silently show nothing. Or NULL. */
static const char *other_kind(const char *start, size_t size)
{
	static const struct {
		const char *magic;
		const char *advice;
	} kinds[] = {
		{ "BZh91AY&SY", UNPACK("bzip2") },
		{ "\x04\x22\x4d\x18", UNPACK("lz4") },
		{ "PK\x03\x04", UNPACK("zip") },
		{ "7z\xbc\xaf\x27\x1c", UNPACK("7-Zip") },
		{ "PERFILE2", RECORDING },
		{ "2ELIFREP", RECORDING },
		{ "KDUMP   ", DUMP },
		{ "\177ELF",
		  "an ELF file, not text; name a module with --module-file, a kernel with "
		  "--vmlinux, or a dump with --vmcore" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		size_t length = strlen(kinds[i].magic);

		if (size >= length && !memcmp(start, kinds[i].magic, length))
			return kinds[i].advice;
	}
	return NULL;
}

/* Reads until the encoding shows, but never waits beyond the first line. */
static ssize_t read_first_block(struct line_reader *reader, char *to, struct error *error)
{
	size_t size = 0;

	while (size < SNIFF_SIZE && !reader->at_end && !memchr(to, '\n', size)) {
		ssize_t more = read_some(reader, to + size, BLOCK_SIZE - size, error);

		if (more < 0)
			return more;
		size += (size_t)more;
	}

	const char *advice = other_kind(to, size);

	if (advice)
		return fail(error, ENOTSUP, "%s: %s", reader->name, advice);
	reader->encoding_known = true;
	return utf16_detect(to, size, reader->name, &reader->utf16, error) ?: (ssize_t)size;
}

static ssize_t read_text(struct line_reader *reader, char *to, struct error *error)
{
	ssize_t size = reader->encoding_known ? read_some(reader, to, BLOCK_SIZE, error) :
						read_first_block(reader, to, error);

	if (size < 0 || !reader->utf16)
		return size;
	return utf16_decode(reader->utf16, to, (size_t)size, reader->at_end);
}

/* Drops the lines that are done with, and appends more text. */
static int refill(struct line_reader *reader, struct error *error)
{
	size_t kept = reader->text.count - reader->start;

	if (reader->start)
		memmove(reader->text.items, reader->text.items + reader->start, kept);
	reader->start = 0;
	reader->searched = kept;
	reader->text.count = kept;
	if (!array_reserve(&reader->text, kept + UTF16_ROOM(BLOCK_SIZE) + 1))
		return -ENOMEM;

	ssize_t size = read_text(reader, reader->text.items + kept, error);

	if (size < 0)
		return (int)size;
	reader->text.count += (size_t)size;
	reader->saw_returns |= memchr(reader->text.items + kept, '\r', (size_t)size) != NULL;
	reader->saw_odd_bytes |= has_odd_bytes(reader->text.items + kept, (size_t)size);
	return 0;
}

/* Hands out the text up to @end, where a newline is unless the input stops there. */
static void take_line(struct line_reader *reader, size_t end, struct line *line)
{
	static const char *const endings[2][2] = { { "", "\n" }, { "\r", "\r\n" } };
	char *text = reader->text.items + reader->start;
	bool has_newline = end < reader->text.count;
	bool has_return = end > reader->start && reader->text.items[end - 1] == '\r';
	size_t length = end - reader->start - has_return;
	bool too_long = length > LIMIT_LINE_LENGTH;

	reader->number += !reader->in_long_line;
	*line = (struct line){
		.text = text,
		.length = too_long ? LIMIT_LINE_LENGTH : length,
		.ending = too_long ? "" : endings[has_return][has_newline],
		.number = reader->number,
		.continued = reader->in_long_line,
		.continues = too_long,
	};
	reader->in_long_line = too_long;
	if (too_long)
		reader->covered = text[line->length];
	text[line->length] = '\0';
	reader->start = too_long ? reader->start + line->length : end + has_newline;
	reader->searched = reader->start;
}

int line_reader_next(struct line_reader *reader, struct line *line, struct error *error)
{
	if (reader->in_long_line && reader->searched == reader->start)
		reader->text.items[reader->start] = reader->covered;

	for (;;) {
		const char *text = reader->text.items;
		size_t count = reader->text.count;
		const char *newline = memchr(text + reader->searched, '\n',
					     count - reader->searched);
		size_t length = count - reader->start;

		/* One byte past the limit may yet prove to be the start of "\r\n". */
		if (newline || length > LIMIT_LINE_LENGTH + 1 || (reader->at_end && length)) {
			take_line(reader, newline ? (size_t)(newline - text) : count, line);
			return 1;
		}
		if (reader->at_end)
			return 0;

		int err = refill(reader, error);

		if (err)
			return err;
	}
}

/* Some terminals and editors end a line with a carriage return alone. */
static void split_at_return(struct line *line, struct line *rest)
{
	char *end = memchr(line->text, '\r', line->length);

	rest->length = 0;
	if (!end)
		return;
	*rest = *line;
	*end = '\0';
	line->length = (size_t)(end - line->text);
	line->ending = "\r";
	rest->text = end + 1;
	rest->length -= line->length + 1;
}

int line_reader_next_entry(struct line_reader *reader, struct line *line, struct error *error)
{
	do {
		int result = 1;

		if (reader->rest.length)
			*line = reader->rest;
		else
			result = line_reader_next(reader, line, error);
		if (result <= 0)
			return result;
		if (line->continues)
			return fail(error, EFBIG,
				    "%s:%zu: the line is longer than the limit of %zu bytes",
				    reader->name, line->number, LIMIT_LINE_LENGTH);
		if (reader->saw_returns)
			split_at_return(line, &reader->rest);
		if (reader->saw_odd_bytes && has_odd_bytes(line->text, line->length))
			replace_odd_bytes(line);
		line_strip(line);
	} while (!line->length);
	return 1;
}

const char *line_reader_unread(const struct line_reader *reader, size_t *length)
{
	bool inside_line = reader->in_long_line || reader->rest.length;

	*length = inside_line ? 0 : reader->text.count - reader->start;
	return reader->text.items + reader->start;
}

void line_reader_skip(struct line_reader *reader, size_t bytes, size_t lines)
{
	reader->start += bytes;
	reader->searched = MAX(reader->searched, reader->start);
	reader->number += lines;
}
