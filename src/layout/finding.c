// SPDX-License-Identifier: LGPL-2.1-or-later
/* Reasoning with evidence that may be unsure. */
#include "layout/gather.h"

/* Taken as the usual case when no input names the release. */
#define USUAL_RELEASE RELEASE(6, 12)

struct finding since(const struct facts *facts, uint32_t earliest, uint32_t made, uint32_t surely)
{
	const struct release *release = &facts->release;

	if (release->base >= surely)
		return (struct finding){ YES, FROM_RELEASE };
	if (release->base && release->reach < earliest)
		return (struct finding){ NO, FROM_RELEASE };
	return (struct finding){ (release->likely ?: USUAL_RELEASE) >= made ? LIKELY_YES :
									      LIKELY_NO,
				 release->base ? NULL : FROM_OSRELEASE };
}

struct finding exactly_since(const struct facts *facts, uint32_t release)
{
	return since(facts, release, release, release);
}

struct finding configured_or(const struct facts *facts, enum option option,
			     struct finding otherwise)
{
	if (facts->config.on & BIT(option))
		return (struct finding){ YES, FROM_CONFIG };
	if (facts->config.off & BIT(option))
		return (struct finding){ NO, FROM_CONFIG };
	return is_sure(otherwise) ? otherwise : (struct finding){ otherwise.belief, FROM_CONFIG };
}

struct finding configured(const struct facts *facts, enum option option, enum belief otherwise)
{
	return configured_or(facts, option, (struct finding){ otherwise, FROM_FILE });
}

bool vermagic_has(const struct facts *facts, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = facts->vermagic; at && (at = strchr(at, ' '));)
		if (starts_with(++at, word) && (at[length] == ' ' || !at[length]))
			return true;
	return false;
}

struct finding opposite(struct finding finding)
{
	return (struct finding){ YES - finding.belief, finding.source };
}

struct finding both(struct finding a, struct finding b)
{
	return b.belief < a.belief ? b : a;
}

struct finding either(struct finding a, struct finding b)
{
	return b.belief > a.belief ? b : a;
}

uint32_t choice_with(enum trait trait, uint32_t value)
{
	const struct trait_info *info = trait_info(trait);

	for (unsigned int i = 0; i < info->value_count; i++)
		if (info->values[i] == value)
			return BIT(i);
	return 0;
}

void conclude_value(struct facts *facts, enum trait trait, struct finding finding, uint32_t no,
		    uint32_t yes)
{
	uint32_t usual = choice_with(trait, is_likely(finding) ? yes : no);
	uint32_t choices = choice_with(trait, no) | choice_with(trait, yes);

	facts->known[trait] = (struct knowledge){
		.conceivable = choices,
		.possible = is_sure(finding) ? usual : choices,
		.usual = (unsigned int)__builtin_ctz(usual),
		.source = finding.source,
	};
}

void conclude(struct facts *facts, enum trait trait, struct finding finding)
{
	conclude_value(facts, trait, finding, false, true);
}
