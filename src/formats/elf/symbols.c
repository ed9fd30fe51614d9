// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/elf/symbols.h"

#include "base/large.h"
#include "base/limits.h"
#include "base/radix-sort.h"
#include "base/text.h"
#include "formats/text/kallsyms.h"

#define DESCRIPTOR_SIZE 24

/* To place a kernel image takes a few names, and an index of all costs as much as many scans. */
#define SCANS_BEFORE_INDEX 8

bool is_entry_alias(const char *name)
{
	return streq(name, "init_module") || streq(name, "cleanup_module");
}

uint64_t symbol_offset(const struct object *object, const struct object_symbol *symbol)
{
	bool thumb = object->machine == EM_ARM && symbol->type == STT_FUNC;
	uint64_t value = thumb ? symbol->value & ~(uint64_t)1 : symbol->value;

	return object->type == ET_REL ? value : value - object->sections[symbol->section].address;
}

static bool is_in_memory(const struct object *object, const struct object_symbol *symbol)
{
	return symbol->section != OBJECT_NO_SECTION &&
	       (object->sections[symbol->section].flags & SHF_ALLOC);
}

static int collect(const struct object *object, struct symbol_table *table)
{
	for (uint32_t i = 1; i < object->symbol_count; i++) {
		struct object_symbol raw = object_symbol(object, i);

		if (!is_in_memory(object, &raw) || raw.type == STT_SECTION ||
		    raw.type == STT_FILE || !raw.name[0] || is_mapping_symbol(raw.name))
			continue;

		struct symbol symbol = { .name = raw.name, .size = raw.size, .index = i };

		symbol.section = raw.section;
		symbol.offset = symbol_offset(object, &raw);
		if (symbol.offset <= object->sections[raw.section].size &&
		    array_push(&table->symbols, symbol))
			return -ENOMEM;
	}
	return 0;
}

static int compare_relocations(const void *a, const void *b)
{
	return COMPARE(((const struct object_relocation *)a)->offset,
		       ((const struct object_relocation *)b)->offset);
}

/* Names the code that @relocations, sorted by offset, make a descriptor point at. */
static int add_entry_point(const struct object *object, const relocation_array *relocations,
			   struct symbol_table *table, size_t descriptor)
{
	struct symbol code = table->symbols.items[descriptor];
	size_t after = array_upper_bound(relocations, offset, code.offset);
	const struct object_relocation *entry = after ? &relocations->items[after - 1] : NULL;

	if (!entry || entry->offset != code.offset || entry->type != R_PPC64_ADDR64)
		return 0;

	struct object_symbol target = object_symbol(object, entry->symbol);

	code.section = target.section;
	code.offset = target.value + (uint64_t)entry->addend;
	if (!is_in_memory(object, &target) || code.offset > object->sections[code.section].size)
		return 0;

	table->symbols.items[descriptor].descriptor = true;
	table->symbols.items[descriptor].size = DESCRIPTOR_SIZE;
	/* Compilers give a descriptor either its own size or that of the code. */
	code.size = code.size == DESCRIPTOR_SIZE ? 0 : code.size;
	code.from_descriptor = true;
	return array_push(&table->symbols, code);
}

/* On ppc64 ELFv1 a function's symbol is a descriptor in .opd, and its code may have none. */
static int follow_descriptors(const struct object *object, struct symbol_table *table,
			      struct error *error)
{
	SCOPED(array_release) relocation_array relocations = {};
	uint32_t opd = object_find_section(object, ".opd");
	uint32_t rela = object_find_section(object, ".rela.opd");

	if (object->machine != EM_PPC64 || object->type != ET_REL || !opd || !rela)
		return 0;

	int err = object_relocations(object, rela, &relocations, error);

	array_sort(&relocations, compare_relocations);
	for (size_t i = 0, count = table->symbols.count; !err && i < count; i++)
		if (table->symbols.items[i].section == opd)
			err = add_entry_point(object, &relocations, table, i);
	return err;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left;
	const struct symbol *b = right;

	if (a->section != b->section)
		return COMPARE(a->section, b->section);
	if (a->offset != b->offset)
		return COMPARE(a->offset, b->offset);
	if (is_entry_alias(a->name) != is_entry_alias(b->name))
		return is_entry_alias(a->name) ? 1 : -1;
	/* The kernel knows only ".foo" at the code of "foo", so that goes first. */
	return COMPARE(a->from_descriptor, b->from_descriptor) ?: COMPARE(a->index, b->index);
}

/* Offsets that do not fit are left to compare_symbols(), as are aliases. */
static uint32_t offset_key(const struct symbol *symbol)
{
	return (uint32_t)MIN(symbol->offset, UINT32_MAX);
}

static int sort_symbols(struct symbol_table *table)
{
	const struct symbol *symbols = table->symbols.items;
	size_t count = table->symbols.count;
	AUTO(free) struct sort_key *keys = calloc(count + 1, sizeof(*keys));
	AUTO(free) struct symbol *sorted = malloc_large((count + 1) * sizeof(*sorted));

	if (!keys || !sorted)
		return -ENOMEM;

	for (uint32_t i = 0; i < count; i++)
		keys[i] = (struct sort_key){ offset_key(&symbols[i]), i };
	radix_sort(keys, (struct sort_key *)sorted, count);
	for (size_t i = 0; i < count; i++)
		keys[i].value = symbols[keys[i].index].section;
	radix_sort(keys, (struct sort_key *)sorted, count);
	for (size_t i = 0; i < count; i++)
		memcpy(&sorted[i], &symbols[keys[i].index], sizeof(*sorted));

	for (size_t first = 0, end = 1; first < count; first = end++) {
		while (end < count && sorted[end].section == sorted[first].section &&
		       offset_key(&sorted[end]) == offset_key(&sorted[first]))
			end++;
		if (end - first > 1)
			qsort(&sorted[first], end - first, sizeof(*sorted), compare_symbols);
	}
	free(table->symbols.items);
	table->symbols.items = TAKE(sorted);
	table->symbols.capacity = count;
	return 0;
}

