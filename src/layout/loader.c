// SPDX-License-Identifier: LGPL-2.1-or-later
/* What is known about one kernel's loader: from its files, the user and its modules. */
#include "layout/loader.h"

int loader_new(const struct loader_evidence *evidence, struct loader **ret)
{
	struct loader *loader = calloc(1, sizeof(*loader));

	if (!loader)
		return -ENOMEM;
	evidence_digest(evidence ?: &(struct loader_evidence){}, &loader->evidence);
	*ret = loader;
	return 0;
}

void loader_free(struct loader *loader)
{
	free(loader);
}

static int state_value(struct loader *loader, enum trait trait, const char *value,
		       struct error *error)
{
	SCOPED(buffer_release) struct buffer values = {};
	uint32_t choice = choice_parse(trait, value);

	if (choice) {
		loader->stated[trait] = choice;
		return 0;
	}

	trait_write_values(&values, trait, UINT32_MAX);
	if (values.failed)
		return -ENOMEM;
	return fail(error, EINVAL, "trait %s takes %s, not '%.100s'", trait_info(trait)->name,
		    values.data, value);
}

int loader_state_trait(struct loader *loader, const char *statement, struct error *error)
{
	SCOPED(buffer_release) struct buffer names = {};

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		const char *value = statement;

		if (scan_literal(&value, trait_info(trait)->name) &&
		    (scan_literal(&value, "=") || !*value))
			return state_value(loader, trait, value, error);
		buffer_printf(&names, "%s%s", trait ? ", " : "", trait_info(trait)->name);
	}
	if (names.failed)
		return -ENOMEM;
	return fail(error, EINVAL, "unknown trait in '%.100s'; write NAME=VALUE with one of: %s",
		    statement, names.data);
}

bool loader_may_split(const struct loader *loader, const char *release)
{
	uint32_t stated = loader->stated[TRAIT_SPLIT_REGIONS];
	struct release parsed = release_parse(release);

	if (stated)
		return stated == BIT(true);
	return !parsed.base || parsed.reach >= RELEASE(6, 4);
}

static void apply_constraint(const struct constraint *constraint, struct knowledge *known)
{
	uint32_t possible = (known->possible | constraint->accepted) & ~constraint->excluded;

	if (!possible)
		return;
	if (possible != known->possible && __builtin_popcount(possible) == 1)
		known->source = constraint->source;
	else if (possible & ~known->possible)
		known->source = NULL;
	known->possible = possible;
	if (possible & constraint->preferred)
		known->usual = first_choice(possible & constraint->preferred);
	else if (!(possible & BIT(known->usual)))
		known->usual = first_choice(possible);
}

void loader_facts(const struct loader *loader, const struct layout_request *request,
		  struct facts *facts)
{
	facts_gather(facts, &loader->evidence, request);
	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		struct knowledge *known = &facts->known[trait];
		uint32_t stated = loader->stated[trait];

		if (stated) {
			known->possible = stated;
			known->usual = first_choice(stated);
			known->source = FROM_USER;
		} else if (facts->arch == loader->constrained_arch) {
			apply_constraint(&loader->constraints[trait], known);
		}
	}
}
