// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/symbol-reach.h"

#include "boot/system.h"

/* Boot code and headers may come before _text. Below that lie per-CPU offsets. */
#define LONGEST_HEAD ((uint64_t)16 << 20)

/* No function or variable is this large, so a wider gap lies between two allocations. */
#define LARGEST_SYMBOL ((uint64_t)64 << 20)

/* A symbol of the linker's that says where something ends, and names nothing after it. */
static bool is_end_mark(const struct kallsym *symbol)
{
	const char *name = symbol->name;

	if (symbol->owner || name[0] != '_')
		return false;
	/* Tables end with __stop_NAME, but __stop_tty() is a function. */
	return streq(name, "_etext") || streq(name, "_einittext") || streq(name, "_edata") ||
	       streq(name, "_end") || (!kallsym_is_code(symbol) && starts_with(name, "__stop_"));
}

static const struct load *load_of(const struct boot *boot, const struct kallsym *symbol)
{
	return symbol->owner ? loads_in_kernel(&boot->loads, symbol->owner) : NULL;
}

static bool has_base(const struct load *load)
{
	return load && load_base(load);
}

/* A live module's code lies between its base and the next, so anything else was init code. */
static bool is_freed_code(const struct boot *boot, const struct kallsym *symbol)
{
	const struct load *load = load_of(boot, symbol);

	if (!has_base(load) || load->life == MODULE_LOADING || !kallsym_is_code(symbol))
		return false;
	return symbol->address < load->start ||
	       symbol->address >= loads_start_above(&boot->loads, load->start, ANY_TIME) ||
	       (load->size && symbol->address - load->start >= load->size);
}

bool symbol_is_live(const struct boot *boot, const struct symbol_list *list,
		    const struct kallsym *symbol)
{
	if (list->is_ignored)
		return false;
	if (is_end_mark(symbol))
		return symbol->address <= symbol_list_end(list);
	if (kallsym_is_absolute(symbol) && symbol->address != symbol_list_start(list))
		return false;
	if (!symbol->owner)
		return add_saturating(symbol->address, LONGEST_HEAD) >= symbol_list_start(list) &&
		       symbol->address < symbol_list_end(list);

	const struct symbol_owner *owner = table_get(&list->owners_by_name, symbol->owner);

	return !owner->has_moved && symbol->order < owner->freed_from &&
	       !is_freed_code(boot, symbol);
}

static char region_letter(const struct kallsym *symbol)
{
	if (kallsym_is_code(symbol))
		return 't';
	return (symbol->type | 0x20) == 'r' ? 'r' : 'd';
}

/* Whether @next, the symbol after @symbol, certainly lies in the same allocation. */
static bool continues(const struct boot *boot, const struct kallsym *symbol,
		      const struct kallsym *next)
{
	const struct load *load = load_of(boot, symbol);
	uint64_t gap = next->address - symbol->address;

	if (next->owner != symbol->owner)
		return false;
	if (!symbol->owner)
		return gap <= LARGEST_SYMBOL || is_end_mark(next);
	if (is_generated_owner(symbol->owner) ||
	    gap > (load && load->size ? load->size : UINT64_MAX) || gap > LARGEST_SYMBOL)
		return false;
	if (!boot_splits_modules(boot))
		return true;
	/* Two regions hold writable data, and all that shows it is the page that one begins on. */
	if (region_letter(next) == 'd' && next->address % SMALLEST_PAGE == 0)
		return false;
	return region_letter(next) == region_letter(symbol);
}

static bool is_better_name(const struct kallsym *symbol, const struct kallsym *later)
{
	return is_end_mark(later) || (!is_end_mark(symbol) && !is_entry_alias(symbol->name));
}

/* Two modules never share a page, so one of the two symbols is left over from freed code. */
static bool share_a_page(const struct kallsym *a, const struct kallsym *b)
{
	return a && b && a->owner && b->owner && a->owner != b->owner &&
	       a->address / SMALLEST_PAGE == b->address / SMALLEST_PAGE &&
	       !is_generated_owner(a->owner) && !is_generated_owner(b->owner);
}

