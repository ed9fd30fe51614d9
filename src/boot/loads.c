// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/loads.h"

#include "base/limits.h"

struct timed_load {
	uint64_t from;
	struct load *load;
};

/* All loads of one kind and start. */
struct load_site {
	uint64_t start;
	ARRAY(struct timed_load) loads; /* by time, and then from the least trusted to the most */
};

static void site_release(void *site)
{
	free(((struct load_site *)site)->loads.items);
}

void loads_release(struct loads *loads)
{
	free(loads->modules.items);
	free(loads->generated.items);
	free(loads->inferred.items);
	table_release(&loads->by_name);
	for (size_t kind = 0; kind < LOAD_KINDS; kind++)
		sorted_release(&loads->by_start[kind], site_release);
	sorted_release(&loads->changes, NULL);
	arena_release(&loads->arena);
}

uint64_t load_reach(const struct load *load)
{
	return MIN(load->size ?: LARGEST_MODULE, LARGEST_MODULE);
}

/* The item of a key, which is made and zeroed if need be. NULL if memory ran out. */
static void *get_item(struct loads *loads, struct sorted_set *set, uint64_t key, size_t size)
{
	uint64_t *item = sorted_get(set, key);

	if (item)
		return item;
	item = arena_alloc(&loads->arena, size);
	if (!item)
		return NULL;
	*item = key;
	return sorted_add(set, item) ? NULL : item;
}

static int note_change(struct loads *loads, uint64_t when)
{
	return get_item(loads, &loads->changes, when, sizeof(when)) ? 0 : -ENOMEM;
}

static int enter_site(struct loads *loads, struct load *load)
{
	if (!load->start)
		return 0;

	struct load_site *site = get_item(loads, &loads->by_start[load->kind], load->start,
					  sizeof(*site));
	const struct timed_load entry = { load->when.from, load };

	if (!site || array_push(&site->loads, entry))
		return -ENOMEM;

	struct timed_load *at = &site->loads.items[site->loads.count - 1];

	for (; at > site->loads.items; at--) {
		if ((COMPARE(at[-1].from, entry.from) ?:
			     COMPARE(at[-1].load->origin, load->origin)) <= 0)
			break;
		at[0] = at[-1];
	}
	*at = entry;
	loads->longest[load->kind] = MAX(loads->longest[load->kind], load_reach(load));
	return 0;
}

static void leave_site(struct loads *loads, const struct load *load)
{
	struct load_site *site = sorted_get(&loads->by_start[load->kind], load->start);
	size_t kept = 0;

	if (!site)
		return;
	array_for_each(entry, &site->loads)
		if (entry->load != load)
			site->loads.items[kept++] = *entry;
	site->loads.count = kept;
}

int loads_end(struct loads *loads, enum load_kind kind, uint64_t start, uint64_t when)
{
	struct load_site *site = sorted_get(&loads->by_start[kind], start);
	struct load *last = site && site->loads.count ?
				    site->loads.items[site->loads.count - 1].load :
				    NULL;

	if (!last || last->when.until != FOREVER)
		return 0;
	last->when.until = when;
	return note_change(loads, when);
}

static int enter_module(struct loads *loads, struct load *load)
{
	struct load *earlier = table_get(&loads->by_name, load->name);

	if (earlier)
		earlier->when.until = MIN(earlier->when.until, load->when.from);
	load->earlier = earlier;
	loads->has_later_modules |= load->when.from != 0;
	if (load_is_in_kernel(load) && array_push(&loads->modules, load))
		return -ENOMEM;
	return table_put(&loads->by_name, load->name, load);
}

int loads_insert(struct loads *loads, const struct load *load)
{
	struct load *copy = arena_alloc(&loads->arena, sizeof(*copy));
	int err;

	if (!copy)
		return -ENOMEM;
	*copy = *load;
	copy->when.until = load->when.until ?: FOREVER;
	if (load->kind == LOAD_MODULE)
		err = enter_module(loads, copy);
	else if (load->kind == LOAD_GENERATED)
		err = array_push(&loads->generated, copy);
	else
		err = array_push(&loads->inferred, copy);
	err = err ?: note_change(loads, copy->when.from) ?: note_change(loads, copy->when.until);
	return err ?: enter_site(loads, copy);
}