/* The innermost of @symbol and those around it that reaches past @offset. */
static const struct symbol *still_open(const struct symbol *symbol, uint64_t offset)
{
	while (symbol && symbol->end <= offset)
		symbol = symbol->outer;
	return symbol;
}

/*
 * Works out how far each symbol of one section reaches, a group of aliases at a time. A group with
 * no size is a label: it ends with the symbol around it, or else at the next one.
 */
static void measure(struct symbol *first, const struct symbol *stop, uint64_t section_size)
{
	const struct symbol *previous = NULL;

	while (first < stop) {
		const struct symbol *outer = still_open(previous, first->offset);
		struct symbol *next = first;
		uint64_t size = 0;

		for (; next < stop && next->offset == first->offset; next++)
			size = MAX(size, next->size);

		uint64_t next_start = next < stop ? next->offset : section_size;
		uint64_t end = outer ? outer->end : next_start;

		if (size)
			end = MIN(add_saturating(first->offset, size), section_size);
		for (previous = first; first < next; first++) {
			first->size = size ?: MIN(end, next_start) - first->offset;
			first->end = end;
			first->outer = size || !outer ? outer : outer->outer;
		}
	}
}

static int arrange(const struct object *object, struct symbol_table *table)
{
	table->section_starts = calloc((size_t)object->section_count + 1, sizeof(uint32_t));
	if (!table->section_starts || sort_symbols(table))
		return -ENOMEM;

	struct symbol *symbols = table->symbols.items;

	for (uint32_t section = 0, at = 0; section < object->section_count; section++) {
		uint32_t first = at;

		while (at < table->symbols.count && symbols[at].section == section)
			at++;
		table->section_starts[section + 1] = at;
		if (at > first)
			measure(&symbols[first], &symbols[at], object->sections[section].size);
	}
	return 0;
}

int symbols_read(const struct object *object, struct symbol_table *table, struct error *error)
{
	return collect(object, table)				?:
		       follow_descriptors(object, table, error) ?:
								  arrange(object, table);
}

int symbols_read_from_debug(const struct object *object, const struct object *debug,
			    const uint32_t *sections, struct symbol_table *table)
{
	size_t kept = 0;

	if (collect(debug, table))
		return -ENOMEM;
	array_for_each(symbol, &table->symbols) {
		symbol->section = sections[symbol->section];
		symbol->from_debug = true;
		if (symbol->section)
			table->symbols.items[kept++] = *symbol;
	}
	table->symbols.count = kept;
	return arrange(object, table);
}

const char *clone_suffix(const char *name)
{
	static const char *const suffixes[] = { ".constprop.", ".isra.", ".llvm.", ".lto_priv." };
	const char *end = name + strnlen(name, SYMBOL_NAME_SIZE);

	for (; (name = memchr(name, '.', (size_t)(end - name))); name++)
		for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
			if (starts_with(name, suffixes[i]))
				return name;
	return NULL;
}

void symbols_release(struct symbol_table *table)
{
	free(table->symbols.items);
	free(table->section_starts);
	table_release(&table->by_name);
	*table = (struct symbol_table){};
}

/* The index after the last symbol of @section that starts at @offset or before. */
static size_t index_after(const struct symbol_table *table, uint32_t section, uint64_t offset)
{
	size_t first = table->section_starts[section];
	size_t count = table->section_starts[section + 1] - first;
	ARRAY(struct symbol) part = { count ? &table->symbols.items[first] : NULL, count, 0 };

	return first + array_upper_bound(&part, offset, offset);
}

const struct symbol *symbol_at(const struct symbol_table *table, uint32_t section, uint64_t offset)
{
	size_t after = index_after(table, section, offset);

	if (after == table->section_starts[section])
		return NULL;
	return still_open(symbol_from(table, section, table->symbols.items[after - 1].offset),
			  offset);
}

const struct symbol *symbol_from(const struct symbol_table *table, uint32_t section,
				 uint64_t offset)
{
	size_t index = offset ? index_after(table, section, offset - 1) :
				table->section_starts[section];

	return index < table->section_starts[section + 1] ? &table->symbols.items[index] : NULL;
}

static int index_names(struct symbol_table *table)
{
	if (table_reserve(&table->by_name, table->symbols.count))
		return -ENOMEM;

	array_for_each(symbol, &table->symbols) {
		/* Many symbols can share one huge name, and hashing it for each would take hours.
		 */
		if (symbol->descriptor ||
		    strnlen(symbol->name, SYMBOL_NAME_SIZE) == SYMBOL_NAME_SIZE)
			continue;
		symbol->namesake = table_get(&table->by_name, symbol->name);
		table_put(&table->by_name, symbol->name, symbol); /* it has room */
	}
	return 0;
}

static const struct symbol *scan_for_name(struct symbol_table *table, const char *name)
{
	const struct symbol *last = NULL;

	array_for_each(symbol, &table->symbols) {
		if (symbol->name[0] != name[0] || symbol->descriptor || !streq(symbol->name, name))
			continue;
		symbol->namesake = last;
		last = symbol;
	}
	return last;
}

int symbols_named(struct symbol_table *table, const char *name, const struct symbol **ret)
{
	if (table->scans < SCANS_BEFORE_INDEX && strlen(name) < SYMBOL_NAME_SIZE) {
		table->scans++;
		*ret = scan_for_name(table, name);
		return 0;
	}

	int err = table->by_name.count ? 0 : index_names(table);

	*ret = table_get(&table->by_name, name);
	return err;
}
