// SPDX-License-Identifier: LGPL-2.1-or-later
/* The ELF files of a snapshot, each where a search of the root will come across it. */
#include <inttypes.h>

#include "base/partial-file.h"
#include "files/file-release.h"
#include "files/tree.h"
#include "formats/text/module-name.h"
#include "operations/snapshot/snapshot-parts.h"
#include "operations/writing/listing.h"

#define DEBUG_TREE "usr/lib/debug"
#define SYSTEM_MAP "boot/System.map"

static const char *suffix_of(const struct object *object)
{
	if (!object->compression)
		return "";
	if (streq(object->compression, "xz"))
		return ".xz";
	return streq(object->compression, "zstd") ? ".zst" : ".gz";
}

/* The file stays as it was found, and @stem gets the suffix of its compression. */
static int save_object(struct snapshot *snapshot, const struct object *object, const char *stem)
{
	SCOPED(bytes_release) struct bytes file = {};
	AUTO(object_free) struct object *now = NULL;
	int err = file_load(object->path, &file, snapshot->error);

	err = err ?: snapshot_put(snapshot, file.data, file.size, "%s%s", stem, suffix_of(object));
	err = err ?: object_parse(object->path, &file, &now, snapshot->error);
	if (!err && !object_is_same_build(object, now))
		return fail(snapshot->error, ESTALE,
			    "%s: the file has changed since it was first read", object->path);
	return err;
}

static int save_debug_files(struct snapshot *snapshot, const struct module *module,
			    const char *stem)
{
	AUTO(object_free) struct object *shared = NULL;
	AUTO(object_free) struct object *debug = NULL;
	struct debug_search *search = snapshot->boot->debug_search;
	char path[PATH_MAX];
	int err = stored_file_open_dwarf(module->file->stored, search, &debug);

	snprintf(path, sizeof(path), DEBUG_TREE "/%s.debug", stem);
	if (err || !debug)
		return err;
	if (!module->object->has_debug_info)
		err = save_object(snapshot, debug, path);
	err = err ?: shared_file_find(search, debug, &shared);
	if (err || !shared)
		return err;

	struct build_id_text id = build_id_text(&shared->build_id);

	snprintf(path, sizeof(path), DEBUG_TREE "/.build-id/%.2s/%s.debug", id.hex, id.hex + 2);
	return save_object(snapshot, shared, path);
}

static const char *verdict_on(const struct module *module)
{
	if (module->file->status == KMODMAP_STATUS_WRONG_FILE)
		return MANIFEST_WRONG_FILE;
	return module->file->is_absent ? MANIFEST_MISSING : MANIFEST_UNUSABLE;
}

/* What follows the root's modules tree in the file's path, if a search would find it there. */
static const char *place_in_tree(const struct boot *boot, const struct module *module)
{
	const char *path = module->object->path;
	struct module_name name;
	struct tree tree;

	tree_find(&tree, boot->settings->root, boot->places.release);
	if (!tree_holds(&tree, path) || !module_name_from_path(&name, path) ||
	    !streq(name.text, module->name))
		return NULL;

	path += strlen(tree.path.text);
	if (strlen(path) > NAME_MAX || strstr(path, "/.") || strstr(path, "//") ||
	    starts_with(path, "/build/") || starts_with(path, "/source/"))
		return NULL;
	return path;
}

/* A file of the tree keeps its path, since perf and diagnose go by the one in a recording. */
static void name_module_file(const struct snapshot *snapshot, const struct module *module,
			     bool in_doubt, char *stem, size_t size)
{
	const char *place = place_in_tree(snapshot->boot, module);
	const char *folder = module->object->debug_only ? "/kernel/" : "/";

	/* --module-dir reads no manifest, and would take the file for an installed one. */
	if (!place || in_doubt) {
		snprintf(stem, size, "lib/modules/%s%s%s.ko", snapshot->tree.text,
			 in_doubt ? MARK_IN_PATH : folder, file_name_for(module->name).text);
		return;
	}
	snprintf(stem, size, "lib/modules/%s%s", snapshot->tree.text, place);
	if (!ends_with(stem, ".ko"))
		*strrchr(stem, '.') = '\0';
}

