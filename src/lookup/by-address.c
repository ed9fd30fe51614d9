// SPDX-License-Identifier: LGPL-2.1-or-later
/* From an address to its result. */
#include "base/limits.h"
#include "boot/evidence.h"
#include "boot/module-calls.h"
#include "boot/warnings.h"
#include "lookup/find.h"
#include "lookup/lookup.h"

#define SEE_THE_SAMPLES "; `kmodmap samples` gives each sample its own"

/* One address, at one time. */
struct address_question {
	const struct boot *boot;
	uint64_t at;
	struct error *error;
};

static bool is_among_modules(const struct loads *loads, uint64_t address)
{
	const struct load *below = loads_below(loads, address, ANY_TIME);

	return (below && address - below->start < LARGEST_MODULE) ||
	       loads_start_above(loads, address, ANY_TIME) - address < LARGEST_MODULE;
}

/* Snapshots of s390 recordings store only the address of .text, which does not count. */
static bool has_sysfs(const struct boot *boot)
{
	struct sysfs_address highest;

	return !boot_sysfs_below(boot, UINT64_MAX, &highest) && highest.load &&
	       boot_sysfs(boot, highest.load)->count > 1;
}

static const char *why_not_inferred(const struct boot *boot, uint64_t address, uint64_t at)
{
	struct load_search around = { &boot->loads, LOAD_INFERRED, address, ANY_TIME, NULL, 0 };

	if (!loads_next(&around))
		return "no input places it, and --infer found no one file that fits the frames there";
	if (at == ANY_TIME)
		return "--infer found several modules there in turn" SEE_THE_SAMPLES;
	return "--infer found a module there at another time, and nothing shows what lay there at "
	       "this one";
}

static const char *why_unmapped(const struct address_question *question, uint64_t address,
				bool has_kallsyms)
{
	const struct boot *boot = question->boot;

	if (boot->recording && boot->settings->infer)
		return why_not_inferred(boot, address, question->at);
	if (boot->recording && is_among_modules(&boot->loads, address))
		return "no input places it; for a module that was loaded while recording, add "
		       "--proc-modules or --infer";
	if (!boot->loads.modules.count)
		return ASK_FOR_MODULES(boot, "no symbol covers it, and no module is known");
	if (has_kallsyms)
		return "nothing is loaded there; check that the address and the inputs are of one boot";
	if (has_sysfs(boot))
		return "in no module's known sections; for the kernel image or BPF code, add --kallsyms";
	return "in no module's known sections; for the kernel image, BPF code or module data, add "
	       "--kallsyms or a --root with sysfs";
}

static bool knows_any_address(const struct boot *boot, const struct kernel_symbols *symbols)
{
	return boot->kernel.list_origin || boot->loads.modules.count ||
	       boot->loads.generated.count || symbols->kallsyms->table->symbols.count ||
	       symbols->image->elf || symbols->image->map || boot->kernel.image.start;
}

static int explain_miss(const struct address_question *question, uint64_t address,
			struct lookup *lookup)
{
	const struct boot *boot = question->boot;
	const struct load *load = loads_below(&boot->loads, address, question->at);
	bool is_within_size = load && address - load->start < MIN(load->size, LARGEST_MODULE);
	const struct module *below = is_within_size ? boot_module(boot, load, NEED_CODE) : NULL;
	struct kernel_symbols symbols;

	if (below && below->layout.code_doubts)
		below = boot_module(boot, load, NEED_ALL);
	if ((is_within_size && !below) || boot_symbols(boot, &symbols))
		return -ENOMEM;

	if (below && below->layout.code_doubts) {
		boot_warn_of_traits(boot, below, below->layout.code_doubts);
		*lookup = lookup_without_answer(
			KMODMAP_STATUS_UNMAPPED,
			"past the code of the module below, but its layout is "
			"assumed; the kernel's config, cpuinfo or --trait settles it");
	} else if (boot->kernel.hides_addresses) {
		*lookup = lookup_without_answer(KMODMAP_STATUS_NO_BASE, boot_why_hidden(boot));
	} else if (!knows_any_address(boot, &symbols)) {
		*lookup = lookup_without_answer(
			KMODMAP_STATUS_NO_BASE,
			ASK_FOR_MODULES(boot, "nothing says where modules are loaded"));
	} else {
		*lookup = lookup_without_answer(
			KMODMAP_STATUS_UNMAPPED,
			why_unmapped(question, address, symbols.kallsyms->table->symbols.count));
	}
	return 0;
}

