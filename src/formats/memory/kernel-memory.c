// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/kernel-memory.h"

#include "formats/memory/kernel-tables.h"
#include "formats/memory/vmcoreinfo.h"

#define WARNING_LIMIT 20

static int open_ram(const struct memory_input *input, struct ram **ret, struct error *error)
{
	return (input->is_live ? ram_open_qemu : ram_open_dump)(input->path, ret, error);
}

/*
 * Modules seldom change, so two walks that agree serve as well as a pause. Damage that a walk finds
 * in a running guest may be a module that was freed meanwhile.
 */
static int try_walk(struct ram *ram, void *data, bool is_still, struct error *error)
{
	SCOPED(memory_modules_release) struct memory_modules again = {};
	struct kernel_memory *kernel = data;
	struct memory_modules *modules = &kernel->modules;
	int err = module_walk(ram, &kernel->tables->list, true, modules, error);

	if (is_still)
		return err;
	err = err ?: module_walk(ram, &kernel->tables->list, false, &again, error);
	if (!err && !modules->damage.count && module_walks_agree(modules, &again))
		return 0;
	memory_modules_release(modules);
	return !err || err == -ELOOP || err == -EBADMSG ? -EAGAIN : err;
}

static void describe(struct kernel_memory *kernel)
{
	const struct running_kernel *running = &kernel->tables->running;

	vmcoreinfo_release(running->vmcoreinfo, kernel->release);
	vmcoreinfo_build_id(running->vmcoreinfo, &kernel->build_id);
	kernel->stext = vmcoreinfo_symbol(running->vmcoreinfo, "_stext");
	kernel->machine = running->form.machine;
}

static void tell_damage(const struct memory_input *input, const string_array *damage,
			const struct log *log)
{
	for (size_t i = 0; i < MIN(damage->count, WARNING_LIMIT); i++)
		log_warning(log, "%s: %s", input->path, damage->items[i]);
	if (damage->count > WARNING_LIMIT)
		log_warning(log, "%s: %zu more parts of modules are damaged", input->path,
			    damage->count - WARNING_LIMIT);
}

/* The log, the CPUs and the kernel's own symbols do not rest on the list of modules. */
static int read_modules(struct ram *ram, const struct memory_input *input, const struct log *log,
			struct kernel_memory *kernel, struct error *error)
{
	int err = kernel_tables_read(ram, input, log, kernel, error);

	err = err ?: ram_read_settled(ram, try_walk, kernel, error);
	if (err && err != -ENODATA && err != -ELOOP && err != -EBADMSG && err != -EFBIG)
		return err;
	if (ram->is_incomplete)
		log_warning(log, "%s: " INCOMPLETE_DUMP, input->path);
	if (err)
		log_warning(log, "%s: its modules are unknown: %s", input->path, error->message);
	kernel->has_module_list = !err;
	kernel->module_name_offset = kernel->tables->list.fields.name.offset;
	tell_damage(input, &kernel->modules.damage, log);
	return 0;
}

int kernel_memory_read(const struct memory_input *input, const struct log *log,
		       struct kernel_memory **ret, struct error *error)
{
	AUTO(kernel_memory_free) struct kernel_memory *kernel = calloc(1, sizeof(*kernel));
	AUTO(ram_free) struct ram *ram = NULL;

	if (kernel)
		kernel->tables = calloc(1, sizeof(*kernel->tables));
	if (!kernel || !kernel->tables)
		return -ENOMEM;

	int err = open_ram(input, &ram, error);

	if (err)
		return err;
	err = running_kernel_find(ram, &kernel->tables->running, error);
	if (!err)
		describe(kernel);
	err = err ?: read_modules(ram, input, log, kernel, error);
	if (err)
		return ram_name_failure(ram, input->path, err, error);
	kernel->path = input->path;
	if (!input->is_live)
		kernel->tables->dump = TAKE(ram);
	*ret = TAKE(kernel);
	return 0;
}

void kernel_memory_free(struct kernel_memory *kernel)
{
	if (!kernel)
		return;
	if (kernel->tables) {
		ram_free(kernel->tables->dump);
		running_kernel_release(&kernel->tables->running);
		free(kernel->tables->copy);
	}
	free(kernel->tables);
	memory_modules_release(&kernel->modules);
	free(kernel);
}

static int copy_module_symbols(const struct memory_modules *modules, struct kallsyms *table)
{
	const char *owner = NULL;
	const char *owner_copy = NULL;

	array_for_each(symbol, &modules->symbols) {
		struct kallsym copy = *symbol;

		if (symbol->owner != owner)
			owner_copy = arena_strdup(&table->strings, symbol->owner);
		owner = symbol->owner;
		copy.owner = owner_copy;
		copy.name = arena_strdup(&table->strings, symbol->name);
		copy.order = (uint32_t)table->symbols.count;
		if (!copy.owner || !copy.name || array_push(&table->symbols, copy))
			return -ENOMEM;
	}
	return 0;
}

int kernel_memory_symbols(const struct kernel_memory *kernel, const struct memory_input *input,
			  struct kallsyms *table, struct error *error)
{
	const struct packed_symbols *packed = &kernel->tables->symbols;
	int err = 0;

	if (!array_reserve(&table->symbols, packed->count + kernel->modules.symbols.count))
		return -ENOMEM;
	if (packed->count)
		err = packed_symbols_unpack(packed, input->path, table, error);
	err = err ?: copy_module_symbols(&kernel->modules, table);
	err = err ?: kallsyms_sort(table);
	if (err)
		kallsyms_release(table);
	return err;
}

int kernel_memory_changed(const struct kernel_memory *kernel, const struct memory_input *input,
			  bool *changed, struct error *error)
{
	const struct kernel_tables *known = kernel->tables;
	SCOPED(running_kernel_release)
	struct running_kernel running = {
		.address = known->running.address,
	};
	SCOPED(memory_modules_release) struct memory_modules modules = {};
	AUTO(ram_free) struct ram *ram = NULL;
	int err = open_ram(input, &ram, error);

	if (err)
		return err;
	err = running_kernel_find(ram, &running, error);
	if (err)
		return ram_name_failure(ram, input->path, err, error);

	/* If the walk fails, reading the guest anew will tell why. */
	*changed = !streq(running.vmcoreinfo, known->running.vmcoreinfo) ||
		   (kernel->has_module_list &&
		    (module_walk(ram, &known->list, false, &modules, error) ||
		     !module_walks_agree(&modules, &kernel->modules)));
	return 0;
}