int loads_update(struct loads *loads, const struct load *load)
{
	struct load *known = table_get(&loads->by_name, load->name);

	if (load_is_in_kernel(load) && !load_is_in_kernel(known) &&
	    array_push(&loads->modules, known))
		return -ENOMEM;
	leave_site(loads, known);
	*known = *load;
	return note_change(loads, load->proven.from)	      ?:
		       note_change(loads, load->proven.until) ?:
								enter_site(loads, known);
}

const struct load *loads_named(const struct loads *loads, const char *name, uint64_t at)
{
	const struct load *load = table_get(&loads->by_name, name);

	while (load && load->earlier && load->when.from > at)
		load = load->earlier;
	return load;
}

const struct load *loads_in_kernel(const struct loads *loads, const char *name)
{
	const struct load *load = table_get(&loads->by_name, name);

	return load && load_is_in_kernel(load) ? load : NULL;
}

/* Without a time, that is the last one that was ever there. */
static const struct load *site_load(const struct load_site *site, uint64_t at)
{
	size_t begun = array_upper_bound(&site->loads, from, at);
	const struct load *load = begun ? site->loads.items[begun - 1].load : NULL;

	return load && (at == ANY_TIME || span_has(load->when, at)) ? load : NULL;
}

const struct load *loads_below(const struct loads *loads, uint64_t address, uint64_t at)
{
	const struct load_site *site;

	for (; (site = sorted_at_or_below(&loads->by_start[LOAD_MODULE], address));
	     address = site->start - 1)
		if (site_load(site, at))
			return site_load(site, at);
	return NULL;
}

const struct load *loads_above(const struct loads *loads, uint64_t address, uint64_t at)
{
	const struct load_site *site;

	for (; (site = sorted_above(&loads->by_start[LOAD_MODULE], address)); address = site->start)
		if (site_load(site, at))
			return site_load(site, at);
	return NULL;
}

uint64_t loads_start_above(const struct loads *loads, uint64_t address, uint64_t at)
{
	const struct load *above = loads_above(loads, address, at);

	return above ? above->start : UINT64_MAX;
}

const struct load *loads_neighbour(const struct loads *loads, const struct load *load)
{
	const struct load *above = loads_above(loads, load->start, load->when.from);

	return above && above->when.from == load->when.from ? above : NULL;
}

const struct load *loads_at_same_start(const struct loads *loads, const struct load *load)
{
	const struct load_site *site = sorted_get(&loads->by_start[LOAD_MODULE], load->start);

	for (size_t i = 0; site && i < site->loads.count; i++) {
		const struct load *other = site->loads.items[i].load;

		if (other->name != load->name && other->when.from < load->when.until &&
		    load->when.from < other->when.until)
			return other;
	}
	return NULL;
}

const struct load *loads_next(struct load_search *search)
{
	const struct loads *loads = search->loads;

	for (;;) {
		const struct load_site *site = search->site;
		const struct load *load;

		if (!search->left) {
			site = sorted_at_or_below(&loads->by_start[search->kind],
						  site ? site->start - 1 : search->address);
			if (!site || search->address - site->start >= loads->longest[search->kind])
				return NULL;
			search->site = site;
			search->left = search->at == ANY_TIME ? site->loads.count : 1;
			continue;
		}
		search->left--;
		load = search->at == ANY_TIME ? site->loads.items[search->left].load :
						site_load(site, search->at);
		if (load && search->address - load->start < load_reach(load))
			return load;
	}
}

const struct load *loads_rival(struct load_search *search, const struct load *code)
{
	const struct load *other;

	while ((other = loads_next(search)))
		if ((other->when.until <= code->when.from ||
		     code->when.until <= other->when.from) &&
		    (other->name != code->name || other->start != code->start))
			break;
	return other;
}

struct span loads_steady_around(const struct loads *loads, uint64_t at)
{
	const uint64_t *last = sorted_at_or_below(&loads->changes, at);
	const uint64_t *next = sorted_above(&loads->changes, at);

	return (struct span){ last ? *last : 0, next ? *next : FOREVER };
}
