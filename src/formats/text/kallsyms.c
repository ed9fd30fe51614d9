// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text/kallsyms.h"

#include <sys/stat.h>

#include "base/large.h"
#include "base/limits.h"
#include "base/table.h"
#include "formats/perf/parking.h"
#include "formats/text/kallsyms-run.h"
#include "formats/text/pasted.h"

#define LINE_FORM "\"ADDRESS TYPE NAME [MODULE]\""

/* Real files have 32 to 50 bytes to a line. */
#define SHORT_LINE 32
#define LARGEST_GUESS ((off_t)32 << 20)

struct row {
	uint64_t address;
	size_t digits; /* 0 for "(null)" */
	char type;
	const char *name;
	size_t name_length;
	const char *owner;
};

struct listing {
	const char *name;
	struct kallsyms *table;
	struct table owners;
	const char *last_owner;
	struct damage damage;
	size_t row_count;
	size_t first_line;
	size_t digits; /* of the widest address so far */
	bool has_address;
	bool has_lsmod_heading;
};

static void listing_release(struct listing *listing)
{
	table_release(&listing->owners);
}

/* Reads as far as the start of the name, which is enough to tell a mapping symbol. */
static bool parse_head(const char *text, struct row *row)
{
	const char *at = text;

	if (scan_hex(&at, &row->address)) {
		row->digits = (size_t)(at - text) - ((text[1] | 0x20) == 'x' ? 2 : 0);
		if (row->digits < DIGITS_32BIT || row->digits > DIGITS_64BIT)
			return false;
	} else if (!scan_literal(&at, "(null)")) {
		return false;
	}
	if (!is_blank(*at))
		return false;

	/* A stripped line does not end in a blank. */
	at = skip_blanks(at);
	row->type = *at;
	row->name = skip_blanks(at + 1);
	return row->name > at + 1;
}

static bool parse_tail(struct line *line, struct row *row)
{
	char *last = line->text + line->length - 1;

	row->name_length = strcspn(row->name, " \t");

	const char *rest = skip_blanks(row->name + row->name_length);

	if (row->name_length >= SYMBOL_NAME_SIZE)
		return false;
	if (!*rest)
		return true;
	if (*rest != '[' || *last != ']' || last == rest + 1)
		return false;
	*last = '\0';
	row->owner = rest + 1;
	return true;
}

/* An address that lost its first digits is narrow, so a wider one discredits all before it. */
static bool width_agrees(struct listing *listing, const struct row *row)
{
	if (row->digits > listing->digits && listing->digits) {
		for (; listing->row_count; listing->row_count--)
			damage_note(&listing->damage, listing->first_line);
		listing->table->symbols.count = 0;
	}
	listing->digits = MAX(listing->digits, row->digits);
	return !row->digits || row->digits == listing->digits;
}

/* The image's symbols come first, so this last line was cut off before its owner. */
static bool lost_owner(const struct listing *listing, const struct line *line,
		       const struct row *row)
{
	return !line->ending[0] && !row->owner && listing->last_owner;
}

static int set_owner(struct listing *listing, const char *owner, struct error *error)
{
	if (owner && listing->last_owner && streq(owner, listing->last_owner))
		return 0;

	listing->last_owner = owner ? table_get(&listing->owners, owner) : NULL;
	if (!owner || listing->last_owner)
		return 0;
	if (listing->owners.count == LIMIT_MODULES)
		return fail(error, EFBIG, "%s: more than the limit of %zu modules", listing->name,
			    LIMIT_MODULES);

	char *copy = arena_strdup(&listing->table->strings, owner);

	listing->last_owner = copy;
	return copy ? table_put(&listing->owners, copy, copy) : -ENOMEM;
}

