// SPDX-License-Identifier: LGPL-2.1-or-later
#include "machine/evidence.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "input/module-name.h"
#include "machine/boot.h"
#include "machine/kallsyms.h"
#include "machine/recording.h"
#include "machine/system.h"

struct gathering {
	struct machine *machine;
	struct landmarks known;
	bool has_inputs; /* besides the root */
	struct error *error;
};

static void gathering_release(struct gathering *gathering)
{
	landmarks_release(&gathering->known);
}

/* Returns 1 if an input fits those before it, and 0 after a warning if not. */
static int admit(struct gathering *gathering, const char *name, const struct landmarks *marks)
{
	struct error difference;

	gathering->has_inputs = true;
	if (landmarks_compare(&gathering->known, marks, &difference) != BOOT_DIFFERENT)
		return landmarks_merge(&gathering->known, marks) ?: 1;

	log_warning(gathering->machine->log,
		    "%s is from another boot than the other inputs and is not used: there %s", name,
		    difference.message);
	return 0;
}

static bool overlaps(const struct module *module, const struct listed_module *listed)
{
	return module->base && listed->base && module->size && listed->size &&
	       (listed->base - module->base < module->size ||
		module->base - listed->base < listed->size);
}

static bool is_listed(const module_list *list, const char *name)
{
	array_for_each(listed, list)
		if (streq(listed->name, name))
			return true;
	return false;
}

/* A recording has no event for unloading, so nothing says when the addresses changed hands. */
static int doubt_predecessors(struct machine *machine, const module_list *list, struct module *late)
{
	const struct listed_module listed = { .base = late->base, .size = late->size };

	array_for_each(entry, &machine->modules) {
		struct module *gone = *entry;

		if (gone->origin != ORIGIN_RECORDING || !overlaps(gone, &listed) ||
		    is_listed(list, gone->name))
			continue;
		gone->suspicion = late->suspicion = arena_printf(
			&machine->arena,
			"%s was unloaded and %s loaded in its place, and the recording does not say when",
			gone->name, late->name);
		if (!gone->suspicion)
			return -ENOMEM;
	}
	return 0;
}

static int merge_listed(struct machine *machine, const module_list *list,
			const struct listed_module *listed)
{
	struct module *module = machine_find_module(machine, listed->name);

	if (!module) {
		bool late = machine->recording && recording_modules(machine->recording)->count;
		int err = machine_add_module(machine, listed, late ? ORIGIN_LATE : ORIGIN_LIST,
					     &module);

		return err || !late ? err : doubt_predecessors(machine, list, module);
	}
	if (listed->base) {
		module->base = listed->base;
		module->base_may_be_text = false;
	}
	module->size = listed->size;
	module->life = listed->life;
	return 0;
}

/* A base from --load says nothing about what the kernel shows. */
static bool lacks_all_bases(const struct machine *machine)
{
	bool lacks_any = false;

	array_for_each(module, &machine->modules) {
		if ((*module)->base && (*module)->origin != ORIGIN_LOAD)
			return false;
		lacks_any |= !(*module)->base;
	}
	return lacks_any;
}

static int merge_list(struct machine *machine, const module_list *list)
{
	array_for_each(listed, list)
		if (merge_listed(machine, list, listed))
			return -ENOMEM;

	machine->has_list = true;
	machine->hidden = lacks_all_bases(machine);
	return 0;
}

static int take_recording(struct gathering *gathering)
{
	struct machine *machine = gathering->machine;

	if (!machine->settings->perf.path)
		return 0;

	int err = recording_open(machine, gathering->error);

	if (err)
		return err;
	gathering->has_inputs = true;

	array_for_each(entry, &machine->modules) {
		const struct module *module = *entry;

		err = module->base_may_be_text ?
			      landmarks_add_code(&gathering->known, module->name, module->base) :
			      landmarks_add_base(&gathering->known, module->name, module->base);
		if (err)
			return err;
	}

	const struct perf_mapping *image = recording_image(machine->recording);

	if (!image)
		return 0;
	return landmarks_add_kernel(&gathering->known, image->reference, image->reference_address);
}

int evidence_open_file(struct machine *machine, const char *path, const char **name,
		       struct object **object, struct error *error)
{
	AUTO(object_free) struct object *file = NULL;
	struct module_name spelt;
	int err = object_open(path, &file, error);
	const char *own_name = err ? NULL : object_modinfo(file, "name");

	if ((own_name && module_name_set(&spelt, own_name, strlen(own_name))) ||
	    module_name_from_path(&spelt, path))
		*name = arena_strdup(&machine->arena, spelt.text);
	else
		*name = path_basename(path);
	if (err || !*name)
		return *name ? err : -ENOMEM;

	if (file->type != ET_REL)
		return fail(error, ENOEXEC,
			    "%s: not a kernel module; for a kernel image use --vmlinux", path);
	if (file->debug_only)
		return fail(error, ENOEXEC,
			    "%s: holds only debug data; name the module itself, and this file's "
			    "folder with --debug-dir",
			    path);
	*object = TAKE(file);
	return 0;
}

