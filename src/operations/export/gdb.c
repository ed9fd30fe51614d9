// SPDX-License-Identifier: LGPL-2.1-or-later
/* A script of add-symbol-file commands. */
#include "operations/export/gdb-command.h"
#include "operations/export/gdb-follow.h"
#include "operations/export/gdb-symbols.h"
#include "operations/writing/listing.h"

/* Where sections without an address go. Left alone, gdb would pile them up at 0. */
struct parking {
	uint64_t next;
	uint64_t end;
};

/* The kernel's own poison for pointers. */
static const struct parking parking_64bit = { 0xdead000000000000, 0xdeae000000000000 };

/* Below every kernel. */
static const struct parking parking_32bit = { 0x10000000, 0x3e000000 };

#define PARKING_STEP 16

struct script {
	struct export_job *job;
	struct buffer *text;
	struct parking parking[2]; /* by is_64bit */
	struct buffer files; /* for the part that follows loads */
	bool has_address;
	size_t lacking_data; /* modules */
	size_t lacking_code;
	size_t lacking_dwarf;
};

static bool is_allocated(const struct module *module, uint32_t section)
{
	return module->object->sections[section].flags & SHF_ALLOC;
}

/* A base from --load can be anywhere. */
static void park_beyond(struct script *script, const struct module *module)
{
	struct parking *parking = &script->parking[module->object->is_64bit];

	for (uint32_t i = 1; i < module->object->section_count; i++) {
		const struct placement *place = &module->layout.sections[i];

		if (is_resident(module, i) && place->address < parking->end)
			parking->next = MAX(parking->next,
					    add_saturating(place->address, place->size));
	}
}

/* Returns 0 if there is no room. */
static uint64_t park(struct parking *parking, const struct object_section *section)
{
	uint64_t address = round_up(parking->next, MAX(section->alignment, PARKING_STEP));

	if (address >= parking->end || section->size >= parking->end - address)
		return 0;
	parking->next = address + section->size + 1;
	return address;
}

/* Fills @addresses by header index. False if the sections are too large to park. */
static bool assign_addresses(struct script *script, const struct module *module,
			     uint64_t *addresses)
{
	struct parking parking = script->parking[module->object->is_64bit];

	for (uint32_t i = 1; i < module->object->section_count; i++) {
		if (!is_allocated(module, i))
			continue;
		if (is_resident(module, i))
			addresses[i] = module->layout.sections[i].address;
		else
			addresses[i] = park(&parking, &module->object->sections[i]);
		if (!addresses[i])
			return false;
	}
	script->parking[module->object->is_64bit] = parking;
	return true;
}

enum section_state {
	PLACED,
	UNKNOWN_CODE,
	UNKNOWN_DATA,
	FREED,
	PER_CPU,
	DISCARDED,
};

static enum section_state state_of(const struct module *module, uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];

	if (!place->loaded)
		return DISCARDED;
	if (is_resident(module, section))
		return PLACED;
	if (place->region == KMODMAP_REGION_PERCPU)
		return PER_CPU;
	if (module_section_state(module, section) == KMODMAP_STATE_FREED)
		return FREED;
	return place->code ? UNKNOWN_CODE : UNKNOWN_DATA;
}

/* Names the sections that are parked for one cause, and returns whether there are any. */
static bool add_comment(struct buffer *text, const struct module *module, enum section_state cause,
			const char *title)
{
	bool any = false;

	for (uint32_t i = 1; i < module->object->section_count; i++) {
		if (!is_allocated(module, i) || !module->object->sections[i].size ||
		    state_of(module, i) != cause)
			continue;
		if (!any)
			buffer_printf(text, "#   parked, %s:", title);
		buffer_add_string(text, " ");
		add_word(text, module->object->sections[i].name);
		any = true;
	}
	/* A backslash at the end would carry the comment on into the next line. */
	if (any)
		buffer_add_string(text, ";\n");
	return any;
}

static void add_comments(struct script *script, const struct module *module)
{
	struct buffer *text = script->text;

	buffer_add_string(text, "\n# ");
	add_word(text, module->name);
	buffer_add_string(text, ":\n");
	script->lacking_code += add_comment(text, module, UNKNOWN_CODE,
					    "code at an unknown address");
	script->lacking_data += add_comment(text, module, UNKNOWN_DATA,
					    "data at an unknown address");
	add_comment(text, module, FREED, "freed after loading");
	add_comment(text, module, PER_CPU, "one copy for each CPU");
	add_comment(text, module, DISCARDED, "never loaded");
}