/*
 * kallsyms is freed when it is read again, but its names are promised to last. Each symbol gets a
 * copy of its own, so that two functions of one name differ by pointer.
 */
static const char *keep_name(const struct boot *boot, const struct kallsym *symbol)
{
	char key[sizeof("ffffffffffffffff") + SYMBOL_NAME_SIZE];
	size_t digits = sizeof("ffffffffffffffff") - 1;

	for (size_t i = 0; i < digits; i++)
		key[i] = (char)('a' + (symbol->address >> 4 * i & 0xf));
	*stpncpy(key + digits, symbol->name, strnlen(symbol->name, SYMBOL_NAME_SIZE)) = '\0';

	const char *copy = pool_add(&boot->inputs->names, key);

	return copy ? copy + digits : NULL;
}

static int in_symbol(const struct address_question *question, const struct location *found,
		     uint64_t address, struct lookup *lookup)
{
	const struct boot *boot = question->boot;
	const struct kallsym *symbol = found->place.symbol;
	const struct kernel_image *image = boot_image(boot);
	bool is_from_map = found->list == image->map;
	struct facts facts = {};

	if (is_from_map)
		facts = image->facts;
	else if (found->module)
		facts = module_facts_at(boot, found->module, question->at);
	symbol_list_add_facts(boot, found->list, &found->place, address, &facts);

	*lookup = lookup_in_module(found->module, KMODMAP_STATUS_OK, NULL);
	lookup->code = kallsym_is_code(symbol);
	lookup->from = is_from_map ? READ_FROM_FILE : READ_FROM_KALLSYMS;
	lookup->found = is_from_map ? KMODMAP_BASIS_COMPUTED : KMODMAP_BASIS_OBSERVED;
	lookup->answer.module = pool_add(&boot->inputs->names, found->owner);
	lookup->answer.symbol = keep_name(boot, symbol);
	lookup->answer.offset = address - symbol->address;
	lookup->answer.size = found->place.size;
	if (!lookup->answer.module || !lookup->answer.symbol)
		return -ENOMEM;
	lookup_add_facts(lookup, &facts);
	return 0;
}

static struct lookup in_generated_code(const struct load *code, uint64_t address)
{
	struct lookup lookup = lookup_without_answer(KMODMAP_STATUS_OK, NULL);

	lookup.code = true;
	lookup.from = READ_FROM_KALLSYMS;
	lookup.found = lookup.answer.basis = KMODMAP_BASIS_OBSERVED;
	lookup.answer.module = code->owner;
	lookup.answer.symbol = code->name;
	lookup.answer.offset = address - code->start;
	lookup.answer.size = code->size;
	return lookup;
}

static struct lookup held_in_turn(const struct location *found)
{
	struct lookup lookup = lookup_without_answer(KMODMAP_STATUS_AMBIGUOUS, NULL);

	if (!found->code) {
		lookup.answer.reason = "several modules held this address in turn" SEE_THE_SAMPLES;
	} else if (found->rival->kind == LOAD_MODULE) {
		lookup.answer.reason =
			"a program held this address, and a module too" SEE_THE_SAMPLES;
	} else {
		lookup.answer.module = found->owner;
		lookup.answer.reason = "several programs held this address in turn" SEE_THE_SAMPLES;
	}
	return lookup;
}

static struct lookup outside_sections(const struct module *module)
{
	if (!module_has_layout(module))
		return lookup_in_module(module, module->file->status, module->file->reason);
	return lookup_in_module(module, KMODMAP_STATUS_NO_SYMBOL,
				"padding or the loader's stubs, outside any section; look at the "
				"calling frame");
}