static int take_load(struct gathering *gathering, const struct load *load)
{
	AUTO(object_free) struct object *object = NULL;
	struct machine *machine = gathering->machine;
	struct listed_module listed = { .base = load->base };
	struct error cause;
	int fault = evidence_open_file(machine, load->file, &listed.name, &object, &cause);
	struct module *module;

	if (fault == -ENOMEM)
		return fault;
	gathering->has_inputs = true;

	const struct module *old = machine_find_module(machine, listed.name);

	if (old && old->origin == ORIGIN_LOAD)
		return fail(gathering->error, EINVAL, "%s: --load names the module %s twice",
			    load->file, listed.name);
	if (old && old->base != load->base && !old->base_may_be_text)
		log_warning(machine->log, "%s: --load overrides another base in the recording",
			    load->file);
	if (machine_add_module(machine, &listed, ORIGIN_LOAD, &module) ||
	    landmarks_add_base(&gathering->known, module->name, module->base))
		return -ENOMEM;
	if (old)
		module->build_id = old->build_id;
	if (fault)
		return module_reject(machine, module, KMODMAP_STATUS_NO_FILE, "%s", cause.message);

	module->object = TAKE(object);
	return 0;
}

/* A file that the user named may be a pipe, as with <(ssh host cat /proc/modules). */
static int open_named(const char *path, struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	return fd < 0 ? fail_errno(error, path) : fd;
}

static int take_saved_list(struct gathering *gathering, const char *path)
{
	SCOPED(landmarks_release) struct landmarks marks = {};
	SCOPED(array_release) module_list list = {};
	struct machine *machine = gathering->machine;
	AUTO(close) int fd = open_named(path, gathering->error);

	if (fd < 0)
		return fd;

	int result = module_list_read(fd, path, machine->log, &machine->arena, &list,
				      gathering->error);

	result = result ?: landmarks_add_list(&marks, &list);
	result = result ?: admit(gathering, path, &marks);
	return result > 0 ? merge_list(machine, &list) : result;
}

static int take_saved_kallsyms(struct gathering *gathering, const char *path)
{
	SCOPED(landmarks_release) struct landmarks marks = {};
	struct machine *machine = gathering->machine;
	AUTO(close) int fd = open_named(path, gathering->error);

	if (fd < 0)
		return fd;

	int result = kallsyms_read(fd, path, machine->log, &machine->kallsyms, gathering->error);

	result = result ?: landmarks_add_kallsyms(&marks, &machine->kallsyms);
	result = result ?: admit(gathering, path, &marks);
	if (result <= 0)
		kallsyms_release(&machine->kallsyms);
	machine->kallsyms_read = result > 0;
	return MIN(result, 0);
}

/* perf record --kcore saves a kallsyms of the recording's own boot. */
static int take_kcore_dir(struct gathering *gathering)
{
	struct machine *machine = gathering->machine;
	const char *directory = machine->recording ? recording_kcore_dir(machine->recording) : NULL;

	if (!directory || machine->kallsyms_read)
		return 0;

	int err = kallsyms_read_inside(machine, directory, "kallsyms", &machine->kallsyms);

	machine->kallsyms_read = machine->kallsyms.symbols.count > 0;
	return err;
}

/* Returns 1 if the root has a module list, and 0 if not. */
static int read_root_list(struct gathering *gathering, module_list *list)
{
	struct machine *machine = gathering->machine;
	struct host_path path;

	if (root_resolve(machine->settings->root, &path, "proc/modules"))
		return 0;

	AUTO(close) int fd = file_open_regular(path.text, gathering->error);
	int err = fd < 0 ? fd :
			   module_list_read(fd, path.text, machine->log, &machine->arena, list,
					    gathering->error);

	if (!err || err == -ENOMEM || !gathering->has_inputs)
		return err ?: 1;
	log_warning(machine->log, "%s", gathering->error->message);
	list->count = 0;
	return 0;
}

static int add_sysfs_landmarks(struct gathering *gathering, struct landmarks *marks)
{
	SCOPED(array_release) sysfs_sections sections = {};
	SCOPED(array_release) string_array names = {};
	const char *root = gathering->machine->settings->root;

	if (sysfs_list_modules(root, &marks->arena, &names))
		return -ENOMEM;

	array_for_each(name, &names) {
		sections.count = 0;
		if (table_get(&gathering->known.by_name, *name) &&
		    sysfs_read_sections(root, *name, &marks->arena, &sections))
			return -ENOMEM;
		array_for_each(section, &sections)
			if (strstr(section->name, ".text") &&
			    !starts_with(section->name, ".init") &&
			    landmarks_add_code(marks, *name, section->address))
				return -ENOMEM;
	}
	return 0;
}

