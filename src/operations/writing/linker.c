// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/writing/linker.h"

#include "base/text.h"
#include "boot/image.h"
#include "formats/dwarf/link-debug.h"
#include "formats/text/module-name.h"

/* Where one module's imports are looked for. */
struct scope {
	const struct table *kernel_symbols;
	struct table module_symbols; /* the global ones of the modules that it depends on */
	struct table exported; /* those of them that are known to be exported */
	struct arena arena;
};

static void scope_release(struct scope *scope)
{
	table_release(&scope->module_symbols);
	table_release(&scope->exported);
	arena_release(&scope->arena);
}

void linker_release(struct linker *linker)
{
	table_release(&linker->kernel_symbols);
	arena_release(&linker->arena);
}

void linked_files_release(struct linked_files *files)
{
	linked_module_release(&files->linked);
	object_free(files->code);
	object_free(files->debug);
}

static int add_globals(const struct module *module, struct table *table, struct arena *arena)
{
	const struct object *object = module->object;

	for (uint32_t i = 1; i < object->symbol_count; i++) {
		struct object_symbol symbol = object_symbol(object, i);

		if (symbol.binding == STB_LOCAL || !symbol.section ||
		    symbol.section == OBJECT_NO_SECTION || !is_resident(module, symbol.section))
			continue;

		uint64_t *address = arena_alloc(arena, sizeof(*address));

		if (!address || table_put(table, symbol.name, address))
			return -ENOMEM;
		*address = module->layout.sections[symbol.section].address +
			   symbol_offset(object, &symbol);
	}
	return 0;
}

/* Right after add_globals(), as the next module may have a global of the same name. */
static int add_exports(const struct object *object, struct scope *scope)
{
	for (uint32_t i = 1; i < object->symbol_count; i++) {
		const char *name = object_symbol(object, i).name;

		if (!scan_literal(&name, EXPORT_PREFIX))
			continue;

		uint64_t *address = table_get(&scope->module_symbols, name);

		if (address && table_put(&scope->exported, name, address))
			return -ENOMEM;
	}
	return 0;
}

static int read_kernel(struct linker *linker)
{
	struct kernel_symbols symbols;

	if (boot_symbols(linker->boot, &symbols))
		return -ENOMEM;

	const struct kernel_image *image = symbols.image;
	const struct symbol_list *list = symbols.of_image;

	linker->has_read_kernel = true;
	if (list != symbols.kallsyms && (image->facts.set & FACT(UNMOVED_IMAGE)))
		return 0;
	if (!list && image->elf)
		return add_globals(image->elf, &linker->kernel_symbols, &linker->arena);
	if (!list)
		return 0;

	array_for_each(symbol, &list->table->symbols)
		if (!symbol->owner && symbol->type >= 'A' && symbol->type <= 'Z' &&
		    table_put(&linker->kernel_symbols, symbol->name, &symbol->address))
			return -ENOMEM;
	return 0;
}

static int read_dependencies(const struct linker *linker, const struct module *module,
			     struct scope *scope)
{
	const char *names = object_modinfo(module->object, "depends");
	struct module_name name;
	int err = 0;

	while (!err && names && scan_module_name(&names, &name)) {
		const struct load *load = loads_named(&linker->boot->loads, name.text, linker->at);
		const struct module *other = load ? boot_module(linker->boot, load, NEED_ALL) :
						    NULL;

		if (load && !other)
			return -ENOMEM;
		if (other && module_has_layout(other)) {
			err = add_globals(other, &scope->module_symbols, &scope->arena);
			err = err ?: add_exports(other->object, scope);
		}
		scan_literal(&names, ",");
	}
	return err;
}

/* The last resort is for a stripped module, whose symbols no longer show what it exports. */
static uint64_t find_import(void *data, const char *name)
{
	const struct scope *scope = data;
	const uint64_t *address = table_get(&scope->exported, name);

	address = address ?: table_get(scope->kernel_symbols, name);
	address = address ?: table_get(&scope->module_symbols, name);
	return address ? *address : 0;
}

static int add_debug_file(const struct boot *boot, const struct module *module,
			  const struct link_request *request, struct linked_files *files)
{
	struct error cause;
	int err = stored_file_open_dwarf(module->file->stored, boot->debug_search, &files->debug);

	if (err || !files->debug)
		return err;

	err = link_debug_file(request, files->debug, &files->linked, &cause);
	if (err && err != -ENOMEM)
		log_warning(boot->log, "%s gets no source lines: %s", module->name, cause.message);
	return err == -ENOMEM ? err : 0;
}

int linker_link(struct linker *linker, const struct module *module, struct linked_files *files,
		struct error *error)
{
	SCOPED(scope_release) struct scope scope = { .kernel_symbols = &linker->kernel_symbols };
	AUTO(free) uint64_t *addresses = calloc(module->object->section_count, sizeof(*addresses));
	int err = addresses ? 0 : -ENOMEM;

	if (!err && !linker->has_read_kernel)
		err = read_kernel(linker);
	err = err ?: read_dependencies(linker, module, &scope);
	err = err ?: object_reopen(module->object, OBJECT_WITHOUT_DEBUG, &files->code, error);
	if (err)
		return err;

	if (module->object->debug_only && !linker->has_told_of_no_code) {
		linker->has_told_of_no_code = true;
		log_warning(linker->boot->log,
			    "%s, like any module of which only the debug file was found, gets no "
			    "code to disassemble; give the module files with --module-dir",
			    module->name);
	}
	for (uint32_t i = 1; i < module->object->section_count; i++)
		if (is_resident(module, i))
			addresses[i] = module->layout.sections[i].address;

	const struct link_request request = { files->code, addresses, find_import, &scope };

	err = link_module(&request, &files->linked, error);
	return err ?: add_debug_file(linker->boot, module, &request, files);
}
