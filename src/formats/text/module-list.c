// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text/module-list.h"

#include "base/limits.h"
#include "base/table.h"
#include "base/text.h"
#include "formats/text/pasted.h"

#define LINE_FORM "\"NAME SIZE COUNT USERS STATE ADDRESS\""

/* The users of a module are the longest. */
#define LONGEST_FIELD 16384

struct row {
	struct listed_module module;
	size_t line_number;
	bool may_be_cut; /* the line ends with what could be half of a 64-bit address */
};

struct listing {
	const char *name;
	struct arena *arena;
	ARRAY(struct row) rows;
	struct table by_name;
	struct damage damage;
	bool is_64bit;
	bool has_lsmod_heading;
	bool has_lsmod_row;
};

static void listing_release(struct listing *listing)
{
	free(listing->rows.items);
	table_release(&listing->by_name);
}

static const char *skip_word(const char *text, size_t longest)
{
	while (longest-- && *text && skip_blanks(text) == text)
		text++;
	return text;
}

static const char *skip_field(const char *text)
{
	return skip_word(text, LONGEST_FIELD);
}

static bool scan_life(const char **text, enum module_life *life)
{
	static const char *const names[] = {
		[MODULE_LIVE] = "Live",
		[MODULE_LOADING] = "Loading",
		[MODULE_UNLOADING] = "Unloading",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strncasecmp(*text, names[i], strlen(names[i])) == 0) {
			*life = (enum module_life)i;
			*text += strlen(names[i]);
			return true;
		}
	return false;
}

static bool scan_base(const char **text, uint64_t *base, size_t *digits)
{
	const char *number = *text + (strncasecmp(*text, "0x", 2) == 0 ? 2 : 0);
	const char *hidden = skip_blanks(number);

	/* Older kernels hide it as "0x", any padding, and "(null)". */
	if (number != *text && scan_literal(&hidden, "(null)")) {
		*text = hidden;
		*base = *digits = 0;
		return true;
	}
	if (!scan_hex(text, base))
		return false;
	*digits = (size_t)(*text - number);
	return skip_field(*text) == *text;
}

bool scan_module_row(const char **text, struct module_name *name, struct listed_module *module,
		     size_t *digits)
{
	const char *name_end = skip_word(*text, sizeof(name->text));
	const char *at = name_end;

	if (!scan_blanks(&at) || !scan_decimal(&at, &module->size) || !scan_blanks(&at))
		return false;
	at = skip_blanks(skip_field(at)); /* the use count */
	at = skip_blanks(skip_field(at)); /* the users */
	if (!scan_life(&at, &module->life) || !scan_blanks(&at) ||
	    !scan_base(&at, &module->base, digits) ||
	    !module_name_set(name, *text, (size_t)(name_end - *text)))
		return false;
	*text = at;
	return true;
}

/*
 * Tells an address that lost its leading zeros from one that lost its end. It must start a page,
 * and its first two digits must begin no padded module address: those begin with a zero, or from
 * 0x3f up on 32-bit machines and from 0x80 up on 64-bit ones.
 */
static bool is_unpadded(uint64_t base, size_t digits)
{
	if (!base)
		return digits == 1;
	if (base % SMALLEST_PAGE || digits > DIGITS_64BIT)
		return false;

	uint64_t head = base >> 4 * (digits - 2);

	return head >= 0x10 && head < (digits < DIGITS_32BIT ? 0x3f : 0x80);
}

/* Only the taint flags may follow the address, and the address must not have lost its end. */
static bool parse_row(struct listing *listing, const struct line *line, struct module_name *name,
		      struct row *row)
{
	const char *at = line->text;
	size_t digits;

	if (*at == '#' || !scan_module_row(&at, name, &row->module, &digits))
		return false;
	if (!digits)
		return true;

	const char *taint = skip_blanks(at);

	if (*taint && (*taint != '(' || *skip_field(taint)))
		return false;
	row->module.is_assumed = streq(taint, MARK_IN_LIST);
	listing->is_64bit |= digits == DIGITS_64BIT;
	row->may_be_cut = !*taint && digits == DIGITS_32BIT;
	return *taint || digits == DIGITS_32BIT || digits == DIGITS_64BIT ||
	       (line->ending[0] && is_unpadded(row->module.base, digits));
}