/* Reads no more of the root than it takes to compare it with the other inputs. */
static int add_root_landmarks(struct gathering *gathering, const module_list *list,
			      struct landmarks *marks, struct kallsyms *symbols)
{
	struct machine *machine = gathering->machine;
	int err = landmarks_add_list(marks, list);
	bool has_bases = marks->all.count > 0;

	if (!err && (!has_bases || machine->recording || machine->kallsyms_read)) {
		err = kallsyms_read_inside(machine, machine->settings->root, "proc/kallsyms",
					   symbols);
		err = err ?: landmarks_add_kallsyms(marks, symbols);
	}
	return err || has_bases ? err : add_sysfs_landmarks(gathering, marks);
}

/* Returns 1 if the root's proc and sys are of the same boot as the other inputs, and 0 if not. */
static int admit_root(struct gathering *gathering, const module_list *list, const char *release)
{
	SCOPED(landmarks_release) struct landmarks marks = {};
	SCOPED(kallsyms_release) struct kallsyms symbols = {};
	struct machine *machine = gathering->machine;
	const struct settings *settings = machine->settings;
	bool is_host = streq(settings->root, "/");
	enum boot_match match = BOOT_DIFFERENT;
	struct error difference;

	if (settings->other_boot || (is_host && machine->recording && settings->perf.guest))
		return 0;
	if (release && machine->release && !streq(release, machine->release)) {
		error_set(&difference, "the release is %s, not %s", release, machine->release);
	} else if (!gathering->has_inputs) {
		return 1;
	} else {
		if (add_root_landmarks(gathering, list, &marks, &symbols))
			return -ENOMEM;
		match = landmarks_compare(&gathering->known, &marks, &difference);
	}

	/* Naming a root vouches for it. Files from elsewhere are no news to the running system. */
	if (is_host && match != BOOT_SAME)
		return 0;
	if (match == BOOT_DIFFERENT) {
		log_warning(
			machine->log,
			"proc and sys in %s are from another boot than the other inputs and are "
			"not used: there %s",
			settings->root, difference.message);
		return 0;
	}
	if (!machine->kallsyms_read && symbols.symbols.count) {
		machine->kallsyms = symbols;
		machine->kallsyms_read = true;
		symbols = (struct kallsyms){};
	}
	return 1;
}

/* A saved list names neither a release nor build IDs. Its sizes are all that shows another build.
 */
static void compare_sizes(struct machine *machine, const module_list *list)
{
	array_for_each(listed, list) {
		struct module *module = machine_find_module(machine, listed->name);

		if (module && module->origin == ORIGIN_LIST && module->life == MODULE_LIVE &&
		    listed->life == MODULE_LIVE && module->size && listed->size)
			module->resized = module->size != listed->size;
	}
}

static int take_root(struct gathering *gathering, bool has_saved_list)
{
	SCOPED(array_release) module_list list = {};
	struct machine *machine = gathering->machine;
	const char *release;
	int has_list = system_read_release(machine, &release) ?: read_root_list(gathering, &list);
	int admitted = has_list < 0 ? has_list : admit_root(gathering, &list, release);

	machine->tree = machine->release ?: release;
	if (!machine->settings->module_dirs.count && !machine->settings->release)
		compare_sizes(machine, &list);
	if (admitted <= 0) {
		snapshot_manifest_release(&machine->saved);
		return admitted;
	}

	machine->root_is_this_boot = true;
	machine->release = machine->tree;
	return has_list && !has_saved_list ? merge_list(machine, &list) : 0;
}

static int check_directory(const char *path, struct error *error)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return fail_errno(error, path);
	return S_ISDIR(status.st_mode) ? 0 : fail(error, ENOTDIR, "%s: not a directory", path);
}

static int check_directories(const struct settings *settings, struct error *error)
{
	int err = check_directory(settings->root, error);

	array_for_each(directory, &settings->module_dirs)
		err = err ?: check_directory(*directory, error);
	array_for_each(directory, &settings->debug_dirs)
		err = err ?: check_directory(*directory, error);
	return err;
}

int evidence_gather(struct machine *machine, struct error *error)
{
	SCOPED(gathering_release) struct gathering gathering = { machine, .error = error };
	const struct settings *settings = machine->settings;
	int err = check_directories(settings, error);

	if (!err)
		err = snapshot_read_manifest(settings->root, &machine->arena, &machine->saved,
					     error);
	err = err ?: take_recording(&gathering);
	if (settings->release)
		machine->release = settings->release;
	array_for_each(load, &settings->loads)
		err = err ?: take_load(&gathering, load);
	if (!err && settings->proc_modules)
		err = take_saved_list(&gathering, settings->proc_modules);
	if (!err && settings->kallsyms)
		err = take_saved_kallsyms(&gathering, settings->kallsyms);
	err = err ?: take_kcore_dir(&gathering);
	return err ?: take_root(&gathering, settings->proc_modules != NULL);
}
