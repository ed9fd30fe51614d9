// SPDX-License-Identifier: LGPL-2.1-or-later
/* The traits that all architectures have. */
#include "layout/gather.h"

static struct finding exactly_since(const struct facts *facts, uint32_t release)
{
	return since(facts, release, release, release);
}

static struct finding in_vermagic(const struct facts *facts, const char *word, enum option option)
{
	if (!facts->vermagic)
		return configured(facts, option, LIKELY_YES);
	return (struct finding){ vermagic_has(facts, word) ? YES : NO, "vermagic" };
}

/* The option that rounds regions up to pages changed in 4.11, 5.3 and 5.19. */
static struct finding page_gaps(const struct facts *facts)
{
	const struct arch *arch = facts->arch;
	struct finding offered = { LIKELY_NO, FROM_CONFIG };

	if (arch && arch->strict_rwx_since == RELEASE_NEVER)
		offered = (struct finding){ NO, FROM_ARCH };
	else if (arch)
		offered = exactly_since(facts, arch->strict_rwx_since);

	/* Where it can be turned off, it is also missing from some platforms. */
	if (!arch || arch->strict_rwx_optional)
		offered = both(offered, (struct finding){ LIKELY_YES, FROM_CONFIG });

	struct finding strict = configured(facts, OPTION_STRICT_MODULE_RWX, offered.belief);
	struct finding capable = configured(facts, OPTION_ARCH_HAS_STRICT_MODULE_RWX,
					    offered.belief);
	struct finding regardless =
		both(since(facts, RELEASE(4, 14), RELEASE(5, 3), RELEASE(5, 4)),
		     opposite(since(facts, RELEASE(5, 18), RELEASE(5, 19), RELEASE(6, 0))));
	bool had_ronx = arch && arch->strict_rwx_since == RELEASE(4, 11);
	struct finding ronx =
		both(configured(facts, OPTION_DEBUG_SET_MODULE_RONX, had_ronx ? LIKELY_YES : NO),
		     opposite(exactly_since(facts, RELEASE(4, 11))));
	struct finding gaps = either(either(strict, both(capable, regardless)), ronx);

	if (is_sure(gaps) && !facts->config.on)
		gaps.source = FROM_ARCH;
	return gaps;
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
		dividing |= base % info->values[i] ? 0 : BIT(i);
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

static struct finding split_data(const struct facts *facts)
{
	if (facts->arch != &arch_ppc32)
		return (struct finding){ NO, FROM_ARCH };
	return both(exactly_since(facts, RELEASE(5, 19)),
		    configured(facts, OPTION_DATA_IN_VMALLOC, LIKELY_YES));
}

static void gather_generic_traits(struct facts *facts)
{
	conclude(facts, TRAIT_SPLIT_REGIONS, exactly_since(facts, RELEASE(6, 4)));
	conclude(facts, TRAIT_SPLIT_DATA, split_data(facts));
	if (facts->arch != &arch_ppc32)
		facts->known[TRAIT_SPLIT_DATA].conceivable = 0;
	conclude(facts, TRAIT_PAGE_GAPS, page_gaps(facts));
	conclude(facts, TRAIT_MODULE_UNLOAD,
		 in_vermagic(facts, "mod_unload", OPTION_MODULE_UNLOAD));
	conclude(facts, TRAIT_EXIT_IN_INIT,
		 since(facts, RELEASE(5, 4), RELEASE(5, 10), RELEASE(5, 14)));
	conclude(facts, TRAIT_SMP, in_vermagic(facts, "SMP", OPTION_SMP));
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
	if (!facts->release.base)
		facts->release = release_parse(request->release);

	if (config_suits(&evidence->config, facts->object, facts->release)) {
		facts->config = evidence->config;
		facts->release.base = MAX(facts->release.base, facts->config.release);
		facts->release.reach = MAX(facts->release.reach, facts->release.base);
	}
	gather_generic_traits(facts);
	gather_page_size(facts, request->base);
	gather_arch_traits(facts);
}
