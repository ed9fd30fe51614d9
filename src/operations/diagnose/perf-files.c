// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/diagnose/perf-files.h"

#include "base/text.h"
#include "files/root.h"
#include "formats/text/module-name.h"

static int blame(struct fault *fault, enum kmodmap_cause cause)
{
	fault->naming = LEFT_UNKNOWN;
	fault->cause = cause;
	return 0;
}

/* perf goes by the ending, and knows gzip and xz. */
static bool has_unknown_compression(const char *path)
{
	return ends_with(path, ".zst");
}

static bool is_in_perf_cache(const struct boot *boot, const struct build_id *id)
{
	struct build_id_text text = build_id_text(id);
	const char *cache = boot->places.perf_cache;
	struct host_path path;

	return cache && id->size &&
	       !root_resolve(cache, &path, ".build-id/%.2s/%s", text.hex, text.hex + 2);
}

static int check_recorded_file(const struct boot *boot, const struct module *module,
			       const struct record *record, struct fault *fault)
{
	AUTO(object_free) struct object *other = NULL;
	const struct object *file = module->object;
	struct host_path path;
	struct error ignored;

	if (root_resolve(boot->settings->root, &path, "%s", record->path))
		return blame(fault, KMODMAP_CAUSE_MISSING_FILE);
	if (has_unknown_compression(record->path))
		return blame(fault, KMODMAP_CAUSE_COMPRESSION);

	if (!file || !streq(file->path, path.text)) {
		int err = object_open_parts(path.text, OBJECT_HEADERS, &other, &ignored);

		if (err)
			return err == -ENOMEM ? err : blame(fault, KMODMAP_CAUSE_MISSING_FILE);
		file = other;
	}
	if (build_id_conflicts(&record->build_id, &file->build_id))
		return blame(fault, KMODMAP_CAUSE_WRONG_FILE);

	/* With no recorded ID to warn it, perf takes its names from another build. */
	if (module->file->status == KMODMAP_STATUS_WRONG_FILE ||
	    (module->object && build_id_conflicts(&module->object->build_id, &file->build_id))) {
		fault->naming = MISNAMED;
		fault->cause = KMODMAP_CAUSE_WRONG_FILE;
	}
	return 0;
}

static int judge_tree_file(const struct module *module, enum kmodmap_status status,
			   const struct object *file, struct fault *fault)
{
	struct module_name name;

	if (status == KMODMAP_STATUS_WRONG_FILE)
		return blame(fault, KMODMAP_CAUSE_WRONG_FILE);
	if (status != KMODMAP_STATUS_OK || !file || !module_name_from_path(&name, file->path) ||
	    !streq(name.text, module->name))
		return blame(fault, KMODMAP_CAUSE_MISSING_FILE);
	return has_unknown_compression(file->path) ? blame(fault, KMODMAP_CAUSE_COMPRESSION) : 0;
}

/* When it starts to record, perf looks for each module's name in lib/modules. */
static int check_tree(struct perf_files *files, const struct boot *boot,
		      const struct module *module, struct fault *fault)
{
	const struct wanted_module wanted = {
		.name = module->name,
		.build_id = module->file->build_id,
		.machine = boot->kernel.machine,
	};
	struct found_module found = {};

	if (!module->load->file && !boot->settings->module_dirs.count)
		return judge_tree_file(module, module->file->status, module->object, fault);

	files->places = boot->places;
	files->places.directories = NULL;

	int err = files->finder ? 0 : finder_new(&files->places, &files->finder);

	err = err ?: finder_open(files->finder, &wanted, &found, 1);
	if (!err)
		err = judge_tree_file(module, found.status, found.file ? found.file->object : NULL,
				      fault);
	free(found.reason);
	return err;
}

int perf_files_check(struct perf_files *files, const struct boot *boot, const struct module *module,
		     const struct record *record, struct fault *fault)
{
	if (module->file->status == KMODMAP_STATUS_OK &&
	    is_in_perf_cache(boot, record ? &record->build_id : &module->file->build_id))
		return 0;
	if (record && record->path[0] == '/')
		return check_recorded_file(boot, module, record, fault);

	int err = check_tree(files, boot, module, fault);

	/* A record with no path: the file was not there then, and perf does not look again. */
	if (!err && record && fault->naming == NAMED_RIGHTLY)
		return blame(fault, KMODMAP_CAUSE_MISSING_FILE);
	return err;
}

void perf_files_release(struct perf_files *files)
{
	finder_free(files->finder);
}
