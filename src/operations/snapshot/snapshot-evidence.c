// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The proc and sys of a snapshot. They are written from what the boot accepted, and not
 * copied, so that nothing of another boot gets in.
 */
#include <inttypes.h>

#include "boot/evidence.h"
#include "layout/loader-evidence.h"
#include "operations/snapshot/snapshot-parts.h"
#include "operations/writing/listing.h"

static int digits_of(const struct snapshot *snapshot)
{
	return address_digits(snapshot->boot, &snapshot->symbols, &snapshot->modules);
}

static int put_text(struct snapshot *snapshot, const char *path, const struct buffer *text)
{
	return folder_put_text(&snapshot->folder, path, text, snapshot->error);
}

/* An s390 recording shows where .text is. As a base, that would lose its standing as observed. */
static bool is_known_by_text(const struct module *module)
{
	return module->file->status == KMODMAP_STATUS_OK && module->file->seen == SEEN_IN_RECORD;
}

static int save_list(struct snapshot *snapshot)
{
	SCOPED(buffer_release) struct buffer text = {};
	const struct boot *boot = snapshot->boot;
	int digits = digits_of(snapshot);
	bool has_base = false;
	size_t listed = 0;

	array_for_each(entry, &snapshot->modules) {
		const struct module *module = *entry;
		struct listed_module line = { module->name, module->file->base,
					      module->load->size_is_exact ? module->file->size : 0,
					      module->load->life, false };

		if (module->load->origin == ORIGIN_SEEN && boot->kernel.list_origin)
			continue;
		listed++;
		if (is_known_by_text(module))
			line.base = 0;
		has_base |= line.base != 0;
		add_modules_line(&text, digits, &line);
	}

	/*
	 * A list of zeros reads as hidden addresses, and an empty one as none hidden. Where that is
	 * untrue, it is left to sysfs or kallsyms to name the modules.
	 */
	bool reads_as_hidden = listed > 0;

	if (!has_base && reads_as_hidden != boot->kernel.hides_addresses)
		return 0;
	return put_text(snapshot, "proc/modules", &text);
}

static int compare_order(const void *a, const void *b)
{
	return COMPARE((*(const struct kallsym *const *)a)->order,
		       (*(const struct kallsym *const *)b)->order);
}

/* The marks stay beside their module's lines, as a second run of them would look like init code. */
static int write_symbols(struct snapshot *snapshot, const struct symbol_list *list,
			 kallsym_array *lines, const char *path)
{
	SCOPED(buffer_release) struct buffer text = {};
	SCOPED(table_release) struct table marked = {};
	int digits = digits_of(snapshot);

	array_sort(lines, compare_order);
	array_for_each(line, lines) {
		const char *name = (*line)->owner;
		const struct symbol_owner *owner = name ? table_get(&list->owners_by_name, name) :
							  NULL;

		if (!table_get(&marked, name ?: "")) {
			add_kallsyms_marks(&text, digits, name,
					   owner ? owner->why_partial : list->why_partial,
					   list->why_other_build ?:
						   owner	 ? owner->why_assumed :
								   list->why_assumed);
			if (table_put(&marked, name ?: "", snapshot))
				return -ENOMEM;
		}
		add_kallsyms_line(&text, digits, *line);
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
		if (!err && !(symbol->owner && loads_in_kernel(&boot->loads, symbol->owner)) &&
		    symbol_is_live(boot, list, symbol))
			err = array_push(&lines, symbol);
	array_for_each(module, &snapshot->modules)
		array_for_each(symbol, &kallsyms_of_load(list, (*module)->load)->lines)
			if (!err && !(*module)->file->is_replaced &&
			    symbol_is_live(boot, list, *symbol))
				err = array_push(&lines, *symbol);
	return err ?: write_symbols(snapshot, list, &lines, path);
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
	const sysfs_sections *sysfs = boot_sysfs(snapshot->boot, module->load);
	int err = 0;

	if (!sysfs)
		return -ENOMEM;
	if (is_known_by_text(module)) {
		uint64_t text =
			module->file->observed[object_find_section(module->object, ".text")];

		return save_section(snapshot, module, (struct sysfs_section){ ".text", text },
				    digits);
	}
	array_for_each(section, sysfs)
		if (!err && !module->file->is_replaced)
			err = save_section(snapshot, module, *section, digits);
	return err;
}

/* The note is made anew, as the ID may be from a recording. It also keeps the word of --load. */
static int save_build_id(struct snapshot *snapshot, const struct module *module)
{
	bool is_vouched_for = module->load->file && module->file->status == KMODMAP_STATUS_OK &&
			      !module->file->build_id.size && !trust_in_file(&module->facts).why;
	struct build_id_note note = build_id_note(is_vouched_for ? &module->object->build_id :
								   &module->file->build_id,
						  module->object && module->object->big_endian);

	if (!note.size)
		return 0;
	return snapshot_put(snapshot, note.bytes, note.size, MODULE_NOTE_PATH, module->name);
}

static int save_sysfs(struct snapshot *snapshot)
{
	int digits = digits_of(snapshot);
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
	struct build_id_note note = build_id_note(&snapshot->boot->kernel.image.build_id, false);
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

	add_word(&text, snapshot->boot->kernel.release);
	buffer_add_string(&text, "\n");
	return put_text(snapshot, "proc/sys/kernel/osrelease", &text);
}

int snapshot_save_evidence(struct snapshot *snapshot)
{
	const struct boot *boot = snapshot->boot;
	int err = save_list(snapshot);

	err = err ?: snapshot_save_symbols(snapshot, snapshot->symbols.kallsyms, "proc/kallsyms");
	err = err ?: save_sysfs(snapshot);
	err = err ?: save_hardware_and_options(snapshot);
	if (!err && boot->kernel.release)
		err = save_release(snapshot);
	if (!err && boot->kernel.config.length)
		err = snapshot_put(snapshot, boot->kernel.config.data, boot->kernel.config.length,
				   "boot/config-%s", snapshot->tree.text);
	return err;
}
