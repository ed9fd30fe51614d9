// SPDX-License-Identifier: LGPL-2.1-or-later
/* A module's symbols and source lines, read when first asked for. */
#include "dwarf/find.h"
#include "machine/machine.h"

int module_read_symbols(struct module *module, struct error *error)
{
	if (module->symbols.section_starts)
		return 0;

	int err = symbols_read(module->object, &module->symbols, error);

	if (err)
		symbols_release(&module->symbols);
	return err;
}

/* Debug files are also looked for beside the modules. */
static int describe_search(struct machine *machine, struct debug_search *search)
{
	const struct settings *settings = machine->settings;
	string_array *directories = &machine->debug_dirs;
	int err = 0;

	if (!directories->count) {
		array_for_each(directory, &settings->debug_dirs)
			err = err ?: array_push(directories, *directory);
		array_for_each(directory, &settings->module_dirs)
			err = err ?: array_push(directories, *directory);
	}
	*search = (struct debug_search){
		.root = settings->root,
		.release = machine->tree,
		.directories = directories,
		.debuginfod = settings->debuginfod,
		.log = machine->log,
	};
	return err;
}

int module_debug_file(struct machine *machine, struct module *module, const struct object **ret)
{
	int err = 0;

	if (!module->debug_file_sought && !object_has_dwarf(module->object)) {
		err = describe_search(machine, &machine->debug_search);
		err = err   ?:
			      debug_file_find(&machine->debug_search, module->object,
					      &module->debug_file);
	}
	module->debug_file_sought = true;
	*ret = module->debug_file;
	return err;
}

int module_shared_debug_file(struct machine *machine, const struct module *module,
			     struct object **ret)
{
	return describe_search(machine, &machine->debug_search) ?:
		       shared_file_find(&machine->debug_search,
					module->debug_file ?: module->object, ret);
}

static int open_source(struct machine *machine, struct module *module)
{
	const struct object *debug;
	struct error cause;
	int err = module_debug_file(machine, module, &debug);

	if (!err && !debug && !object_has_dwarf(module->object)) {
		log_warning(machine->log,
			    "%s: no debug data for %s; install the kernel's debug package, or use "
			    "--debug-dir%s",
			    module->name, module->object->path,
			    machine->settings->debuginfod ? "" : " or --debuginfod");
		return 0;
	}
	err = err ?: describe_search(machine, &machine->debug_search);
	err = err   ?:
		      source_index_new(&machine->debug_search, module->object,
				       debug ?: module->object, &module->source, &cause);
	if (!err || err == -ENOMEM)
		return err;
	log_warning(machine->log, "%s: no source lines: %s", module->name, cause.message);
	return 0;
}

int module_source(struct machine *machine, struct module *module, uint32_t section, uint64_t offset,
		  bool inlines, const struct kmodmap_source **ret)
{
	int err = module->source_sought ? 0 : open_source(machine, module);

	module->source_sought = true;
	*ret = NULL;
	return err || !module->source ?
		       err :
		       source_lookup(module->source, section, offset, inlines, ret);
}