/* The live lines around an address. */
struct neighbourhood {
	const struct kallsym
		*before; /* the one before @best, which may be an alias of another owner */
	const struct kallsym *best;
	const struct kallsym *next;
};

static struct neighbourhood look_around(const struct boot *boot, const struct symbol_list *list,
					uint64_t address)
{
	const struct kallsym *symbols = list->table->symbols.items;
	size_t after = array_upper_bound(&list->table->symbols, address, address);
	struct neighbourhood near = {};

	for (size_t i = after; !near.before && i--;) {
		const struct kallsym *symbol = &symbols[i];

		if (!symbol_is_live(boot, list, symbol))
			continue;
		if (near.best &&
		    (symbol->address != near.best->address || symbol->owner != near.best->owner))
			near.before = symbol;
		else if (!near.best || is_better_name(symbol, near.best))
			near.best = symbol;
	}
	for (size_t i = after; near.best && !near.next && i < list->table->symbols.count; i++)
		if (symbol_is_live(boot, list, &symbols[i]))
			near.next = &symbols[i];
	return near;
}

struct listed_place symbol_list_find(const struct boot *boot, const struct symbol_list *list,
				     uint64_t address)
{
	struct listed_place place = { .size = KMODMAP_UNKNOWN };

	if (list->is_ignored)
		return place;

	struct neighbourhood near = look_around(boot, list, address);

	if (!near.best || is_end_mark(near.best))
		return place;

	uint64_t start = near.best->address;
	uint64_t next_base = loads_start_above(&boot->loads, start, ANY_TIME);

	place.symbol = near.best;
	place.end = MIN(near.next ? near.next->address : UINT64_MAX, next_base);
	if (near.next && near.next->address < next_base && continues(boot, near.best, near.next))
		place.size = place.end - start;
	else
		place.end = MIN(place.end,
				round_up(add_saturating(start, SMALLEST_PAGE), SMALLEST_PAGE));
	place.covers = address < place.end;
	place.shares_page = share_a_page(near.before, near.best) ||
			    share_a_page(near.best, near.next);
	return place;
}

static void add_owner_facts(const struct boot *boot, const struct symbol_list *list,
			    const struct listed_place *place, struct facts *facts)
{
	const struct symbol_owner *owner = table_get(&list->owners_by_name, place->symbol->owner);

	facts_add(facts, FACT_SYMBOLS_MISSING, owner->why_partial);
	facts_add(facts, FACT_SAVED_DOUBT, owner->why_assumed);
	if (is_generated_owner(owner->name) && boot->recording)
		facts_add(facts, FACT_MAY_BE_GONE,
			  "BPF programs and trampolines come and go, and kallsyms is not of the "
			  "recording's time");
	if (is_generated_owner(owner->name) && list->is_old)
		facts_add(facts, FACT_MAY_BE_GONE,
			  "BPF programs come and go, and kallsyms was read a while ago; a new run "
			  "reads it again");
	if ((owner->is_scattered || place->shares_page) && !has_base(load_of(boot, place->symbol)))
		facts_add(facts, FACT_MAY_BE_GONE,
			  "kallsyms may list init code that was freed; add the module list with "
			  "--proc-modules");
}

void symbol_list_add_facts(const struct boot *boot, const struct symbol_list *list,
			   const struct listed_place *place, uint64_t address, struct facts *facts)
{
	uint64_t start = place->symbol->address;

	if (place->symbol->owner) {
		add_owner_facts(boot, list, place, facts);
	} else {
		facts_add(facts, FACT_SYMBOLS_MISSING, list->why_partial);
		facts_add(facts, FACT_SAVED_DOUBT, list->why_assumed);
	}
	facts_add(facts, FACT_LENGTH_DIFFERS, list->why_other_build);
	if (address == start)
		facts->set |= FACT(AT_SYMBOL_START);
	if (place->size == KMODMAP_UNKNOWN && address / SMALLEST_PAGE != start / SMALLEST_PAGE)
		facts_add(
			facts, FACT_SYMBOLS_MISSING,
			"kallsyms does not show where the last symbol of a module or program ends");
}
