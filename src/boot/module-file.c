// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/module-file.h"

#include "boot/evidence.h"
#include "boot/module-check.h"
#include "boot/results.h"
#include "files/file-release.h"
#include "files/named-file.h"

static void release_file(void *file)
{
	free(((struct module_file *)file)->observed);
}

static const struct saved_module *saved_of(const struct boot *boot, const struct load *load)
{
	static const struct saved_module nothing;
	const struct saved_module *saved = table_get(&boot->saved->modules, load->name);

	return saved && !load->file ? saved : &nothing;
}

/* If sysfs has another build of one recorded module, it may have another of this one too. */
static int check_shown_ids(const struct boot *boot, struct module_file *file)
{
	array_for_each(other, &boot->loads.modules) {
		struct build_id shown;

		if (!(*other)->record || !(*other)->build_id.size || !load_is_current(*other))
			continue;
		if (boot_read_build_id(boot, (*other)->name, &shown))
			return -ENOMEM;
		if (build_id_conflicts(&(*other)->build_id, &shown))
			facts_add(&file->facts, FACT_LOAD_DISPUTED,
				  "sysfs has other builds of modules than the recording; give a "
				  "--root that was saved with it");
	}
	return 0;
}

/* With what is known of the load, and no file yet. NULL if memory ran out. */
static struct module_file *new_file(const struct boot *boot, const struct load *load)
{
	struct module_file *file = result_pool_alloc(&boot->results->pool, sizeof(*file),
						     release_file);
	struct build_id shown = {};

	if (!file || (load_is_current(load) && boot_read_build_id(boot, load->name, &shown)))
		return NULL;

	/* The load's own ID wins. If the kernel now shows another, the module was replaced since.
	 */
	file->build_id = load->build_id.size ? load->build_id : shown;
	if (shown.size && !load->build_id.size && check_shown_ids(boot, file))
		return NULL;
	file->is_replaced = build_id_conflicts(&file->build_id, &shown);
	file->load = load;
	file->base = load->kind == LOAD_MODULE ? load_base(load) : 0;
	file->size = load->size;
	facts_add(&file->facts, FACT_LOAD_DISPUTED, load->why_doubted);
	if (saved_of(boot, load)->assumed)
		facts_add(&file->facts, FACT_SAVED_DOUBT,
			  boot_reason(boot, "%s", saved_of(boot, load)->assumed));
	return file;
}

static void lack_file(struct module_file *file, const char *reason)
{
	file->status = KMODMAP_STATUS_NO_FILE;
	file->reason = reason;
}

/* Returns whether the facts so far leave the file usable. */
static bool is_usable(struct module_file *file)
{
	struct trust trust = trust_in_file(&file->facts);

	if (trust.status != KMODMAP_STATUS_OK) {
		file->status = trust.status;
		file->reason = trust.why;
	}
	return file->status == KMODMAP_STATUS_OK;
}

static void check_identity(const struct boot *boot, struct module_file *file)
{
	const struct object *object = file->stored->object;

	if (build_id_matches(&file->build_id, &object->build_id))
		file->facts.set |= FACT(BUILD_ID_MATCHES);
	if (build_id_conflicts(&file->build_id, &object->build_id))
		facts_add(&file->facts, FACT_OTHER_BUILD,
			  boot_reason(boot,
				      "%s has build ID %s, but the loaded module has %s; name the "
				      "file of that build",
				      object->path, build_id_text(&object->build_id).hex,
				      build_id_text(&file->build_id).hex));
	if (!object->is_64bit && file->load->start > UINT32_MAX)
		facts_add(
			&file->facts, FACT_OTHER_BUILD,
			boot_reason(boot,
				    "%s is for a 32-bit kernel, but the base is a 64-bit address; "
				    "name the right file with --module-dir",
				    object->path));
}

/* The reasons name no module, so that one warning serves for all that share the cause. */
static const char *what_would_verify(const struct boot *boot, const struct object *object)
{
	if (boot->kernel.release_is_disputed)
		return "the module files are not of the recording's release; leave --release out";
	if (!boot->kernel.release && module_is_installed(object, NULL))
		return "nothing shows that the module files are of this kernel's build; give its "
		       "release with --release, or its --kallsyms";
	return "a module may have been rebuilt since it was loaded; its --kallsyms, or a --root "
	       "with sys/module, would show that";
}

static void check_release(const struct boot *boot, struct module_file *file)
{
	const struct object *object = file->stored->object;
	const struct load *load = file->load;
	const char *release = boot->kernel.release;
	struct file_release own = file_release_of(object);
	bool is_listed = release && load_is_in_kernel(load) && load->origin != ORIGIN_USER;

	file->is_foreign = saved_of(boot, load)->foreign ||
			   (!is_listed && !file_release_is(own, boot->places.release) &&
			    !(file->facts.set & FACT(BUILD_ID_MATCHES)));
	facts_add(&file->facts, FACT_UNVERIFIED, what_would_verify(boot, object));
	if (release && own.length && !file_release_is(own, release) &&
	    (load_is_in_kernel(load) || !load->file))
		facts_add(&file->facts, FACT_OTHER_RELEASE,
			  boot_reason(boot,
				      "module files are built for %.*s, but the kernel is %s; name "
				      "that kernel's files, or its --kallsyms to check these",
				      (int)own.length, own.text, release));

	bool is_named = load->origin == ORIGIN_USER || (load->file && !load_is_in_kernel(load));

	/* The user's word is about the inputs' boot, and not about the others of a log. */
	if (load->kind == LOAD_INFERRED)
		file->facts.set |= FACT(INFERRED);
	else if (is_named && !boot->files_only)
		file->facts.set |= FACT(USER_VOUCHES);
	else if (boot_sure_release(boot) && trust_would_count(&file->facts, FACT_UNVERIFIED) &&
		 module_is_installed(object, boot_sure_release(boot)))
		file->facts.set |= FACT(INSTALLED);
}

