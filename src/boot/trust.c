// SPDX-License-Identifier: LGPL-2.1-or-later
#include "boot/trust.h"

#include "base/macros.h"

#define F READ_FROM_FILE
#define K READ_FROM_KALLSYMS
#define S READ_FROM_SYSFS

#define IS_LOADED_BUILD (FACT(BUILD_ID_MATCHES) | FACT(KALLSYMS_AGREES))
#define NEEDS_NO_RELEASE (IS_LOADED_BUILD | FACT(TEXT_HAS_BUILD_ID) | FACT(USER_VOUCHES))
#define IS_VERIFIED (NEEDS_NO_RELEASE | FACT(LENGTH_AGREES) | FACT(INSTALLED) | FACT(INFERRED))

/* The first rule that applies gives the result and the reason. doc/evidence.md has it in words. */
static const struct rule {
	enum fact fact;
	uint64_t unless;
	unsigned int applies_to;
	enum {
		WRONG_FILE,
		ASSUMED,
	} result;
} rules[] = {
	/* clang-format off */
	{ FACT_OTHER_BUILD,	 0,					    F,		WRONG_FILE },
	{ FACT_DISTANCES_DIFFER, FACT(BUILD_ID_MATCHES),		    F,		WRONG_FILE },
	{ FACT_TEXT_DIFFERS,	 FACT(TEXT_HAS_BUILD_ID),		    F | K,	WRONG_FILE },
	{ FACT_LOAD_DISPUTED,	 0,					    F | K | S,	ASSUMED },
	{ FACT_ODD_BASE,	 FACT(KERNEL_SHOWS_CODE),		    F | K,	ASSUMED },
	{ FACT_CODE_OFF_BASE,	 FACT(KERNEL_SHOWS_CODE),		    K,		ASSUMED },
	{ FACT_OTHER_RELEASE,	 IS_LOADED_BUILD | FACT(TEXT_HAS_BUILD_ID), F,		ASSUMED },
	{ FACT_TIME_UNPROVEN,	 FACT(IS_DATA),				    F | K | S,	ASSUMED },
	{ FACT_NO_CALLS,	 IS_LOADED_BUILD | FACT(INFERRED),	    F,		ASSUMED },
	{ FACT_MISFIT,		 FACT(BUILD_ID_MATCHES),		    F,		ASSUMED },
	{ FACT_LENGTH_DIFFERS,	 FACT(BUILD_ID_MATCHES),		    F | K,	ASSUMED },
	{ FACT_RIVAL_FILE,	 0,					    F,		ASSUMED },
	{ FACT_SAVED_DOUBT,	 0,					    F | K,	ASSUMED },
	{ FACT_TRAIT_DISPUTED,	 FACT(INFERRED),			    F,		ASSUMED },
	{ FACT_TREE_DISPUTED,	 NEEDS_NO_RELEASE | FACT(INFERRED),	    F,		ASSUMED },
	{ FACT_UNMOVED_IMAGE,	 0,					    F,		ASSUMED },
	{ FACT_SYMBOLS_MISSING,	 FACT(AT_SYMBOL_START),			    F | K,	ASSUMED },
	{ FACT_MAY_BE_GONE,	 0,					    F | K,	ASSUMED },
	{ FACT_SIGNED_POINTER,	 0,					    F | K,	ASSUMED },
	{ FACT_UNVERIFIED,	 IS_VERIFIED,				    F,		ASSUMED },
	/* clang-format on */
};

struct trust trust_decide(const struct facts *facts, enum read_from from, enum kmodmap_basis found)
{
	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		if (!(facts->set >> rule->fact & 1) || (facts->set & rule->unless) ||
		    !(rule->applies_to & from))
			continue;

		const char *why = facts->why[rule->fact];

		if (rule->result == WRONG_FILE)
			return (struct trust){ KMODMAP_STATUS_WRONG_FILE, KMODMAP_BASIS_NONE, true,
					       why };
		return (struct trust){ KMODMAP_STATUS_OK, KMODMAP_BASIS_ASSUMED, true, why };
	}
	if ((facts->set & FACT(INFERRED)) && basis_is_firm(found))
		found = KMODMAP_BASIS_INFERRED;
	return (struct trust){ KMODMAP_STATUS_OK, found, false, NULL };
}

bool trust_would_count(const struct facts *facts, enum fact fact)
{
	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++)
		if (rule->fact == fact)
			return !(facts->set & rule->unless);
	return false;
}
