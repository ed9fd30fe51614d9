// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/resolver.h"

#include "boot/image.h"
#include "boot/module-calls.h"
#include "boot/warnings.h"
#include "layout/calls/interrupts.h"
#include "lookup/cache.h"
#include "lookup/demangle.h"

#define SOURCE_FLAGS (KMODMAP_LINES | KMODMAP_INLINES)

struct resolver {
	const struct session *session;
	struct spot spot; /* the last answer that is not in the cache */
	struct error reason;
	ARRAY(struct kmodmap_source) sources;
	struct demangler demangler;
	uint64_t epoch; /* the session's, as of the cached spots */
	struct spot_cache cache;
};

int resolver_new(const struct session *session, struct resolver **ret)
{
	*ret = calloc(1, sizeof(**ret));
	if (!*ret)
		return -ENOMEM;
	(*ret)->session = session;
	return 0;
}

void resolver_free(struct resolver *resolver)
{
	if (!resolver)
		return;
	cache_release(&resolver->cache);
	demangler_release(&resolver->demangler);
	free(resolver->sources.items);
	free(resolver);
}

/* Not every output has a reason column, so each cause is also told once. */
static void tell_causes(struct resolver *resolver, const struct spot *spot)
{
	const struct boot *boot = resolver->session->boot;
	const struct module *module = spot->module;

	if (spot->answer.status == KMODMAP_STATUS_NO_BASE)
		boot_warn_if_hidden(boot);
	boot_warn_of_doubt(boot, spot->why_assumed);
	if (!module)
		return;
	/* A file that is merely absent is no loss where kallsyms gives the name. */
	if (module->file->reason &&
	    (spot->answer.status != KMODMAP_STATUS_OK || !module->file->is_absent))
		boot_warn_of_module(boot, module, resolver->session->at);
	if (spot->section && spot->found == KMODMAP_BASIS_ASSUMED) {
		uint32_t of_code = spot->code ? module->layout.code_doubts : 0;

		boot_warn_of_traits(boot, module, of_code ?: module->layout.doubts);
	}
}

static bool is_module_data(const struct spot *spot)
{
	return spot->answer.status == KMODMAP_STATUS_OK && !spot->code && spot->module &&
	       !spot->module->is_image;
}

static int finish(struct resolver *resolver, struct spot *spot, unsigned int flags)
{
	if ((flags & KMODMAP_EXECUTED) && is_module_data(spot)) {
		uint64_t address = spot->answer.address;

		*spot = spot_without_answer(
			KMODMAP_STATUS_UNMAPPED,
			"a module's data lies there now, so the frame is stray or "
			"in init code that was freed; look at the calling frame");
		spot->answer.address = address;
	}
	spot->answer.enters_interrupt = spot->answer.symbol &&
					(!spot->module || spot->module->is_image) &&
					is_interrupt_entry(spot->answer.symbol);
	tell_causes(resolver, spot);
	if (!(flags & KMODMAP_DEMANGLE) || !spot->answer.symbol)
		return 0;
	return demangle(&resolver->demangler, &spot->answer.symbol);
}

/* The file's own chain lasts only until its next look-up, which may be another resolver's. */
static int copy_sources(struct resolver *resolver, const struct kmodmap_source **first,
			bool demangles)
{
	typeof(resolver->sources) *copies = &resolver->sources;

	copies->count = 0;
	for (const struct kmodmap_source *source = *first; source; source = source->caller)
		if (array_push(copies, *source))
			return -ENOMEM;

	array_for_each(copy, copies) {
		copy->caller = copy->caller ? copy + 1 : NULL;
		if (demangles && copy->function && demangle(&resolver->demangler, &copy->function))
			return -ENOMEM;
	}
	*first = copies->count ? copies->items : NULL;
	return 0;
}

/* A return address has the line of its call, but an interrupted instruction has its own. */
static int find_module_source(const struct boot *boot, struct spot *spot, bool inlines)
{
	struct kmodmap_answer *answer = &spot->answer;
	int interrupted = 0;

	if (spot->after_call && answer->offset < answer->size)
		interrupted = module_lacks_call(boot, spot->module, spot->section,
						answer->section_offset);
	if (interrupted < 0)
		return interrupted;
	return stored_file_source(spot->module->file->stored, boot->debug_search,
				  spot->module->name, spot->section,
				  answer->section_offset - (spot->after_call && !interrupted),
				  inlines, &answer->source);
}

