// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/module-calls.h"

#include "boot/call-chains.h"
#include "boot/evidence.h"

static int map_calls(const struct module *module, struct module_calls *calls, struct error *error)
{
	AUTO(object_free) struct object *object = NULL;
	struct stored_file *file = module->file->stored;
	int err = stored_file_read_symbols(file, error);

	err = err ?: object_reopen(module->object, OBJECT_WITHOUT_DEBUG, &object, error);

	const struct module_code code = { object, &file->symbols, &module->layout };

	err = err ?: call_map_build(&code, KMODMAP_REGION_TEXT, &calls->core, error);
	return err ?: call_map_build(&code, KMODMAP_REGION_INIT_TEXT, &calls->init, error);
}

const struct module_calls *module_calls(const struct boot *boot, const struct module *module)
{
	static const struct module_calls none;
	struct module_calls *calls = module->calls;
	struct error cause;

	if (module->is_image || module->object->debug_only)
		return &none;

	int err = calls->is_made ? 0 : map_calls(module, calls, &cause);

	if (err) {
		call_map_release(&calls->core);
		call_map_release(&calls->init);
	}
	if (err == -ENOMEM)
		return NULL;
	if (err)
		log_warning(boot->log, "%s: return addresses cannot be checked: %s", module->name,
			    cause.message);
	calls->is_made = true;
	return calls;
}

int module_lacks_call(const struct boot *boot, const struct module *module, uint32_t section,
		      uint64_t offset)
{
	const struct placement *place = &module->layout.sections[section];
	const struct module_calls *calls = module_calls(boot, module);

	if (!calls)
		return -ENOMEM;

	const struct call_map *map = region_is_init(place->region) ? &calls->init : &calls->core;

	return map->size && !place->stub && !call_map_site(map, place->offset + offset);
}

int module_refute_by_calls(const struct boot *boot, const struct module *module,
			   const pair_array *pairs, const char **why)
{
	uint64_t base = module_implied_base(module);
	uint64_t end = add_saturating(base, module->layout.region_size[KMODMAP_REGION_TEXT]);

	/* With no frame in the module, its file need not be read again. */
	if (!base || array_upper_bound(pairs, frame, base) == array_upper_bound(pairs, frame, end))
		return 0;

	const struct module_calls *calls = module_calls(boot, module);

	if (!calls)
		return -ENOMEM;

	const struct trial_base trial = { &calls->core, base, pairs };
	struct fit fit = fit_count(&trial, (struct sample_span){ module->load->when.from,
								 module->load->when.until - 1 });
	uint32_t without_call = fit.straying + fit.maybe_straying;

	if (fit_refutes(&fit))
		*why = boot_reason(boot, "%u of %u return addresses in %s follow no call in %s",
				   without_call, without_call + fit.following, module->name,
				   module->object->path);
	return 0;
}

/* Other code may have lain where an unrecorded module is now, so that is a matter of its time. */
int module_check_calls(const struct boot *boot, const struct module *module, struct facts *facts)
{
	const char *why = NULL;

	if (!boot->recording || !module_has_layout(module) || !load_is_in_kernel(module->load) ||
	    module->load->is_unrecorded || !trust_would_count(facts, FACT_NO_CALLS))
		return 0;

	const struct call_chains *chains = boot_first_chains(boot);

	if (!chains || module_refute_by_calls(boot, module, &chains->pairs, &why))
		return -ENOMEM;
	if (why)
		facts_add(facts, FACT_NO_CALLS,
			  boot_reason(boot, "%s; check that it is the build that was loaded", why));
	return 0;
}
