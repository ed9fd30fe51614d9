// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/unrecorded.h"

#include "boot/evidence.h"
#include "boot/module-calls.h"
#include "lookup/find.h"

struct span unrecorded_addresses(const struct boot *boot)
{
	struct span all = {};

	array_for_each(entry, &boot->loads.modules) {
		const struct load *load = *entry;

		if (!load->is_unrecorded)
			continue;
		if (!load->start)
			return ALL_ADDRESSES;
		all.from = all.until ? MIN(all.from, load->start) : load->start;
		all.until = MAX(all.until, add_saturating(load->start, load_reach(load)));
	}
	return all;
}

int pair_find_callee(const struct boot *boot, struct frame_pair *pair, const char *name,
		     uint64_t at)
{
	struct location found = {};
	struct error ignored; /* it is reported when a frame there is named */

	if (!name && pair->above && boot_find(boot, pair->above, at, &found))
		return -ENOMEM;
	if (found.kind == IN_SYMBOL)
		name = found.place.symbol->name;
	if (location_is_code(&found)) {
		struct stored_file *file = found.module->file->stored;
		uint64_t offset = pair->above -
				  found.module->layout.sections[found.section].address;
		int err = stored_file_read_symbols(file, &ignored);
		const struct symbol *symbol =
			err ? NULL : symbol_at(&file->symbols, found.section, offset);

		if (err == -ENOMEM)
			return err;
		name = symbol ? symbol->name : NULL;
	}
	pair_set_callee(pair, name, !found.module || found.module->is_image);
	return 0;
}

static int find_callees(const struct boot *boot, struct call_chains *chains, size_t first,
			size_t end)
{
	int err = 0;

	for (size_t i = first; !err && i < end; i++)
		err = pair_find_callee(boot, &chains->pairs.items[i], NULL,
				       chains->pairs.items[i].seen.first);
	return err;
}

static const char *why_unchecked(const struct boot *boot, const char *name, const char *obstacle)
{
	return boot_reason(boot,
			   "the recording has no record of %s, and its frames cannot be checked "
			   "against that module's calls %s",
			   name, obstacle);
}

static void prove_by_calls(const struct boot *boot, const struct trial_base *trial, uint64_t until,
			   struct load *result)
{
	struct fit fit;
	uint64_t first = fit_proves_from(trial, &fit);

	if (first != UINT64_MAX) {
		result->proven = (struct span){ first, until };
		result->why_unproven =
			boot_reason(boot,
				    "%s was loaded while recording, and other code may "
				    "have lain there before its first call was sampled",
				    result->name);
	} else if (fit.straying || fit.maybe_straying > fit.following) {
		result->why_unproven =
			boot_reason(boot,
				    "the recording has no record of %s, and its return "
				    "addresses there do not fit that module's calls; "
				    "--infer may find the code that ran",
				    result->name);
	} else {
		result->why_unproven =
			boot_reason(boot,
				    "the recording has no record of %s, and too few "
				    "callers' frames to show that it was there; load it "
				    "before recording, or record with -g",
				    result->name);
	}
}

static int prove(const struct boot *boot, const struct load *load, struct call_chains *chains,
		 struct load *result)
{
	if (!chains) {
		result->why_unproven = why_unchecked(boot, load->name,
						     "from a pipe; save it to a file first");
		return 0;
	}

	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (module && !module_has_layout(module)) {
		result->why_unproven = why_unchecked(boot, load->name,
						     "without the file; name it with --module-dir");
		return 0;
	}

	const struct module_calls *calls = module ? module_calls(boot, module) : NULL;

	if (!calls)
		return -ENOMEM;
	if (!calls->core.size) {
		result->why_unproven = why_unchecked(boot, load->name, "for this file");
		return 0;
	}

	const struct trial_base trial = { &calls->core, module_implied_base(module),
					  &chains->pairs };
	size_t first;
	size_t end;

	fit_find_pairs(&trial, &first, &end);
	if (!boot->settings->infer && find_callees(boot, chains, first, end))
		return -ENOMEM;
	prove_by_calls(boot, &trial, chains->until, result);
	return 0;
}

/* Even a file that is proven may have made way for other code, which --infer could find. */
static int check_recorded(const struct boot *boot, const struct load *load,
			  const struct call_chains *chains, load_array *found)
{
	size_t after = array_upper_bound(&chains->pairs, frame, load->start);
	const char *why = NULL;

	if (after == chains->pairs.count ||
	    chains->pairs.items[after].frame - load->start > load_reach(load))
		return 0;

	const struct module *module = boot_module(boot, load, NEED_CODE);

	if (!module || module_refute_by_calls(boot, module, &chains->pairs, &why))
		return -ENOMEM;
	if (!why)
		return 0;
	why = boot_reason(boot, "%s; %s", why,
			  trust_would_count(&module->facts, FACT_NO_CALLS) ?
				  "check that it is the build that was loaded" :
				  "other code may have taken its place while recording");
	return array_push(found, (struct load){ load->name, .why_unproven = why });
}

/* A recording has no event for unloading, so nothing says when the addresses changed hands. */
static int note_successor(const struct boot *boot, const struct symbol_list *kallsyms,
			  const struct load *earlier, const struct load *late, load_array *found)
{
	if (!earlier->record || earlier->in_list || !load_is_current(earlier) ||
	    kallsyms_of_load(kallsyms, earlier)->lines.count)
		return 0;

	const char *why =
		boot_reason(boot,
			    "%s was unloaded and %s loaded in its place, and the recording "
			    "does not say when",
			    earlier->name, late->name);

	return array_push(found, (struct load){ earlier->name, .why_doubted = why }) ?:
		       array_push(found, (struct load){ late->name, .why_doubted = why });
}

static int check_overlaps(const struct boot *boot, const struct load *late, load_array *found)
{
	const struct symbol_list *kallsyms = boot_kallsyms(boot);
	uint64_t start = late->start;
	uint64_t end = add_saturating(start, late->size);
	int err = 0;

	if (!kallsyms)
		return -ENOMEM;
	array_for_each(line, &kallsyms_of_load(kallsyms, late)->lines) {
		if (late->start || !kallsym_is_code(*line))
			continue;
		start = start ?: (*line)->address;
		end = (*line)->address + 1;
	}
	if (!start)
		return 0;

	struct load_search around = { &boot->loads, LOAD_MODULE, start, ANY_TIME, NULL, 0 };
	const struct load *other;

	while (!err && (other = loads_next(&around)))
		err = note_successor(boot, kallsyms, other, late, found);
	for (; !err && (other = loads_above(&boot->loads, start, ANY_TIME)) && other->start < end;
	     start = other->start)
		err = note_successor(boot, kallsyms, other, late, found);
	return err;
}

int check_unrecorded_modules(const struct boot *boot, struct call_chains *chains, load_array *found)
{
	bool checks_all = chains && boot->settings->infer;
	int err = checks_all ? find_callees(boot, chains, 0, chains->pairs.count) : 0;

	array_for_each(entry, &boot->loads.modules) {
		const struct load *load = *entry;
		struct load result = { .name = load->name };

		if (!err && load->is_unrecorded)
			err = prove(boot, load, chains, &result) ?:
				      array_push(found, result)	 ?:
								   check_overlaps(boot, load, found);
		else if (!err && checks_all && load_is_current(load))
			err = check_recorded(boot, load, chains, found);
	}
	return err;
}