static int check_file(const struct boot *boot, struct module_file *file, struct stored_file *stored)
{
	struct error cause;

	file->stored = stored;
	check_identity(boot, file);
	check_release(boot, file);
	if (!is_usable(file))
		return 0;

	int err = stored->damage ? fail(&cause, ENOEXEC, "%s", stored->damage) :
				   file_observe(boot, file);

	if (!err && is_usable(file))
		err = file_check_fit(boot, file, &cause);
	if (!err || err == -ENOMEM)
		return err;
	lack_file(file,
		  boot_reason(boot, "%s; name a sound copy with --module-dir", cause.message));
	return 0;
}

static int publish(const struct boot *boot, struct module_file *file)
{
	struct load_results *results = results_of_load(boot, file->load);

	if (!results || (!is_usable(file) && file_check_first_function(boot, file)))
		return -ENOMEM;
	results->file = file;
	return 0;
}

/* A snapshot holds no rejected files, but says what they showed. */
static int take_found(const struct boot *boot, struct module_file *file,
		      const struct found_module *found)
{
	const struct saved_module *saved = saved_of(boot, file->load);
	const char *why_saved = saved->wrong_file ?: saved->unusable ?: saved->missing;
	const char *why = found->absent && why_saved ? why_saved : found->reason;

	why = why ? boot_reason(boot, "%s", why) : NULL;
	if (found->absent && !why_saved && boot->kernel.list_origin &&
	    !load_is_in_kernel(file->load))
		why = boot_reason(boot,
				  "no file for %s, and no module of that name is loaded; check the "
				  "spelling, or name its file with --module-file",
				  file->load->name);
	if (found->status == KMODMAP_STATUS_OK) {
		facts_add(&file->facts, FACT_RIVAL_FILE, why);
		return check_file(boot, file, found->file);
	}
	if (found->absent ? !!saved->wrong_file : found->status == KMODMAP_STATUS_WRONG_FILE)
		facts_add(&file->facts, FACT_OTHER_BUILD, why);
	else
		lack_file(file, why);
	file->is_absent = found->absent && !saved->unusable && !saved->wrong_file;
	return 0;
}

typedef ARRAY(struct module_file *) file_array;

static int search_for_files(const struct boot *boot, const file_array *files)
{
	AUTO(free) struct wanted_module *wanted = calloc(files->count, sizeof(*wanted));
	AUTO(free) struct found_module *found = calloc(files->count, sizeof(*found));

	if (!wanted || !found)
		return -ENOMEM;

	for (size_t i = 0; i < files->count; i++) {
		const struct load *load = files->items[i]->load;
		const struct record *record = load->record;

		wanted[i] = (struct wanted_module){
			.name = load->name,
			.recorded_path = record && record->path[0] == '/' ? record->path : NULL,
			.build_id = files->items[i]->build_id,
			.machine = saved_of(boot, load)->foreign ? 0 : boot->kernel.machine,
			.debug_search = boot->debug_search,
		};
	}

	int err = finder_open(boot->finder, wanted, found, files->count);

	for (size_t i = 0; i < files->count; i++) {
		err = err ?: take_found(boot, files->items[i], &found[i]);
		err = err ?: publish(boot, files->items[i]);
		free(found[i].reason);
	}
	return err;
}

static int open_named_file(const struct boot *boot, struct module_file *file)
{
	struct stored_file *stored;
	struct error cause;
	int err = named_file_open(boot->inputs->store, file->load->file, &stored, &cause);

	if (!err || err == -ENOMEM)
		return err ?: check_file(boot, file, stored);
	lack_file(file, boot_reason(boot, "%s", cause.message));
	return 0;
}

/* The file from before a refresh serves, unless the module now shows signs of a rebuild. */
static int try_previous_file(const struct boot *boot, const struct load *load)
{
	struct module_file *file = new_file(boot, load);

	if (!file || check_file(boot, file, load->previous_file))
		return -ENOMEM;
	if (file->status != KMODMAP_STATUS_OK ||
	    (file->facts.why[FACT_MISFIT] && trust_would_count(&file->facts, FACT_MISFIT)))
		return 0;
	return publish(boot, file);
}

int boot_prefetch(const struct boot *boot, const load_list *loads)
{
	SCOPED(array_release) file_array sought = {};

	array_for_each(entry, loads) {
		const struct load *load = *entry;
		const struct load_results *results = results_of_load(boot, load);

		if (!results ||
		    (!results->file && load->previous_file && try_previous_file(boot, load)))
			return -ENOMEM;
		if (results->file)
			continue;

		struct module_file *file = new_file(boot, load);

		if (!file || (load->file ? open_named_file(boot, file) || publish(boot, file) :
					   array_push(&sought, file)))
			return -ENOMEM;
	}
	return sought.count ? search_for_files(boot, &sought) : 0;
}

const struct module_file *boot_module_file(const struct boot *boot, const struct load *load)
{
	if (boot_prefetch(boot, &(load_list){ &load, 1, 0 }))
		return NULL;
	return results_of_load(boot, load)->file;
}