static int add_symbol(struct listing *listing, const struct row *row, struct error *error)
{
	struct kallsyms *table = listing->table;
	int err = set_owner(listing, row->owner, error);

	if (err)
		return err;
	if (table->symbols.count == LIMIT_SYMBOLS)
		return fail(error, EFBIG, "%s: more than the limit of %zu symbols", listing->name,
			    LIMIT_SYMBOLS);

	struct kallsym symbol = {
		.address = row->address,
		.name = arena_strndup(&table->strings, row->name, row->name_length),
		.owner = listing->last_owner,
		.order = (uint32_t)table->symbols.count,
		.type = row->type,
	};

	return symbol.name ? array_push(&table->symbols, symbol) : -ENOMEM;
}

static void skip_line(struct listing *listing, const struct line *line, const struct row *row)
{
	const char *at = line->text;
	uint64_t address;

	if (row->name || !line_is_chatter(at))
		damage_note(&listing->damage, line->number);
	listing->has_lsmod_heading |= is_lsmod_heading(at);
	if (scan_hex(&at, &address) && (!*at || is_blank(*at)))
		listing->table->is_damaged = true;
}

static int read_line(struct listing *listing, struct line *line, struct error *error)
{
	struct row row = {};
	bool valid = parse_head(line->text, &row);
	bool is_wanted = valid && !is_mapping_symbol(row.name);

	if (valid && is_parked(row.address))
		return 0;
	if (is_wanted)
		valid = parse_tail(line, &row) && !lost_owner(listing, line, &row);
	if (!valid || !width_agrees(listing, &row)) {
		skip_line(listing, line, &row);
		return 0;
	}
	if (!listing->row_count++)
		listing->first_line = line->number;
	listing->has_address |= row.address != 0;
	return is_wanted && row.address ? add_symbol(listing, &row, error) : 0;
}

/* The usual lines that follow a usual one. */
static int read_run(struct listing *listing, struct line_reader *reader)
{
	struct kallsyms *table = listing->table;
	struct kallsyms_run run = { .digits = listing->digits, .owner = listing->last_owner };

	if (!table->symbols.count)
		return 0;
	run.text = line_reader_unread(reader, &run.length);

	int err = kallsyms_read_run(table, &run);

	line_reader_skip(reader, run.bytes, run.lines);
	listing->row_count += run.lines;
	return err;
}

/* One large piece of memory is much quicker to fill than many small ones. This may fail. */
static void make_room(struct kallsyms *table, int fd)
{
	struct stat status;

	if (fstat(fd, &status) < 0 || status.st_size < SHORT_LINE)
		return;

	size_t size = (size_t)MIN(status.st_size, LARGEST_GUESS);

	table->symbols.items = malloc_large(size / SHORT_LINE * sizeof(struct kallsym));
	table->symbols.capacity = table->symbols.items ? size / SHORT_LINE : 0;
	arena_room(&table->strings, size);
}

int kallsyms_read(int fd, const char *name, const struct log *log, struct kallsyms *table,
		  struct error *error)
{
	SCOPED(listing_release) struct listing listing = { .name = name, .table = table };
	AUTO(line_reader_free) struct line_reader *reader = NULL;
	int err = line_reader_new(fd, name, &reader);
	bool has_text = false;
	struct line line;

	make_room(table, fd);
	while (!err && (err = line_reader_next_entry(reader, &line, error)) > 0) {
		has_text = true;
		err = read_line(&listing, &line, error) ?: read_run(&listing, reader);
	}
	if (!err && listing.has_lsmod_heading && !listing.row_count)
		err = fail(error, EINVAL, "%s: " LSMOD_ADVICE, name);
	if (!err && has_text && !listing.row_count)
		err = fail(error, EINVAL,
			   "%s: no line of the form " LINE_FORM
			   ", with 8 to 16 digits of address; give a copy of /proc/kallsyms or "
			   "System.map, or name a copy of /proc/modules with --proc-modules",
			   name);
	err = err ?: kallsyms_sort(table);
	if (err) {
		kallsyms_release(table);
		return err;
	}
	table->hidden = listing.row_count && !listing.has_address;
	damage_report(&listing.damage, name, LINE_FORM, log);
	return 0;
}

void kallsyms_release(struct kallsyms *table)
{
	free(table->symbols.items);
	table_release(&table->by_name);
	arena_release(&table->strings);
	*table = (struct kallsyms){};
}
