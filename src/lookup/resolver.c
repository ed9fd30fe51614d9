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
	struct lookup lookup; /* the last answer that is not in the cache */
	struct error reason;
	ARRAY(struct kmodmap_source) sources;
	struct demangler demangler;
	uint64_t epoch; /* the session's, as of the cached results */
	struct lookup_cache cache;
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
static void tell_causes(struct resolver *resolver, const struct lookup *lookup)
{
	const struct boot *boot = resolver->session->boot;
	const struct module *module = lookup->module;

	if (lookup->answer.status == KMODMAP_STATUS_NO_BASE)
		boot_warn_if_hidden(boot);
	boot_warn_of_doubt(boot, lookup->why_assumed);
	if (!module)
		return;
	/* A file that is merely absent is no loss where kallsyms gives the name. */
	if (module->file->reason &&
	    (lookup->answer.status != KMODMAP_STATUS_OK || !module->file->is_absent))
		boot_warn_of_module(boot, module, resolver->session->at);
	if (lookup->section && lookup->found == KMODMAP_BASIS_ASSUMED) {
		uint32_t of_code = lookup->code ? module->layout.code_doubts : 0;

		boot_warn_of_traits(boot, module, of_code ?: module->layout.doubts);
	}
}

static bool is_module_data(const struct lookup *lookup)
{
	return lookup->answer.status == KMODMAP_STATUS_OK && !lookup->code && lookup->module &&
	       !lookup->module->is_image;
}

static int finish(struct resolver *resolver, struct lookup *lookup, unsigned int flags)
{
	if ((flags & KMODMAP_EXECUTED) && is_module_data(lookup)) {
		uint64_t address = lookup->answer.address;

		*lookup = lookup_without_answer(
			KMODMAP_STATUS_UNMAPPED,
			"a module's data lies there now, so the frame is stray or "
			"in init code that was freed; look at the calling frame");
		lookup->answer.address = address;
	}
	lookup->answer.enters_interrupt = lookup->answer.symbol &&
					  (!lookup->module || lookup->module->is_image) &&
					  is_interrupt_entry(lookup->answer.symbol);
	tell_causes(resolver, lookup);
	if (!(flags & KMODMAP_DEMANGLE) || !lookup->answer.symbol)
		return 0;
	return demangle(&resolver->demangler, &lookup->answer.symbol);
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
static int find_module_source(const struct boot *boot, struct lookup *lookup, bool inlines)
{
	struct kmodmap_answer *answer = &lookup->answer;
	int interrupted = 0;

	if (lookup->after_call && answer->offset < answer->size)
		interrupted = module_lacks_call(boot, lookup->module, lookup->section,
						answer->section_offset);
	if (interrupted < 0)
		return interrupted;
	return stored_file_source(lookup->module->file->stored, boot->debug_search,
				  lookup->module->name, lookup->section,
				  answer->section_offset - (lookup->after_call && !interrupted),
				  inlines, &answer->source);
}

/* An edit can move every line and leave every function in its place. */
static void tell_of_unverified_lines(const struct boot *boot, const struct lookup *lookup)
{
	uint64_t shows_build = FACT(BUILD_ID_MATCHES) | FACT(TEXT_HAS_BUILD_ID) | FACT(INSTALLED) |
			       FACT(USER_VOUCHES);

	if (lookup->answer.source && !lookup->why_assumed && !lookup->module->is_image &&
	    !(lookup->facts & shows_build))
		log_warning(
			boot->log,
			"source lines are assumed: a module may have been edited and "
			"rebuilt with its functions in place; only its build ID, as in a --root with sys/module, would show that");
}

static int add_source(struct resolver *resolver, struct lookup *lookup, unsigned int flags)
{
	struct kmodmap_answer *answer = &lookup->answer;
	bool inlines = flags & KMODMAP_INLINES;
	int err = 0;

	if (!(flags & SOURCE_FLAGS) || !lookup->code || answer->status != KMODMAP_STATUS_OK)
		return 0;
	if (lookup->section) {
		err = find_module_source(resolver->session->boot, lookup, inlines);
		tell_of_unverified_lines(resolver->session->boot, lookup);
	} else if (!lookup->module && streq(answer->module, KERNEL_IMAGE_NAME)) {
		err = boot_image_source(resolver->session->boot, answer->address - answer->offset,
					answer->address - lookup->after_call, inlines,
					&answer->source);
	}
	return err ?: copy_sources(resolver, &answer->source, flags & KMODMAP_DEMANGLE);
}

static int find_afresh(struct resolver *resolver, uint64_t address, unsigned int flags,
		       struct lookup **ret, struct error *error)
{
	const struct boot *boot = resolver->session->boot;
	struct lookup lookup;
	int err = lookup_address(boot, address, resolver->session->at,
				 flags & KMODMAP_RETURN_ADDRESS, &lookup, error);

	err = err ?: finish(resolver, &lookup, flags);
	if (err)
		return err;
	if (resolver->epoch != resolver->session->epoch)
		cache_clear(&resolver->cache);
	resolver->epoch = resolver->session->epoch;
	*ret = cache_add(&resolver->cache, &lookup, flags);
	return *ret ? 0 : -ENOMEM;
}

int resolve_address(struct resolver *resolver, uint64_t address, unsigned int flags,
		    const struct lookup **ret, struct error *error)
{
	bool cache_holds = resolver->epoch == resolver->session->epoch;
	struct lookup *lookup = cache_holds ? cache_find(&resolver->cache, address, flags) : NULL;
	int err = lookup ? 0 : find_afresh(resolver, address, flags, &lookup, error);

	*ret = lookup;
	return err || !(flags & SOURCE_FLAGS) ? err : add_source(resolver, lookup, flags);
}

int resolve_frame(struct resolver *resolver, uint64_t address, bool is_return_address,
		  unsigned int flags, const struct lookup **ret, struct frame_result *result,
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
				 unsigned int flags, const struct lookup **ret, struct error *error)
{
	int err = resolve_address(resolver, query->value, flags, ret, error);

	if (err || !query->module.text[0] || (*ret)->answer.status != KMODMAP_STATUS_OK ||
	    streq((*ret)->answer.module, query->module.text))
		return err;

	resolver->lookup = lookup_without_answer(
		KMODMAP_STATUS_AMBIGUOUS, "the line names another module than the inputs have "
					  "there; give the inputs of its own boot");
	resolver->lookup.answer.address = query->value;
	*ret = &resolver->lookup;
	return 0;
}

int resolve_query(struct resolver *resolver, const struct query *query, unsigned int flags,
		  const struct lookup **ret, struct error *error)
{
	if (query->kind == QUERY_ADDRESS)
		return resolve_address_query(resolver, query, flags, ret, error);

	int err = lookup_name(resolver->session->boot, query, resolver->session->at,
			      flags & KMODMAP_RETURN_ADDRESS, &resolver->lookup, &resolver->reason);

	if (err) {
		*error = resolver->reason;
		return err;
	}
	*ret = &resolver->lookup;
	err = finish(resolver, &resolver->lookup, flags);
	return err ?: add_source(resolver, &resolver->lookup, flags);
}

int resolve_text(struct resolver *resolver, const char *text, unsigned int flags,
		 const struct lookup **ret, struct error *error)
{
	struct query query;

	if (query_parse(text, &query))
		return resolve_query(resolver, &query, flags, ret, error);

	resolver->lookup = lookup_without_answer(
		KMODMAP_STATUS_INVALID, "not a query; write a hex address, SYMBOL+0xOFF [MODULE] "
					"or [MODULE]+0xOFF");
	*ret = &resolver->lookup;
	return 0;
}