static int add_source(struct resolver *resolver, struct spot *spot, unsigned int flags)
{
	struct kmodmap_answer *answer = &spot->answer;
	bool inlines = flags & KMODMAP_INLINES;
	int err = 0;

	if (!(flags & SOURCE_FLAGS) || !spot->code || answer->status != KMODMAP_STATUS_OK)
		return 0;
	if (spot->section)
		err = find_module_source(resolver->session->boot, spot, inlines);
	else if (!spot->module && streq(answer->module, KERNEL_IMAGE_NAME))
		err = boot_image_source(resolver->session->boot, answer->address - answer->offset,
					answer->address - spot->after_call, inlines,
					&answer->source);
	return err ?: copy_sources(resolver, &answer->source, flags & KMODMAP_DEMANGLE);
}

static int find_afresh(struct resolver *resolver, uint64_t address, unsigned int flags,
		       struct spot **ret, struct error *error)
{
	const struct boot *boot = resolver->session->boot;
	struct spot spot;
	int err = spot_at_address(boot, address, resolver->session->at,
				  flags & KMODMAP_RETURN_ADDRESS, &spot, error);

	err = err ?: finish(resolver, &spot, flags);
	if (err)
		return err;
	if (resolver->epoch != resolver->session->epoch)
		cache_clear(&resolver->cache);
	resolver->epoch = resolver->session->epoch;
	*ret = cache_add(&resolver->cache, &spot, flags);
	return *ret ? 0 : -ENOMEM;
}

int resolve_address(struct resolver *resolver, uint64_t address, unsigned int flags,
		    const struct spot **ret, struct error *error)
{
	bool cache_holds = resolver->epoch == resolver->session->epoch;
	struct spot *spot = cache_holds ? cache_find(&resolver->cache, address, flags) : NULL;
	int err = spot ? 0 : find_afresh(resolver, address, flags, &spot, error);

	*ret = spot;
	return err || !(flags & SOURCE_FLAGS) ? err : add_source(resolver, spot, flags);
}

int resolve_frame(struct resolver *resolver, uint64_t address, bool is_return_address,
		  unsigned int flags, const struct spot **ret, struct frame_result *result,
		  struct error *error)
{
	flags |= KMODMAP_EXECUTED | (is_return_address ? KMODMAP_RETURN_ADDRESS : 0);

	int err = resolve_address(resolver, address, flags, ret, error);

	if (!err)
		result->enters_interrupt = (*ret)->answer.enters_interrupt;
	return err;
}

/* The query's module, if it has one, is where a line of text puts the address. */
static int resolve_address_query(struct resolver *resolver, const struct query *query,
				 unsigned int flags, const struct spot **ret, struct error *error)
{
	int err = resolve_address(resolver, query->value, flags, ret, error);

	if (err || !query->module.text[0] || (*ret)->answer.status != KMODMAP_STATUS_OK ||
	    streq((*ret)->answer.module, query->module.text))
		return err;

	resolver->spot = spot_without_answer(KMODMAP_STATUS_AMBIGUOUS,
					     "the line names another module than the inputs have "
					     "there; give the inputs of its own boot");
	resolver->spot.answer.address = query->value;
	*ret = &resolver->spot;
	return 0;
}

int resolve_query(struct resolver *resolver, const struct query *query, unsigned int flags,
		  const struct spot **ret, struct error *error)
{
	if (query->kind == QUERY_ADDRESS)
		return resolve_address_query(resolver, query, flags, ret, error);

	int err = spot_by_name(resolver->session->boot, query, resolver->session->at,
			       flags & KMODMAP_RETURN_ADDRESS, &resolver->spot, &resolver->reason);

	if (err) {
		*error = resolver->reason;
		return err;
	}
	*ret = &resolver->spot;
	err = finish(resolver, &resolver->spot, flags);
	return err ?: add_source(resolver, &resolver->spot, flags);
}

int resolve_text(struct resolver *resolver, const char *text, unsigned int flags,
		 const struct spot **ret, struct error *error)
{
	struct query query;

	if (query_parse(text, &query))
		return resolve_query(resolver, &query, flags, ret, error);

	resolver->spot = spot_without_answer(
		KMODMAP_STATUS_INVALID, "not a query; write a hex address, SYMBOL+0xOFF [MODULE] "
					"or [MODULE]+0xOFF");
	*ret = &resolver->spot;
	return 0;
}
