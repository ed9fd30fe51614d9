// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/select.h"

#include <unistd.h>

#include "boot/evidence.h"
#include "boot/warnings.h"
#include "files/named-file.h"
#include "formats/text/module-name.h"

static bool names_a_file(const char *name)
{
	struct module_name ignored;

	return strchr(name, '/') || module_name_from_path(&ignored, name) ||
	       (strchr(name, '.') && access(name, F_OK) == 0);
}

/* Returns 1 unless a build ID says that @object is not the loaded module, and 0 if so. */
static int may_be_loaded(const struct boot *boot, const struct load *load,
			 const struct object *object)
{
	struct build_id id = load->build_id;

	if (!id.size && boot_read_build_id(boot, load->name, &id))
		return -ENOMEM;
	if (id.size)
		return build_id_matches(&id, &object->build_id);

	/* Where the kernel shows no ID, the installed file has the likeliest one. */
	const struct module_file *file = boot_module_file(boot, load);

	if (!file)
		return -ENOMEM;
	return !file->stored ||
	       !build_id_conflicts(&file->stored->object->build_id, &object->build_id);
}

/* The file gets the addresses of the loaded module of its name, if it may be that module's. */
static const struct load *load_of_file(const struct boot *boot, const char *path, uint64_t at)
{
	SCOPED(arena_release) struct arena arena = {};
	struct load load = {};
	struct stored_file *stored = NULL;
	struct error ignored; /* it is reported when the module is opened */

	if (named_file_module(boot->inputs->store, path, &arena, &load.name) ||
	    named_file_open(boot->inputs->store, path, &stored, &ignored) == -ENOMEM)
		return NULL;

	const struct load *loaded = loads_named(&boot->loads, load.name, at);

	if (stored && loaded && load_is_in_kernel(loaded)) {
		int same = may_be_loaded(boot, loaded, stored->object);

		if (same < 0)
			return NULL;
		if (same)
			load = *loaded;
		else
			log_warning(
				boot->log,
				"%s is not the build of %s that is loaded, so it has no addresses",
				path, load.name);
	}
	load.file = path;
	load.previous_file = NULL;
	return boot_ask_about(boot, &load, NULL);
}

static int select_one(const struct boot *boot, const char *name, uint64_t at, load_list *loads,
		      struct error *error)
{
	struct module_name spelt;
	const struct load *load;

	if (names_a_file(name))
		load = load_of_file(boot, name, at);
	else if (module_name_set(&spelt, name, strlen(name)))
		load = boot_load_named(boot, spelt.text, at);
	else
		return fail(error, EINVAL, "\"%s\" is neither a module's name nor a file", name);

	array_for_each(earlier, loads)
		if (*earlier == load)
			return 0;
	return load ? array_push(loads, load) : -ENOMEM;
}

static int select_all(const struct boot *boot, uint64_t at, load_list *loads, struct error *error)
{
	array_for_each(load, &boot->loads.modules)
		if (span_has((*load)->when, at) && array_push(loads, *load))
			return -ENOMEM;
	array_for_each(file, &boot->inputs->module_files)
		if (!boot->loads.modules.count && select_one(boot, file->module, at, loads, error))
			return -ENOMEM;
	if (loads->count || boot->kernel.list_origin)
		return 0;
	if (boot->kernel.hides_addresses)
		return fail(error, EPERM, "%s", boot_why_hidden(boot));
	if (boot->settings->vmcore || boot->settings->qemu)
		return fail(error, ENOENT,
			    "%s: this needs its list of modules, which cannot be read",
			    boot->settings->vmcore ?: boot->settings->qemu);
	return fail(error, ENOENT,
		    ASK_FOR_MODULES(boot, "nothing in %s says which modules are loaded"),
		    boot->settings->root);
}

int boot_select_loads(const struct boot *boot, const load_list *loads, uint64_t at,
		      module_array *chosen)
{
	if (boot_prefetch(boot, loads))
		return -ENOMEM;
	array_for_each(load, loads) {
		const struct module *module = boot_module(boot, *load, NEED_ALL);

		if (!module || array_push(chosen, module))
			return -ENOMEM;
		boot_warn_of_module(boot, module, at);
		if (load_is_in_kernel(*load) && !module->file->observed)
			boot_warn_if_hidden(boot);
	}
	return 0;
}

int boot_select(const struct boot *boot, const char *const *names, uint64_t at,
		module_array *chosen, struct error *error)
{
	SCOPED(array_release) load_list loads = {};
	bool all = !names || !names[0];
	int err = all ? select_all(boot, at, &loads, error) : 0;
	int failures = 0;

	for (size_t i = 0; !err && !all && names[i]; i++)
		err = select_one(boot, names[i], at, &loads, error);
	err = err ?: boot_select_loads(boot, &loads, at, chosen);
	array_for_each(module, chosen)
		failures += (!all || (*module)->load->file) && !module_has_layout(*module);
	return err ?: failures;
}
