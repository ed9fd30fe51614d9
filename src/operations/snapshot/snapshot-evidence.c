// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The proc and sys of a snapshot. They are written from what the boot accepted, and not
 * copied, so that nothing of another boot gets in.
 */
#include <inttypes.h>

#include "layout/loader-evidence.h"
#include "operations/snapshot/snapshot-parts.h"
#include "operations/writing/listing.h"

static int put_text(struct snapshot *snapshot, const char *path, const struct buffer *text)
{
	return folder_put_text(&snapshot->folder, path, text, snapshot->error);
}

/* An s390 recording shows where .text is. As a base, that would lose its standing as observed. */
static bool is_known_by_text(const struct module *module)
{
	return module->status == KMODMAP_STATUS_OK && module->seen == SEEN_IN_RECORD;
}

static int save_list(struct snapshot *snapshot)
{
	SCOPED(buffer_release) struct buffer text = {};
	const struct boot *boot = snapshot->boot;
	int digits = address_digits(boot);
	bool has_base = false;

	for (size_t i = 0; i < snapshot->listed; i++) {
		const struct module *module = snapshot->modules.items[i];
		struct listed_module line = { module->name, module->base,
					      module->load->size_is_exact ? module->size : 0,
					      module->load->life };

		if (is_known_by_text(module))
			line.base = 0;
		has_base |= line.base != 0;
		add_modules_line(&text, digits, &line);
	}

	/*
	 * A list of zeros reads as hidden addresses, and an empty one as none hidden. Where that is
	 * untrue, it is left to sysfs or kallsyms to name the modules.
	 */
	bool reads_as_hidden = snapshot->listed > 0;

	if (!has_base && reads_as_hidden != boot->hidden)
		return 0;
	return put_text(snapshot, "proc/modules", &text);
}

static int compare_order(const void *a, const void *b)
{
	return COMPARE((*(const struct kallsym *const *)a)->order,
		       (*(const struct kallsym *const *)b)->order);
}

/*
 * A line that was cut after its address makes the next reader doubt the same symbols: the image's
 * symbol before it, or all of the module that it stands in.
 */
static bool needs_gap_after(const kallsym_array *lines, size_t at)
{
	const struct kallsym *symbol = lines->items[at];

	if (!symbol->near_gap)
		return false;
	if (symbol->owner)
		return !at || lines->items[at - 1]->owner != symbol->owner;
	return at + 1 == lines->count || lines->items[at + 1]->address != symbol->address;
}

static int write_symbols(struct snapshot *snapshot, kallsym_array *lines, const char *path)
{
	SCOPED(buffer_release) struct buffer text = {};
	int digits = address_digits(snapshot->boot);

	array_sort(lines, compare_order);
	for (size_t i = 0; i < lines->count; i++) {
		add_kallsyms_line(&text, digits, lines->items[i]);
		if (needs_gap_after(lines, i))
			buffer_printf(&text, "%0*" PRIx64 "\n", digits, lines->items[i]->address);
	}
	return lines->count ? put_text(snapshot, path, &text) : 0;
}

int snapshot_save_symbols(struct snapshot *snapshot, const struct symbol_list *list,
			  const char *path)
{
	SCOPED(array_release) kallsym_array lines = {};
	const struct boot *boot = snapshot->boot;
	int err = 0;

	array_for_each(symbol, &list->table->symbols)
		if (!err && (!symbol->owner || is_generated_owner(symbol->owner)) &&
		    symbol_is_live(boot, list, symbol))
			err = array_push(&lines, symbol);
	array_for_each(module, &snapshot->modules)
		array_for_each(symbol, module_kallsyms(boot, *module))
			if (!err && list == boot->symbols && !(*module)->replaced &&
			    symbol_is_live(boot, list, *symbol))
				err = array_push(&lines, *symbol);
	return err ?: write_symbols(snapshot, &lines, path);
}

static int save_section(struct snapshot *snapshot, const struct module *module,
			struct sysfs_section section, int digits)
{
	char line[32];
	int length = snprintf(line, sizeof(line), "0x%0*" PRIx64 "\n", digits, section.address);

	return snapshot_put(snapshot, line, (size_t)length, "sys/module/%s/sections/%s",
			    module->name, section.name);
}

