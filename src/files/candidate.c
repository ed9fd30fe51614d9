// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/candidate.h"

#include "base/text.h"
#include "files/file-release.h"
#include "formats/text/module-name.h"

static int check_name(const struct object *object, const char *wanted, struct error *cause)
{
	struct module_name own;

	if (!module_name_from_object(&own, object) || streq(own.text, wanted))
		return 0;
	return fail(cause, EINVAL, "%s: holds the module %s, not %s", object->path, own.text,
		    wanted);
}

static int check_machine(const struct object *object, uint16_t machine, struct error *cause)
{
	if (!machine || object->machine == machine)
		return 0;
	return fail(cause, EINVAL,
		    "%s: built for another architecture (ELF machine %u, but the kernel's is %u)",
		    object->path, object->machine, machine);
}

static int check_release(const struct object *object, const char *release, struct error *cause)
{
	struct file_release own = file_release_of(object);

	if (!own.length || file_release_is(own, release))
		return 0;
	return fail(cause, EINVAL, "%s: built for release %.*s, but the kernel is %s", object->path,
		    (int)own.length, own.text, release);
}

static enum verdict judge(const struct object *object, const struct wanted_module *wanted,
			  const char *release, struct error *cause)
{
	if (object->type != ET_REL) {
		error_set(cause, "%s: not a kernel module, as it is not a relocatable ELF file",
			  object->path);
		return VERDICT_UNUSABLE;
	}
	if (build_id_conflicts(&object->build_id, &wanted->build_id)) {
		error_set(cause, "%s: has build ID %s, but the loaded module has %s", object->path,
			  build_id_text(&object->build_id).hex,
			  build_id_text(&wanted->build_id).hex);
		return VERDICT_OTHER_BUILD;
	}
	if (object->debug_only && (!wanted->debug_search || !object->symtab)) {
		error_set(cause, "%s: holds only debug data, not the module itself", object->path);
		return VERDICT_UNUSABLE;
	}
	if (build_id_matches(&object->build_id, &wanted->build_id))
		return object->debug_only ? VERDICT_DEBUG_ONLY : VERDICT_CONFIRMED;

	if (check_name(object, wanted->name, cause) ||
	    check_machine(object, wanted->machine, cause) ||
	    (release && check_release(object, release, cause)))
		return VERDICT_UNUSABLE;
	return object->debug_only ? VERDICT_DEBUG_ONLY : VERDICT_PLAUSIBLE;
}

static int open_candidate(const struct candidate *candidate, struct file_store *store,
			  struct stored_file **ret, struct error *cause)
{
	if (candidate->fault)
		return fail(cause, candidate->fault, "%s: %s", candidate->path,
			    strerror(candidate->fault));
	return file_store_open(store, candidate->path, ret, cause);
}

int candidate_try(const struct candidate *candidate, const struct wanted_module *wanted,
		  const struct finder_places *places, struct judgement *judgement)
{
	bool release_counts = places->release_is_known && !candidate->any_release;
	struct stored_file *file = NULL;
	int err = open_candidate(candidate, places->store, &file, &judgement->cause);

	judgement->file = NULL;
	if (!file) {
		judgement->verdict = err == -ENOENT ? VERDICT_MISSING : VERDICT_UNUSABLE;
		return err == -ENOMEM ? err : 0;
	}
	judgement->verdict = judge(file->object, wanted, release_counts ? places->release : NULL,
				   &judgement->cause);
	if (judgement->verdict >= VERDICT_DEBUG_ONLY)
		judgement->file = file;
	return 0;
}
