// SPDX-License-Identifier: LGPL-2.1-or-later
/* What the queries that name a module or a symbol have in common. */
#include "boot/evidence.h"
#include "lookup/question.h"

/* A frame's build ID is all that can choose among the builds of a module that is not loaded. */
static const struct module *module_named(const struct question *question)
{
	const struct query *query = question->query;
	const struct load *load = boot_load_named(question->boot, query->module.text, question->at);

	if (load && query->build_id.size && !load_is_in_kernel(load) && !load->file) {
		struct load build = *load;
		struct error key;

		build.build_id = query->build_id;
		error_set(&key, "%s %s", load->name, build_id_text(&build.build_id).hex);
		load = boot_ask_about(question->boot, &build, key.message);
	}
	return load ? boot_module(question->boot, load, NEED_CODE) : NULL;
}

static bool is_of_other_build(const struct question *question, const struct module *module)
{
	const struct build_id *wanted = &question->query->build_id;
	const struct build_id *have = module->object ? &module->object->build_id :
						       &module->file->build_id;

	if (!build_id_conflicts(wanted, have))
		return false;
	error_set(
		question->error,
		"the build ID of %s is %s, not %s; name the right file with --module-file, or its "
		"machine with --root",
		module->object ? module->object->path : module->name, build_id_text(have).hex,
		build_id_text(wanted).hex);
	return true;
}

int lookup_name(const struct boot *boot, const struct query *query, uint64_t at, bool returning,
		struct lookup *lookup, struct error *reason)
{
	const struct question question = { boot, query, at, returning, lookup, reason };
	const char *owner = query->module.text;
	const struct module *module = NULL;

	if (owner[0] && !streq(owner, KERNEL_IMAGE_NAME) && !is_generated_owner(owner)) {
		module = module_named(&question);
		if (!module)
			return -ENOMEM;
		if (is_of_other_build(&question, module))
			return answer_other_build(&question, module);
	}
	if (query->kind != QUERY_SYMBOL && !module) {
		error_set(reason, "%s is not a module and has no base; ask by address or symbol",
			  owner);
		return answer_with(&question, KMODMAP_STATUS_INVALID, NULL);
	}

	int err = query->kind == QUERY_SYMBOL ? answer_symbol(&question, module) :
						answer_offset(&question, module);

	if (!err && lookup->section &&
	    build_id_matches(&query->build_id, &lookup->module->object->build_id))
		lookup_add_facts(lookup, &(struct facts){ .set = FACT(TEXT_HAS_BUILD_ID) });
	return err;
}
