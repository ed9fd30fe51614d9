// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/module.h"

#include "boot/listed-files.h"
#include "boot/module-calls.h"
#include "boot/results.h"

static void release_module(void *module)
{
	module_release(module);
}

static bool needs_pool(const struct module_file *file, enum module_need need)
{
	if (!file_shares_traits(file))
		return false;
	return need == NEED_ALL ? file->any_rests_on_traits : file->code_rests_on_traits;
}

static const struct module *make_module(const struct boot *boot, const struct module_file *file,
					bool with_pool)
{
	struct module *module = result_pool_alloc(&boot->results->pool, sizeof(*module),
						  release_module);
	bool rests_on_tree = file->status == KMODMAP_STATUS_OK && file_rests_on_release(file);
	const struct loader *loader = file_own_loader(boot, file);
	const struct listed_files *listed = NULL;

	if (with_pool || rests_on_tree) {
		listed = boot_listed_files(boot);
		if (!listed)
			return NULL;
		loader = with_pool ? listed->loader : loader;
	}
	if (!module || module_lay_out(boot, file, loader, module) ||
	    module_check_calls(boot, module, &module->facts))
		return NULL;
	if (listed && (rests_on_tree || needs_pool(file, NEED_CODE)))
		facts_add(&module->facts, FACT_TRAIT_DISPUTED, listed->why_traits_disputed);
	if (rests_on_tree)
		facts_add(&module->facts, FACT_TREE_DISPUTED, listed->why_tree_disputed);
	return module;
}

const struct module *boot_module(const struct boot *boot, const struct load *load,
				 enum module_need need)
{
	struct load_results *results = results_of_load(boot, load);
	const struct module_file *file = results ? results->file ?: boot_module_file(boot, load) :
						   NULL;

	if (!file)
		return NULL;

	bool with_pool = needs_pool(file, need);

	if (!results->modules[with_pool])
		results->modules[with_pool] = make_module(boot, file, with_pool);
	return results->modules[with_pool];
}

const struct module *boot_module_for_section(const struct boot *boot, const struct module *module,
					     uint32_t section)
{
	if (module->layout.sections[section].basis != KMODMAP_BASIS_ASSUMED)
		return module;
	return boot_module(boot, module->load, NEED_ALL);
}