/* "NAME SIZE COUNT [USERS]". Its users are never "-", and do not end in a comma. */
static bool is_lsmod_row(char *text)
{
	const char *size = cut_word(&text) ? cut_word(&text) : NULL;
	const char *count = cut_word(&text);
	const char *users = cut_word(&text);
	uint64_t bytes;

	if (!size || !count || cut_word(&text) || !parse_decimal(size, &bytes))
		return false;
	return !users || !(streq(users, "-") || ends_with(users, ","));
}

static int add_row(struct listing *listing, struct row *row, const struct module_name *name,
		   struct error *error)
{
	if (listing->rows.count == LIMIT_MODULES)
		return fail(error, EFBIG, "%s: more than the limit of %zu modules", listing->name,
			    LIMIT_MODULES);
	row->module.name = arena_strdup(listing->arena, name->text);
	return row->module.name ? array_push(&listing->rows, *row) : -ENOMEM;
}

static int read_line(struct listing *listing, struct line *line, struct error *error)
{
	struct row row = { .line_number = line->number };
	struct module_name name;

	if (parse_row(listing, line, &name, &row))
		return add_row(listing, &row, &name, error);
	if (line_is_chatter(line->text))
		return 0;
	if (is_lsmod_heading(line->text)) {
		listing->has_lsmod_heading = true;
		return 0;
	}

	bool is_lsmods = is_lsmod_row(line->text);

	if (!is_lsmods || !listing->has_lsmod_heading)
		damage_note(&listing->damage, line->number);
	listing->has_lsmod_row |= is_lsmods;
	return 0;
}

/*
 * A lone row has no other to show how wide addresses are, so its value has to. The upper half of a
 * 64-bit module address begins with 0xff, or is one of two values on ppc64.
 */
static bool is_cut(const struct listing *listing, const struct row *row)
{
	uint64_t base = row->module.base;
	bool is_upper_half = base >= 0xff000000 || base == 0xc0080000 || base == 0xd0000000;

	if (!row->may_be_cut || listing->is_64bit)
		return row->may_be_cut;
	return listing->rows.count == 1 && (base % SMALLEST_PAGE || is_upper_half);
}

/* A list may be pasted twice, perhaps first with its addresses hidden. */
static int merge_row(struct listing *listing, const struct row *row, module_list *modules,
		     struct error *error)
{
	struct listed_module *known = table_get(&listing->by_name, row->module.name);

	if (!known) {
		known = &modules->items[modules->count++];
		*known = row->module;
		return table_put(&listing->by_name, known->name, known);
	}
	if (!known->base)
		*known = row->module;
	if (row->module.base && row->module.base != known->base)
		return fail(
			error, EINVAL,
			"%s:%zu: %s is listed twice, at different addresses; keep the list of one boot",
			listing->name, row->line_number, known->name);
	return 0;
}

static int keep_rows(struct listing *listing, module_list *modules, struct error *error)
{
	/* The table points into the array, which must not move. */
	int err = array_reserve(modules, modules->count + listing->rows.count) ? 0 : -ENOMEM;

	array_for_each(row, &listing->rows) {
		if (is_cut(listing, row))
			damage_note(&listing->damage, row->line_number);
		else
			err = err ?: merge_row(listing, row, modules, error);
	}
	return err;
}

static int refuse(const struct listing *listing, struct error *error)
{
	if (listing->has_lsmod_heading || listing->has_lsmod_row)
		return fail(error, EINVAL, "%s: " LSMOD_ADVICE, listing->name);
	return fail(error, EINVAL,
		    "%s: no whole line of the form " LINE_FORM
		    ", with 8 or 16 digits of address; give a copy of /proc/modules, or "
		    "name a copy of /proc/kallsyms with --kallsyms",
		    listing->name);
}

int module_list_read(int fd, const char *name, const struct log *log, struct arena *arena,
		     module_list *modules, struct error *error)
{
	SCOPED(listing_release) struct listing listing = { .name = name, .arena = arena };
	AUTO(line_reader_free) struct line_reader *reader = NULL;
	int err = line_reader_new(fd, name, &reader);
	bool has_text = false;
	struct line line;

	while (!err && (err = line_reader_next_entry(reader, &line, error)) > 0) {
		has_text = true;
		err = read_line(&listing, &line, error);
	}
	err = err ?: keep_rows(&listing, modules, error);
	if (err)
		return err;
	if (has_text && !listing.by_name.count)
		return refuse(&listing, error);

	damage_report(&listing.damage, name, LINE_FORM, log);
	return 0;
}
