// SPDX-License-Identifier: LGPL-2.1-or-later
/* Traits and doubts in words. */
#include "layout/search.h"

static const char *reason_for(unsigned int doubt)
{
	switch (doubt) {
	case TRAIT_UNLUCKY_SORT:
		return "the smallest PLT that the kernel's sorting of relocations can lead to";
	case DOUBT_UNKNOWN_MACHINE:
		return "the generic rules, as the machine type is unknown";
	case DOUBT_TOO_OLD:
		return "the rules of Linux " OLDEST_RELEASE_NAME
		       ", as those of older kernels are not known";
	case DOUBT_UNCHECKED_RULES:
		return "rules that were never checked against a running kernel of this kind";
	case DOUBT_DEBUG_FILE:
		return "empty PLTs, as a debug file lacks the relocations of the module file";
	case DOUBT_TOO_MANY_CASES:
		return "the usual loader, as too much about it is unknown to try every case";
	case DOUBT_CONTRADICTED:
		return "the usual loader, though no known one gives the observed addresses";
	default:
		return "the usual loader, though no known one gives the addresses of another module";
	}
}

static void write_assumptions(const struct facts *facts, uint32_t doubts, struct buffer *text)
{
	const char *separator = "assumed ";

	for (unsigned int doubt = 0; doubt < DOUBT_COUNT; doubt++) {
		if (!(doubts & BIT(doubt)))
			continue;

		buffer_add_string(text, separator);
		separator = " and ";
		if (doubt >= TRAIT_PUBLIC_COUNT) {
			buffer_add_string(text, reason_for(doubt));
			continue;
		}

		/* Without vermagic, the usual value came from a release that is not at hand. */
		if (facts->vermagic)
			trait_write(text, doubt, facts->known[doubt].usual);
		else
			buffer_printf(text, "the usual %s", trait_info(doubt)->name);
		buffer_printf(text, " (%s)", trait_info(doubt)->meaning);
	}
}

static bool would_settle(const struct facts *facts, uint32_t doubts, const char *file)
{
	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++)
		if ((doubts & BIT(trait)) && streq(facts->known[trait].source ?: "", file))
			return true;
	return false;
}

/* Writes "FILE with FILE, or ", if any file would help. */
static void write_files(const struct facts *facts, uint32_t doubts, struct buffer *text)
{
	static const char *const files[] = { FROM_CONFIG, FROM_CPUINFO, FROM_REVIDR, FROM_CMDLINE,
					     FROM_OSRELEASE };
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (would_settle(facts, doubts, files[i]))
			buffer_printf(text, "%s%s", count++ ? " with " : "", files[i]);
	if (count)
		buffer_add_string(text, ", or ");
}

/* Writes "--trait NAME=VALUES --trait NAME=VALUES, or ", if any trait is in doubt. */
static void write_options(const struct facts *facts, uint32_t doubts, struct buffer *text)
{
	size_t count = 0;

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		const struct knowledge *known = &facts->known[trait];

		if (!(doubts & BIT(trait)))
			continue;
		buffer_printf(text, "%s--trait %s=", count++ ? " " : "", trait_info(trait)->name);
		trait_write_values(text, trait, known->possible | known->conceivable);
	}
	if (count)
		buffer_add_string(text, ", or ");
}

void loader_describe_doubts(const struct loader *loader, const struct object *object,
			    uint32_t doubts, struct buffer *text)
{
	struct facts facts;

	if (!doubts)
		return;

	loader_facts(loader, &(struct layout_request){ .object = object }, &facts);
	write_assumptions(&facts, doubts, text);
	buffer_add_string(text, "; ");
	if (doubts & (BIT(DOUBT_CONTRADICTED) | BIT(DOUBT_CONTRADICTED_ELSEWHERE))) {
		buffer_add_string(text, "`kmodmap verify` shows the differences");
		return;
	}
	write_files(&facts, doubts, text);
	write_options(&facts, doubts, text);
	buffer_add_string(text, "the addresses in sys/module would settle it");
}

int layout_explain(const struct loader *loader, const struct layout_request *request,
		   struct buffer *text, struct error *error)
{
	SCOPED(search_release) struct trait_search search;
	int err = search_init(&search, loader, request, error);
	const char *separator = "";
	struct trial nearest;

	if (err || !search_nearest(&search, &nearest))
		return err;

	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		if (nearest.choice[trait] == search.facts.known[trait].usual)
			continue;
		buffer_add_string(text, separator);
		trait_write(text, trait, nearest.choice[trait]);
		separator = " ";
	}
	return text->failed ? -ENOMEM : 0;
}

static const char *source_of(const struct trait_search *search, enum trait trait)
{
	const struct knowledge *known = &search->facts.known[trait];
	uint32_t choice = BIT(search->best_trial.choice[trait]);

	if (known->possible == choice)
		return known->source ?: FROM_RELEASE;
	return search->fitting[trait] == choice ? FROM_ADDRESSES : "assumed";
}

int layout_describe_traits(const struct loader *loader, const struct layout_request *request,
			   struct buffer *text, struct error *error)
{
	SCOPED(search_release) struct trait_search search;
	int err = search_init(&search, loader, request, error);
	const char *separator = "";

	if (err)
		return err;

	search_run(&search);
	for (enum trait trait = 0; trait < TRAIT_PUBLIC_COUNT; trait++) {
		if (!(search.asked & BIT(trait)))
			continue;
		buffer_add_string(text, separator);
		trait_write(text, trait, search.best_trial.choice[trait]);
		buffer_printf(text, " (%s)", source_of(&search, trait));
		separator = ", ";
	}
	return text->failed ? -ENOMEM : 0;
}