/*
 * An installed file that lacks only the kernel's release. The snapshot lacks that too, so the doubt
 * comes back without a note. With one, the --release that it asks for could not end it.
 */
static bool lacks_only_release(const struct boot *boot, const struct module *module,
			       const char *why)
{
	return !boot->kernel.release && why == module->facts.why[FACT_UNVERIFIED] &&
	       module_is_installed(module->object, NULL);
}

static int save_module(struct snapshot *snapshot, const struct module *module)
{
	char stem[sizeof(struct file_name) + NAME_MAX + sizeof("lib/modules/.ko" MARK_IN_PATH)];
	const char *why = why_module_assumed(snapshot->boot, module, ANY_TIME);
	bool in_doubt = why && !lacks_only_release(snapshot->boot, module, why);

	if (in_doubt)
		snapshot_note(snapshot, MANIFEST_ASSUMED, module->name, why);
	if (!module_has_layout(module)) {
		snapshot_note(snapshot, verdict_on(module), module->name, module->file->reason);
		return 0;
	}
	if (module->file->is_foreign)
		snapshot_note(snapshot, MANIFEST_FOREIGN, module->name, NULL);

	name_module_file(snapshot, module, in_doubt, stem, sizeof(stem));

	int err = save_object(snapshot, module->object, stem);

	return err ?: save_debug_files(snapshot, module, stem);
}

static int save_elf_image(struct snapshot *snapshot, const struct module *image)
{
	static const char stem[] = "boot/" KERNEL_IMAGE_NAME;
	char path[sizeof(stem) + sizeof(".zst")];

	snprintf(path, sizeof(path), "%s%s", stem, suffix_of(image->object));
	snapshot_note(snapshot, MANIFEST_IMAGE, path, NULL);

	int err = save_object(snapshot, image->object, stem);

	return err ?: save_debug_files(snapshot, image, stem);
}

/* At this boot's addresses, whichever boot or build tree the symbols came from. */
static int save_system_map(struct snapshot *snapshot)
{
	snapshot_note(snapshot, MANIFEST_IMAGE, SYSTEM_MAP, NULL);
	return snapshot_save_symbols(snapshot, snapshot->symbols.image->map, SYSTEM_MAP);
}

/* Without the recording, nothing else may show how far KASLR moved the image. */
static void note_image(struct snapshot *snapshot)
{
	const struct boot *boot = snapshot->boot;
	uint64_t address = boot->kernel.image.stext ?: boot->kernel.image.text;
	struct facts if_moved = snapshot->symbols.image->facts;
	char digits[32];

	snprintf(digits, sizeof(digits), "%#" PRIx64, address);
	if (address)
		snapshot_note(snapshot, MANIFEST_KERNEL_SYMBOL,
			      boot->kernel.image.stext ? "_stext" : "_text", digits);

	/* That the offset is unknown shows by itself, and a later input may settle it. */
	if_moved.set &= ~FACT(UNMOVED_IMAGE);
	if (trust_in_file(&if_moved).why)
		snapshot_note(snapshot, MANIFEST_ASSUMED, KERNEL_IMAGE_NAME,
			      trust_in_file(&if_moved).why);
}

/* Whatever spoke against the files of these is not saved, so none may pass as firm later. */
static int note_left_out(struct snapshot *snapshot)
{
	SCOPED(table_release) struct table kept = {};

	array_for_each(module, &snapshot->modules)
		if (table_put(&kept, (*module)->name, snapshot))
			return -ENOMEM;
	array_for_each(load, &snapshot->boot->loads.modules)
		if (!table_get(&kept, (*load)->name))
			snapshot_note(snapshot, MANIFEST_ASSUMED, (*load)->name,
				      "the snapshot leaves out modules that have no samples");
	return 0;
}

int snapshot_save_files(struct snapshot *snapshot)
{
	const struct kernel_image *image = snapshot->symbols.image;
	int err = note_left_out(snapshot);

	array_for_each(module, &snapshot->modules)
		err = err ?: save_module(snapshot, *module);
	if (err || (!image->elf && !image->map))
		return err;

	note_image(snapshot);
	if (image->elf)
		return save_elf_image(snapshot, image->elf);
	return save_system_map(snapshot);
}