static int save_sections(struct snapshot *snapshot, const struct module *module, int digits)
{
	int err = 0;

	if (is_known_by_text(module)) {
		uint64_t text = module->observed[object_find_section(module->object, ".text")];

		return save_section(snapshot, module, (struct sysfs_section){ ".text", text },
				    digits);
	}
	array_for_each(section, &module->sysfs)
		if (!err && !module->replaced)
			err = save_section(snapshot, module, *section, digits);
	return err;
}

/* The note is made anew, as the ID may be from a recording. It also keeps the word of --load. */
static int save_build_id(struct snapshot *snapshot, const struct module *module)
{
	bool is_vouched_for = module->load->file && module->status == KMODMAP_STATUS_OK &&
			      !module->build_id.size && !module->doubt.caveats;
	struct build_id_note note = build_id_note(is_vouched_for ? &module->object->build_id :
								   &module->build_id,
						  module->object && module->object->big_endian);

	if (!note.size)
		return 0;
	return snapshot_put(snapshot, note.bytes, note.size, MODULE_NOTE_PATH, module->name);
}

static int save_sysfs(struct snapshot *snapshot)
{
	int digits = address_digits(snapshot->boot);
	int err = 0;

	array_for_each(entry, &snapshot->modules) {
		const struct module *module = *entry;

		if (!fits_in_sysfs(module))
			continue;
		err = err ?: save_sections(snapshot, module, digits);
		err = err ?: save_build_id(snapshot, module);
	}
	return err;
}

static bool is_register(const char *line)
{
	return starts_with(line, "0x");
}

static bool is_cpu_list(const char *line)
{
	return is_digit(line[0]);
}

/* Keeps only the parts that the layout needs. The rest may hold serial numbers or passwords. */
static int save_extract(struct snapshot *snapshot, const char *path, const char *separators,
			bool (*is_needed)(const char *part))
{
	SCOPED(buffer_release) struct buffer whole = {};
	SCOPED(buffer_release) struct buffer kept = {};
	int err = boot_read_file(snapshot->boot, path, &whole);
	char *rest = whole.data;

	if (err || !whole.length)
		return err;

	/* What follows "--" is for init. */
	for (const char *part; (part = strsep(&rest, separators)) && !streq(part, "--");) {
		if (!is_needed(part))
			continue;
		if (kept.length)
			buffer_add(&kept, separators, 1);
		buffer_add_string(&kept, part);
	}

	/* Even with nothing left, the file shows that there was nothing. */
	buffer_add_string(&kept, "\n");
	return put_text(snapshot, path, &kept);
}

static int save_hardware_and_options(struct snapshot *snapshot)
{
	SCOPED(buffer_release) struct buffer notes = {};
	struct build_id_note note = build_id_note(&snapshot->boot->kernel.build_id, false);
	int err = boot_read_file(snapshot->boot, KERNEL_NOTES_PATH, &notes);

	/* A kernel's memory or a recording gives the build ID alone. */
	if (!notes.length)
		buffer_add(&notes, note.bytes, note.size);
	if (!err && notes.length)
		err = put_text(snapshot, KERNEL_NOTES_PATH, &notes);
	err = err ?: save_extract(snapshot, SYSFS_REVIDR, "\n", is_register);
	err = err ?: save_extract(snapshot, SYSFS_PRESENT_CPUS, "\n", is_cpu_list);
	err = err ?: save_extract(snapshot, "proc/cpuinfo", "\n", evidence_uses_cpu_line);
	return err ?: save_extract(snapshot, "proc/cmdline", " \t\n", evidence_uses_parameter);
}

static int save_release(struct snapshot *snapshot)
{
	SCOPED(buffer_release) struct buffer text = {};

	add_word(&text, snapshot->boot->release);
	buffer_add_string(&text, "\n");
	return put_text(snapshot, "proc/sys/kernel/osrelease", &text);
}

int snapshot_save_evidence(struct snapshot *snapshot)
{
	const struct boot *boot = snapshot->boot;
	int err = save_list(snapshot);

	err = err ?: snapshot_save_symbols(snapshot, boot->symbols, "proc/kallsyms");
	err = err ?: save_sysfs(snapshot);
	err = err ?: save_hardware_and_options(snapshot);
	if (!err && boot->release)
		err = save_release(snapshot);
	if (!err && boot->config.length)
		err = snapshot_put(snapshot, boot->config.data, boot->config.length,
				   "boot/config-%s", snapshot->tree.text);
	return err;
}
