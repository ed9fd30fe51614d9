// SPDX-License-Identifier: LGPL-2.1-or-later
/* The modules that the user placed with --load. */
#include "files/named-file.h"
#include "source/inputs.h"

static const char *named(const struct inputs *inputs)
{
	return inputs->settings->loads.count ? "--load" : NULL;
}

static int describe(struct source *source, struct error *error)
{
	SCOPED(table_release) struct table seen = {};
	struct inputs *inputs = source->inputs;

	array_for_each(given, &inputs->settings->loads) {
		struct load load = { .origin = ORIGIN_USER,
				     .start = given->base,
				     .file = given->file };

		if (named_file_module(inputs->store, given->file, &source->arena, &load.name))
			return -ENOMEM;
		if (table_get(&seen, load.name))
			return fail(error, EINVAL, "%s: --load names the module %s twice",
				    given->file, load.name);
		if (table_put(&seen, load.name, source) || array_push(&source->info.loads, load))
			return -ENOMEM;
	}
	return 0;
}

const struct source_ops load_source = {
	.named = named,
	.describe = describe,
	.defines_boot = true,
};