static bool has_address(const struct module *module)
{
	if (!module_has_layout(module))
		return false;
	for (uint32_t i = 1; i < module->object->section_count; i++)
		if (is_resident(module, i))
			return true;
	return false;
}

static int add_module(struct script *script, const struct module *module)
{
	AUTO(free) uint64_t *addresses = calloc(module->object->section_count, sizeof(*addresses));
	SCOPED(gdb_file_release) struct gdb_file file = {};

	if (!addresses)
		return -ENOMEM;
	if (!assign_addresses(script, module, addresses)) {
		export_leave_out(script->job, module, "its sections are too large to park");
		return 0;
	}

	int err = gdb_file_prepare(script->job, module, &file);

	if (err)
		return err;
	script->has_address |= has_address(module);
	script->lacking_dwarf += file.dwarf_misplaced;
	add_comments(script, module);
	gdb_add_command(script->text, module, &file, addresses);
	gdb_follow_note_file(&script->files, module->name, &file);
	return 0;
}

static int add_module_without_file(struct script *script, const struct module *module)
{
	SCOPED(gdb_file_release) struct gdb_file file = {};
	int err = gdb_file_from_memory(script->job, module, &file);

	if (err || !file.path)
		return err;
	script->has_address = true;
	buffer_add_string(script->text, "\n# ");
	add_word(script->text, module->name);
	buffer_add_string(script->text, " has no usable file; these symbols are from memory:\n");
	gdb_add_image_command(script->text, &file, 0);
	gdb_follow_note_file(&script->files, module->name, &file);
	return 0;
}

/* Says it both in the script and as a warning. */
static void add_note(struct script *script, size_t count, const char *what, const char *rest)
{
	struct error note;

	if (!count)
		return;
	error_set(&note, "the %s of %zu module%s %s", what, count, count == 1 ? "" : "s", rest);
	log_warning(script->job->boot->log, "%s", note.message);
	buffer_printf(script->text, "\n# Note: %s.\n", note.message);
}

static void tell_what_is_lacking(struct script *script)
{
	add_note(script, script->lacking_code, "code",
		 "is parked at unmapped addresses, where no breakpoint is hit; a --root with "
		 "sys/module/*/sections would place it");
	add_note(script, script->lacking_data, "data",
		 "is parked at unmapped addresses, so gdb cannot show its variables: the base does "
		 "not tell where it lies; a --root with sys/module/*/sections would place it, and "
		 "so may --kallsyms");
	add_note(script, script->lacking_dwarf, "DWARF",
		 "is not used, as gdb would misplace it; for source lines and variables, name a "
		 "folder for mended copies with --output-dir");
}

static void script_release(struct script *script)
{
	buffer_release(&script->files);
}

int export_gdb(struct export_job *job, struct buffer *text)
{
	SCOPED(script_release)
	struct script script = {
		.job = job,
		.text = text,
		.parking = { parking_32bit, parking_64bit },
	};
	bool worthwhile = job->follow;
	int err = job->follow ? gdb_follow_check(job) : 0;

	buffer_add_string(text,
			  "# Kernel modules for gdb's \"source\" command, written by kmodmap.\n"
			  "# A parked section has a made-up address outside the kernel.\n");
	if (!err && (!job->named || job->follow))
		err = gdb_add_kernel(job, text, &script.has_address);
	if (err)
		return err;

	array_for_each(module, &job->modules) {
		worthwhile |= (*module)->load->memory != NULL;
		if (!has_address(*module))
			continue;
		park_beyond(&script, *module);
		worthwhile = true;
	}
	if (!worthwhile && !script.has_address)
		return export_fail_empty(job);
	array_for_each(module, &job->modules)
		if (!err && (*module)->file->status == KMODMAP_STATUS_OK)
			err = add_module(&script, *module);
		else if (!err)
			err = add_module_without_file(&script, *module);
	if (err || (!script.has_address && !job->follow))
		return err ?: export_fail_empty(job);
	tell_what_is_lacking(&script);
	return job->follow ? gdb_add_follower(job, &script.files, text) : 0;
}
