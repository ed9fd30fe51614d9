// SPDX-License-Identifier: LGPL-2.1-or-later
/* The traits that all architectures have. */
#include "layout/gather.h"

/* The kernel refuses a module whose vermagic differs, so no address can overrule that. */
static void read_vermagic(struct facts *facts, enum trait trait, const char *word,
			  enum option option)
{
	if (!facts->vermagic) {
		conclude(facts, trait, configured(facts, option, LIKELY_YES));
		return;
	}
	conclude(facts, trait,
		 (struct finding){ vermagic_has(facts, word) ? YES : NO, "vermagic" });
	facts->known[trait].conceivable = 0;
}

/* Whether the architecture has a way to protect a module's regions, each on pages of its own. */
static struct finding offers_protection(const struct facts *facts)
{
	const struct arch *arch = facts->arch;

	if (!arch)
		return (struct finding){ LIKELY_NO, FROM_CONFIG };
	if (arch->strict_rwx_since == RELEASE_NEVER)
		return (struct finding){ NO, FROM_ARCH };

	/* Where it can be turned off, it is also missing from some platforms. */
	return both(exactly_since(facts, arch->strict_rwx_since),
		    (struct finding){ arch->strict_rwx_optional ? LIKELY_YES : YES, FROM_CONFIG });
}

/* The option behind it had another name before 4.11, and from 5.3 to 5.18 its offer was enough. */
static struct finding page_gaps(const struct facts *facts)
{
	struct finding offered = offers_protection(facts);
	struct finding offer_is_enough =
		both(since(facts, RELEASE(4, 14), RELEASE(5, 3), RELEASE(5, 4)),
		     opposite(since(facts, RELEASE(5, 18), RELEASE(5, 19), RELEASE(6, 0))));
	bool was_renamed = facts->arch && facts->arch->strict_rwx_since == RELEASE(4, 11);
	struct finding old_name = both((struct finding){ was_renamed ? LIKELY_YES : NO, FROM_ARCH },
				       opposite(exactly_since(facts, RELEASE(4, 11))));

	return either(either(configured_or(facts, OPTION_STRICT_MODULE_RWX, offered),
			     configured_or(facts, OPTION_DEBUG_SET_MODULE_RONX, old_name)),
		      both(configured_or(facts, OPTION_ARCH_HAS_STRICT_MODULE_RWX, offered),
			   offer_is_enough));
}

static void gather_page_size(struct facts *facts, uint64_t base)
{
	const struct trait_info *info = trait_info(TRAIT_PAGE_SIZE);
	struct knowledge *known = &facts->known[TRAIT_PAGE_SIZE];
	uint32_t offered = facts->arch ? facts->arch->page_sizes : UINT32_MAX;
	uint32_t usual = choice_with(TRAIT_PAGE_SIZE,
				     facts->arch ? facts->arch->usual_page_size : 4096);
	uint32_t from_config = choice_with(TRAIT_PAGE_SIZE, facts->config.page_size);
	uint32_t dividing = 0;

	*known = (struct knowledge){ .source = FROM_CONFIG };
	for (unsigned int i = 0; i < info->value_count; i++) {
		known->conceivable |= offered & info->values[i] ? BIT(i) : 0;
		dividing |= base & (info->values[i] - 1) ? 0 : BIT(i);
	}

	/* An allocation starts on a page, so the base rules out the larger sizes. */
	known->possible = from_config ?: (known->conceivable & dividing) ?: known->conceivable;
	known->usual = (unsigned int)__builtin_ctz((known->possible & usual) ?: known->possible);
	if (!from_config && known->possible == BIT(known->usual))
		known->source = known->possible == known->conceivable ? FROM_ARCH : "base address";
}

static struct finding alloc_tag_pool(const struct facts *facts)
{
	const struct evidence *evidence = facts->evidence;
	struct finding on = configured(facts, OPTION_ALLOC_PROFILING_BY_DEFAULT, LIKELY_YES);

	if (evidence->alloc_profiling)
		on = (struct finding){ evidence->alloc_profiling == SETTING_ON ? YES : NO,
				       FROM_CMDLINE };
	else if (is_sure(on) && !evidence->has_cmdline)
		on = (struct finding){ is_likely(on) ? LIKELY_YES : LIKELY_NO, FROM_CMDLINE };
	return both(on, exactly_since(facts, RELEASE(6, 13)));
}

static void gather_generic_traits(struct facts *facts)
{
	conclude(facts, TRAIT_SPLIT_REGIONS, exactly_since(facts, RELEASE(6, 4)));
	conclude(facts, TRAIT_PAGE_GAPS, page_gaps(facts));
	read_vermagic(facts, TRAIT_MODULE_UNLOAD, "mod_unload", OPTION_MODULE_UNLOAD);
	conclude(facts, TRAIT_EXIT_IN_INIT,
		 since(facts, RELEASE(5, 4), RELEASE(5, 10), RELEASE(5, 14)));
	read_vermagic(facts, TRAIT_SMP, "SMP", OPTION_SMP);
	conclude(facts, TRAIT_RO_AFTER_INIT,
		 since(facts, RELEASE(4, 4), RELEASE(4, 8), RELEASE(4, 9)));
	conclude(facts, TRAIT_RO_JUMP_TABLE,
		 since(facts, RELEASE(4, 20), RELEASE(4, 20), RELEASE(5, 1)));
	conclude(facts, TRAIT_RO_STATIC_CALLS,
		 since(facts, RELEASE(6, 14), RELEASE(6, 16), RELEASE(6, 18)));
	conclude(facts, TRAIT_ALLOC_TAG_POOL, alloc_tag_pool(facts));
}

void facts_gather(struct facts *facts, const struct evidence *evidence,
		  const struct layout_request *request)
{
	*facts = (struct facts){
		.object = request->object,
		.arch = arch_of(request->object),
		.evidence = evidence,
		.vermagic = object_modinfo(request->object, "vermagic"),
	};
	facts->release = release_parse(facts->vermagic);
	if (!facts->release.base || request->release_is_sure)
		facts->release = release_span(facts->release, release_parse(request->release));

	if (config_suits(&evidence->config, facts->object, facts->release)) {
		facts->config = evidence->config;
		facts->release.base = MAX(facts->release.base, facts->config.release);
		facts->release.likely = MAX(facts->release.likely, facts->release.base);
		facts->release.reach = MAX(facts->release.reach, facts->release.base);
	}
	gather_generic_traits(facts);
	gather_page_size(facts, request->base);
	gather_arch_traits(facts);
}
