// SPDX-License-Identifier: LGPL-2.1-or-later
#include "annotate/boots.h"

#include <stdarg.h>
#include <stdio.h>

#include "machine/evidence.h"

static void close_own_machine(struct boots *boots)
{
	if (!boots->parted)
		return;
	resolver_free(boots->resolver);
	machine_free(boots->machine);
}

void boots_release(struct boots *boots)
{
	close_own_machine(boots);
	free(boots->settings.loads.items);
	free(boots->shown.items);
	arena_release(&boots->arena);
}

/* Files stay of use, those of --load too. Whatever holds addresses does not. */
static int copy_settings(struct boots *boots)
{
	struct settings *settings = &boots->settings;

	free(settings->loads.items);
	*settings = *boots->given;
	settings->other_boot = true;
	settings->release = settings->release ?: boots->machine->release;
	settings->proc_modules = settings->kallsyms = NULL;
	settings->perf.path = NULL;
	settings->loads = (typeof(settings->loads)){};
	array_for_each(load, &boots->given->loads)
		if (array_push(&settings->loads, (struct load){ .file = load->file }))
			return -ENOMEM;
	return 0;
}

static int open_own_machine(struct boots *boots)
{
	AUTO(machine_free) struct machine *machine = NULL;
	struct resolver *resolver;
	int err = boots->parted ? 0 : copy_settings(boots);

	if (boots->release && !boots->given->release)
		boots->settings.release = boots->release;
	err = err ?: machine_open(&boots->settings, &machine, boots->error);
	err = err ?: resolver_new(machine, &resolver);
	if (err)
		return err;

	machine->elf_machine = machine->elf_machine ?: boots->machine->elf_machine;
	machine->told.doubts = boots->machine->told.doubts;
	close_own_machine(boots);
	boots->machine = TAKE(machine);
	boots->resolver = resolver;
	boots->parted = true;
	return 0;
}

int boots_part(struct boots *boots, const char *format, ...)
{
	struct error difference;
	va_list args;

	va_start(args, format);
	vsnprintf(difference.message, sizeof(difference.message), format, args);
	va_end(args);

	if (!boots->warned)
		log_warning(&boots->given->log,
			    "%s:%zu: the text is from another boot: %s; from here on only the "
			    "bases that it shows are used, so name that boot with --root, "
			    "--proc-modules or --perf",
			    boots->text_name, boots->line_number, difference.message);
	boots->warned = true;
	return boots_reopen(boots);
}

int boots_reopen(struct boots *boots)
{
	int err = open_own_machine(boots);

	array_for_each(shown, &boots->shown)
		err = err ?: boots_add_module(boots, shown);
	return err;
}

int boots_add_module(struct boots *boots, const struct shown_module *shown)
{
	struct machine *machine = boots->machine;
	const struct module *old = machine_find_module(machine, shown->listed.name);
	bool given = old && old->origin == ORIGIN_LOAD && old->object;
	struct module *module;
	int err = machine_add_module(machine, &shown->listed, given ? ORIGIN_LOAD : ORIGIN_SIGHTING,
				     &module);

	if (err)
		return err;
	module->base_may_be_text = shown->may_be_text;
	module->build_id = old && !shown->build_id.size ? old->build_id : shown->build_id;
	module->complained = old && old->complained;
	if (!given)
		return 0;

	const char *name;

	return evidence_open_file(machine, old->object->path, &name, &module->object, boots->error);
}

bool boots_cover(const struct boots *boots, const struct token *token)
{
	const struct settings *given = boots->given;

	if (given->perf.guest)
		return token->side != SIDE_HOST;
	if (token->side != SIDE_GUEST)
		return true;

	/* A recording without --guest is the host's, and so is the running system. */
	return !given->perf.path && (!streq(given->root, "/") || given->proc_modules ||
				     given->kallsyms || given->loads.count);
}

int boots_resolve(struct boots *boots, uint64_t address, unsigned int flags,
		  const struct spot **ret)
{
	const struct spot *spot;
	int err = resolve_address(boots->resolver, address, flags, &spot, boots->error);

	/* Where the image lay in the text's boot is not known. */
	*ret = err || spot->answer.status != KMODMAP_STATUS_OK ||
			       (boots->parted && !spot_is_in_module(spot)) ?
		       NULL :
		       spot;
	return err;
}

static bool knows_a_base(const struct machine *machine)
{
	array_for_each(module, &machine->modules)
		if ((*module)->base)
			return true;
	return machine->has_list || machine->kallsyms.symbols.count ||
	       machine->registry.sysfs_addresses.count;
}

void boots_hint_at_bases(struct boots *boots)
{
	const struct machine *machine = boots->machine;

	/* Another boot and hidden addresses have warnings of their own. */
	if (boots->hinted || boots->warned || machine->hidden || machine->recording ||
	    knows_a_base(machine))
		return;
	boots->hinted = true;
	log_warning(&boots->given->log,
		    "%s:%zu: frames stay unnamed, as nothing says where modules are loaded; name "
		    "the recording with --perf, or a saved module list with --proc-modules",
		    boots->text_name, boots->line_number);
}

int boots_resolve_symbol(struct boots *boots, const struct token *token, unsigned int flags,
			 const struct spot **ret)
{
	struct query query = token->query;

	/* Whoever prints a size also names the module, if there is one. */
	if (!query.module.text[0] && (query.size || token->kind == TOKEN_MAPPING))
		module_name_set(&query.module, KERNEL_IMAGE_NAME, strlen(KERNEL_IMAGE_NAME));
	return resolve_query(boots->resolver, &query, flags, ret, boots->error);
}
