// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/module-walk.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/limits.h"
#include "formats/memory/module-reader.h"

typedef ARRAY(uint64_t) address_array;

/* Turns damage into a note. Any other result is passed on. */
static int note_damage(struct module_reader *reader, int result, const char *what, const char *name)
{
	if (result != -EFAULT)
		return result;

	const char *note = arena_printf(&reader->modules->strings, "ignoring %s %s: %s", what, name,
					reader->error->message);

	return note ? array_push(&reader->modules->damage, note) : -ENOMEM;
}

/* Appends each list_head that can be read. Returns -EFAULT if the list does not lead back. */
static int follow(struct module_reader *reader, uint64_t head, struct field link,
		  address_array *nodes)
{
	uint64_t mark = head;
	uint64_t node;
	int err = module_read_field(reader, head, link, &node);

	while (!err && node != head) {
		uint64_t next;

		/* Brent's method: the mark moves on after 1, 2, 4, ... steps. */
		if (node == mark)
			return fail(reader->error, ELOOP, "the list of modules loops at %#" PRIx64,
				    node);
		if (powerof2(nodes->count))
			mark = node;
		if (nodes->count == LIMIT_MODULES)
			return fail(reader->error, EFBIG, "more than the limit of %zu modules",
				    LIMIT_MODULES);
		err = module_read_field(reader, node, link, &next);
		err = err ?: array_push(nodes, node);
		node = next;
	}
	return err;
}

/* What lies beyond a break in the list can still be reached from its other end. */
static int find_nodes(struct module_reader *reader, uint64_t head, address_array *nodes)
{
	SCOPED(array_release) address_array backwards = {};
	int err = follow(reader, head, reader->fields->next, nodes);

	if (err != -EFAULT)
		return err;
	err = note_damage(reader, err, "a break in", "the list of modules, which may hide some");
	err = err ?: follow(reader, head, reader->fields->previous, &backwards);
	if (err && err != -EFAULT)
		return err;
	if (!nodes->count && !backwards.count)
		return fail(reader->error, EBADMSG, "cannot read the list of modules: %s",
			    reader->error->message);

	size_t unseen = 0;

	while (unseen < backwards.count &&
	       !(nodes->count && backwards.items[unseen] == nodes->items[nodes->count - 1]))
		unseen++;
	while (unseen--)
		if (array_push(nodes, backwards.items[unseen]))
			return -ENOMEM;
	return 0;
}

static int compare_sections(const void *a, const void *b)
{
	const struct memory_section *left = a;
	const struct memory_section *right = b;

	return strcmp(left->name, right->name) ?: COMPARE(left->address, right->address);
}

static int read_details(struct module_reader *reader, struct memory_module *module,
			bool with_symbols)
{
	size_t symbol_count = reader->modules->symbols.count;
	int err = module_read_section_list(reader, module);

	if (err)
		module->sections.count = 0;
	array_sort(&module->sections, compare_sections);
	err = note_damage(reader, err, "the sections of", module->listed.name);
	if (err || !with_symbols)
		return err;

	/* With some of them missing, an address would get the name of the one before. */
	err = module_read_kallsyms(reader, module);
	if (err)
		reader->modules->symbols.count = symbol_count;
	return note_damage(reader, err, "the symbols of", module->listed.name);
}

/* The list has room for it, so that the others stay where by_name has them. */
static int add_module(struct module_reader *reader, uint64_t address, bool with_symbols)
{
	struct memory_modules *modules = reader->modules;
	struct memory_module module = { .address = address };
	char place[32];
	int err = module_read_listing(reader, &module);
	const char *name = module.listed.name;

	if (!err && name && table_get(&modules->by_name, name))
		err = fail(reader->error, EFAULT, "it is listed twice");
	if (!err && name) {
		struct memory_module *added = &modules->list.items[modules->list.count++];

		*added = module;
		err = table_put(&modules->by_name, name, added);
		return err ?: read_details(reader, added, with_symbols);
	}

	free(module.regions.items);
	snprintf(place, sizeof(place), "at %#" PRIx64, address);
	return note_damage(reader, err, "the module", name ?: place);
}

int module_walk(struct ram *ram, const struct module_list_place *place, bool with_symbols,
		struct memory_modules *modules, struct error *error)
{
	AUTO(paging_free) struct paging *paging = NULL;
	SCOPED(array_release) address_array nodes = {};
	int err = paging_new(ram, &place->form, &paging);
	struct module_reader reader = {
		.paging = paging,
		.fields = &place->fields,
		.modules = modules,
		.error = error,
	};

	err = err ?: find_nodes(&reader, place->head, &nodes);
	if (!err && !array_reserve(&modules->list, nodes.count))
		err = -ENOMEM;
	for (size_t i = 0; !err && i < nodes.count; i++)
		err = add_module(&reader, nodes.items[i] - place->fields.list.offset, with_symbols);
	if (err)
		memory_modules_release(modules);
	return err;
}

static bool is_same_load(const struct memory_module *a, const struct memory_module *b)
{
	if (a->address != b->address || !streq(a->listed.name, b->listed.name) ||
	    a->listed.base != b->listed.base || a->listed.size != b->listed.size ||
	    a->listed.life != b->listed.life || a->sections.count != b->sections.count ||
	    memcmp(&a->build_id, &b->build_id, sizeof(a->build_id)) != 0)
		return false;
	for (size_t i = 0; i < a->sections.count; i++)
		if (a->sections.items[i].address != b->sections.items[i].address)
			return false;
	return true;
}

bool module_walks_agree(const struct memory_modules *a, const struct memory_modules *b)
{
	if (a->list.count != b->list.count)
		return false;
	for (size_t i = 0; i < a->list.count; i++)
		if (!is_same_load(&a->list.items[i], &b->list.items[i]))
			return false;
	return true;
}