static int describe(const struct address_question *question, const struct location *found,
		    uint64_t address, struct lookup *lookup)
{
	if (found->rival) {
		*lookup = held_in_turn(found);
		return 0;
	}
	switch (found->kind) {
	case IN_SECTION:
		return lookup_in_section(
			question->boot, found->module, found->section,
			address - found->module->layout.sections[found->section].address,
			question->at, lookup, question->error);
	case IN_SYMBOL:
		return in_symbol(question, found, address, lookup);
	case IN_GENERATED:
		*lookup = in_generated_code(found->code, address);
		break;
	case IN_IMAGE:
		*lookup = lookup_without_answer(
			KMODMAP_STATUS_NO_FILE,
			"in the kernel image; name its symbols with --kallsyms or --vmlinux");
		lookup->answer.module = found->owner;
		break;
	case IN_MODULE:
		*lookup = outside_sections(found->module);
		break;
	case IN_NOTHING:
		return explain_miss(question, address, lookup);
	}
	return 0;
}

static int find(const struct address_question *question, uint64_t address, struct lookup *lookup)
{
	struct location found;
	int err = boot_find(question->boot, address, question->at, &found);

	err = err ?: describe(question, &found, address, lookup);
	lookup->answer.address = address;
	return err;
}

/* Then each frame has to fit, as one that does not may be of other code that lay there. */
static bool rests_on_frames(const struct lookup *lookup)
{
	return lookup->section &&
	       (lookup->module->load->kind == LOAD_INFERRED || lookup->module->load->is_unrecorded);
}

static void doubt_frame_without_call(struct lookup *lookup)
{
	uint64_t address = lookup->answer.address;

	if (lookup->module->load->kind == LOAD_INFERRED) {
		*lookup =
			lookup_without_answer(KMODMAP_STATUS_UNMAPPED,
					      "it follows no call in the module that --infer found "
					      "there; it was interrupted, or is of other code");
		lookup->answer.address = address;
	} else {
		lookup_add_fact(
			lookup, FACT_TIME_UNPROVEN,
			"a return address follows no call in a module that was loaded while "
			"recording; other code may have lain there");
	}
}

static int find_return(const struct address_question *question, uint64_t address,
		       struct lookup *lookup)
{
	int err = find(question, address - 1, lookup);

	if (err || !lookup_can_call(lookup))
		return err ?: find(question, address, lookup);

	int interrupted = rests_on_frames(lookup) ?
				  module_lacks_call(question->boot, lookup->module, lookup->section,
						    lookup->answer.section_offset + 1) :
				  lookup_ends_without_call(question->boot, lookup);
	struct lookup here;

	lookup_step_over_call(lookup);
	if (interrupted <= 0)
		return interrupted;
	err = find(question, address, &here);
	if (!err && here.answer.status == KMODMAP_STATUS_OK && here.code)
		*lookup = here;
	if (rests_on_frames(lookup))
		doubt_frame_without_call(lookup);
	return err;
}

/* With pointer authentication, arm64 signs the bits above its address size, all but bit 55. */
static int find_signed(const struct address_question *question, uint64_t address,
		       struct lookup *lookup)
{
	static const unsigned int address_sizes[] = { 52, 48, 47, 42, 39, 36 };
	bool of_kernel = address >> 55 & 1;
	bool has_no_signature = address >> 48 == 0xffff;

	if (!of_kernel || has_no_signature)
		return 0;

	for (size_t i = 0; i < ARRAY_SIZE(address_sizes); i++) {
		struct lookup plain;
		int err = find_return(question, address | UINT64_MAX << address_sizes[i], &plain);

		if (err)
			return err;

		const struct object *file = plain.module ? plain.module->object : NULL;

		if (lookup_can_call(&plain) &&
		    (file ? file->machine : question->boot->kernel.machine) == EM_AARCH64) {
			*lookup = plain;
			lookup->answer.address = address;
			lookup_add_fact(
				lookup, FACT_SIGNED_POINTER,
				"a return address is taken to be signed by pointer authentication");
			break;
		}
	}
	return 0;
}

int lookup_address(const struct boot *boot, uint64_t address, uint64_t at, bool returning,
		   struct lookup *lookup, struct error *error)
{
	const struct address_question question = { boot, at, error };

	if (!returning || !address)
		return find(&question, address, lookup);

	int err = find_return(&question, address, lookup);

	if (err || lookup->answer.status != KMODMAP_STATUS_UNMAPPED)
		return err;
	return find_signed(&question, address, lookup);
}
