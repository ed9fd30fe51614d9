// SPDX-License-Identifier: LGPL-2.1-or-later
/* The machine's modules, by name and by address. */
#include "base/limits.h"
#include "machine/machine.h"

struct module *machine_find_module(const struct machine *machine, const char *name)
{
	return table_get(&machine->by_name, name);
}

/* Answers already given may point into the module, so it is kept until the end. */
static int retire(struct machine *machine, struct module *module)
{
	module_array *loaded = &machine->modules;
	size_t kept = 0;

	if (module->origin == ORIGIN_UNLOADED)
		return 0;
	if (array_push(&machine->others, module))
		return -ENOMEM;

	for (size_t i = 0; i < loaded->count; i++)
		if (loaded->items[i] != module)
			loaded->items[kept++] = loaded->items[i];
	loaded->count = kept;
	machine->sysfs_addresses_read = false;
	return module_leave(machine, module);
}

int machine_add_module(struct machine *machine, const struct listed_module *listed,
		       enum module_origin origin, struct module **ret)
{
	struct module *old = machine_find_module(machine, listed->name);
	struct module *module = arena_alloc(&machine->arena, sizeof(*module));
	const char *name = arena_strdup(&machine->arena, listed->name);
	module_array *home = origin == ORIGIN_UNLOADED ? &machine->others : &machine->modules;

	if (!module || !name || (old && retire(machine, old)))
		return -ENOMEM;

	module->name = name;
	module->origin = origin;
	module->life = listed->life;
	module->base = listed->base;
	module->size = listed->size;
	if (array_push(home, module) || table_put(&machine->by_name, name, module))
		return -ENOMEM;

	machine->bases_sorted = false;
	machine->epoch++;
	*ret = module;
	return 0;
}

int machine_get_module(struct machine *machine, const char *name, struct module **ret)
{
	int err = machine_find_all_modules(machine);

	*ret = machine_find_module(machine, name);
	if (err || *ret)
		return err;
	return machine_add_module(machine, &(struct listed_module){ .name = name }, ORIGIN_UNLOADED,
				  ret);
}

int machine_find_all_modules(struct machine *machine)
{
	SCOPED(array_release) string_array names = {};
	struct module *module;

	if (machine->has_list)
		return 0;

	int err = machine_read_symbols(machine);

	if (!err && machine->root_is_this_boot)
		err = sysfs_list_modules(machine->settings->root, &machine->arena, &names);
	for (size_t i = 0; !err && i < MIN(names.count, LIMIT_MODULES); i++) {
		struct listed_module listed = { .name = names.items[i] };

		if (!machine_find_module(machine, listed.name))
			err = machine_add_module(machine, &listed, ORIGIN_SIGHTING, &module);
	}
	machine->has_list = !err && machine->modules.count;
	return err;
}

static int compare_footholds(const void *left, const void *right)
{
	const struct foothold *a = left;
	const struct foothold *b = right;

	return COMPARE(a->address, b->address) ?: strcmp(a->module->name, b->module->name);
}

static struct foothold foothold_below(const foothold_array *footholds, uint64_t address)
{
	size_t after = array_upper_bound(footholds, address, address);

	return after ? footholds->items[after - 1] : (struct foothold){};
}

static int sort_bases(struct machine *machine)
{
	if (machine->bases_sorted)
		return 0;

	machine->bases.count = 0;
	array_for_each(module, &machine->modules)
		if ((*module)->base &&
		    array_push(&machine->bases, (struct foothold){ (*module)->base, *module }))
			return -ENOMEM;
	array_sort(&machine->bases, compare_footholds);
	machine->bases_sorted = true;
	return 0;
}

int machine_module_below(struct machine *machine, uint64_t address, struct module **ret)
{
	int err = sort_bases(machine);

	*ret = foothold_below(&machine->bases, address).module;
	return err;
}

int machine_base_rival(struct machine *machine, const struct module *module, struct module **ret)
{
	int err = sort_bases(machine);
	size_t after = array_upper_bound(&machine->bases, address, module->base);

	*ret = NULL;
	while (!*ret && after && machine->bases.items[--after].address == module->base)
		if (!streq(machine->bases.items[after].module->name, module->name))
			*ret = machine->bases.items[after].module;
	return err;
}

int machine_base_above(struct machine *machine, uint64_t address, uint64_t *ret)
{
	int err = sort_bases(machine);
	size_t after = array_upper_bound(&machine->bases, address, address);

	*ret = after < machine->bases.count ? machine->bases.items[after].address : UINT64_MAX;
	return err;
}

/* sysfs goes on listing these after their memory was freed, and perhaps given to another module. */
static bool may_be_stale(const struct module *module, const char *section)
{
	return module->life != MODULE_LOADING &&
	       (strstr(section, ".init") || streq(section, ".symtab") || streq(section, ".strtab"));
}

static int add_sysfs_addresses(struct machine *machine, struct module *module)
{
	if (module_read_sysfs(machine, module))
		return -ENOMEM;

	array_for_each(section, &module->sysfs)
		if (!may_be_stale(module, section->name) &&
		    array_push(&machine->sysfs_addresses,
			       (struct foothold){ section->address, module }))
			return -ENOMEM;
	return 0;
}

int machine_sysfs_below(struct machine *machine, uint64_t address, struct foothold *ret)
{
	if (!machine->sysfs_addresses_read) {
		machine->sysfs_addresses.count = 0;
		array_for_each(module, &machine->modules)
			if (add_sysfs_addresses(machine, *module))
				return -ENOMEM;
		array_sort(&machine->sysfs_addresses, compare_footholds);
		machine->sysfs_addresses_read = true;
	}
	*ret = foothold_below(&machine->sysfs_addresses, address);
	return 0;
}
