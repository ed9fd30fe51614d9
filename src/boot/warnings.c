// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/warnings.h"

#include "base/text.h"

void boot_warn_of_doubt(const struct boot *boot, const char *why)
{
	if (why)
		log_warning(boot->log, "answers are assumed: %s", why);
}

enum cause boot_warn_of_file(const struct boot *boot, const struct module *module)
{
	const struct module_file *file = module->file;
	enum cause cause = file->status == KMODMAP_STATUS_WRONG_FILE ? CAUSE_OTHER_BUILD :
								       CAUSE_BAD_FILE;
	const char *first = boot->inputs->causes.all[cause].message;

	/* Files are unusable in many ways. After its path, a reason says in which. */
	if (!file->is_absent && cause == CAUSE_BAD_FILE && first &&
	    !ends_with(first, strstr(file->reason, ": ") ?: file->reason)) {
		log_warning(boot->log, "%s: %s", module->name, file->reason);
		return cause;
	}
	if (!file->is_absent) {
		log_cause(boot->log, cause, module->name, "%s: %s", module->name, file->reason);
		return cause;
	}
	/* Then the reason names the module. */
	log_cause(boot->log, CAUSE_NO_FILE, module->name, "%s", file->reason);
	return CAUSE_NO_FILE;
}

void boot_warn_of_module(const struct boot *boot, const struct module *module, uint64_t at)
{
	if (module->file->reason)
		boot_warn_of_file(boot, module);
	else
		boot_warn_of_doubt(boot, module_trust(boot, module, at).why);
}

void boot_warn_of_traits(const struct boot *boot, const struct module *module, uint32_t doubts)
{
	SCOPED(buffer_release) struct buffer text = {};

	doubts &= ~boot->inputs->traits_warned_of;
	if (!doubts)
		return;
	boot->inputs->traits_warned_of |= doubts;
	loader_describe_doubts(module->loader, module->object, doubts, &text);
	if (text.length)
		log_warning(boot->log, "%s", text.data);
}

void boot_warn_of_all_traits(const struct boot *boot, const module_array *modules)
{
	const struct module *example = NULL;
	uint32_t doubts = 0;

	array_for_each(module, modules) {
		if (!module_has_layout(*module) || !(*module)->layout.doubts)
			continue;
		example = example ?: *module;
		doubts |= (*module)->layout.doubts;
	}
	if (example)
		boot_warn_of_traits(boot, example, doubts);
}

const char *boot_why_hidden(const struct boot *boot)
{
	if (boot->recording && boot->recording->source->info.hidden)
		return "the kernel hid its addresses from the recording; record again as root, or "
		       "with kernel.kptr_restrict at 0 and kernel.perf_event_paranoid at 1";
	return "the kernel hides its addresses; run as root, or set kernel.kptr_restrict to 0 and "
	       "kernel.perf_event_paranoid to 1";
}

void boot_warn_if_hidden(const struct boot *boot)
{
	if (boot->kernel.hides_addresses)
		log_warning(boot->log, "%s", boot_why_hidden(boot));
}
