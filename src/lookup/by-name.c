// SPDX-License-Identifier: LGPL-2.1-or-later
/* What the queries that name a module or a symbol have in common. */
#include "lookup/question.h"

int answer_with(const struct question *question, enum kmodmap_status status, struct module *module)
{
	*question->spot = spot_in_module(module, status, question->error->message);
	return 0;
}

static int check_build_id(const struct question *question, struct module *module, bool *conflict)
{
	const struct build_id *wanted = &question->query->build_id;

	/* The ID is all that can choose among the builds of a module that is not loaded. */
	if (module->stage == STAGE_NAMED && module->origin == ORIGIN_UNLOADED)
		module->build_id = *wanted;

	int err = modules_open(question->machine, &module, 1);
	const struct build_id *have = module->object ? &module->object->build_id :
						       &module->build_id;

	*conflict = !err && build_id_conflicts(wanted, have);
	if (!*conflict)
		return err;
	error_set(question->error,
		  "the build ID of %s is %s, not %s; name the right file with --load, or its "
		  "machine with --root",
		  module->object ? module->object->path : module->name, build_id_text(have).hex,
		  build_id_text(wanted).hex);
	return answer_with(question, KMODMAP_STATUS_WRONG_FILE, module);
}

int spot_by_name(struct machine *machine, const struct query *query, bool returning,
		 struct spot *spot, struct error *reason)
{
	const struct question question = { machine, query, returning, spot, reason };
	const char *owner = query->module.text;
	struct module *module = NULL;
	bool conflict = false;
	int err = 0;

	if (owner[0] && !streq(owner, KERNEL_IMAGE_NAME) && !is_generated_owner(owner))
		err = machine_get_module(machine, owner, &module);
	if (!err && module && query->build_id.size)
		err = check_build_id(&question, module, &conflict);
	if (err || conflict)
		return err;

	if (query->kind == QUERY_SYMBOL)
		return answer_symbol(&question, module);
	if (module)
		return answer_offset(&question, module);
	error_set(reason, "%s is not a module and has no base; ask by address or symbol", owner);
	return answer_with(&question, KMODMAP_STATUS_INVALID, NULL);
}
