// SPDX-License-Identifier: LGPL-2.1-or-later
/* From an address to its spot. */
#include "base/limits.h"
#include "boot/evidence.h"
#include "boot/module-calls.h"
#include "boot/warnings.h"
#include "lookup/find.h"
#include "lookup/spot.h"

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
			struct spot *spot)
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
		*spot = spot_without_answer(
			KMODMAP_STATUS_UNMAPPED,
			"past the code of the module below, but its layout is "
			"assumed; the kernel's config, cpuinfo or --trait settles it");
	} else if (boot->kernel.hides_addresses) {
		*spot = spot_without_answer(KMODMAP_STATUS_NO_BASE, boot_why_hidden(boot));
	} else if (!knows_any_address(boot, &symbols)) {
		*spot = spot_without_answer(
			KMODMAP_STATUS_NO_BASE,
			ASK_FOR_MODULES(boot, "nothing says where modules are loaded"));
	} else {
		*spot = spot_without_answer(KMODMAP_STATUS_UNMAPPED,
					    why_unmapped(question, address,
							 symbols.kallsyms->table->symbols.count));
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
		     uint64_t address, struct spot *spot)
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

	*spot = spot_in_module(found->module, KMODMAP_STATUS_OK, NULL);
	spot->code = kallsym_is_code(symbol);
	spot->from = is_from_map ? READ_FROM_FILE : READ_FROM_KALLSYMS;
	spot->found = is_from_map ? KMODMAP_BASIS_COMPUTED : KMODMAP_BASIS_OBSERVED;
	spot->answer.module = pool_add(&boot->inputs->names, found->owner);
	spot->answer.symbol = keep_name(boot, symbol);
	spot->answer.offset = address - symbol->address;
	spot->answer.size = found->place.size;
	if (!spot->answer.module || !spot->answer.symbol)
		return -ENOMEM;
	spot_add_facts(spot, &facts);
	return 0;
}

static struct spot in_generated_code(const struct load *code, uint64_t address)
{
	struct spot spot = spot_without_answer(KMODMAP_STATUS_OK, NULL);

	spot.code = true;
	spot.from = READ_FROM_KALLSYMS;
	spot.found = spot.answer.basis = KMODMAP_BASIS_OBSERVED;
	spot.answer.module = code->owner;
	spot.answer.symbol = code->name;
	spot.answer.offset = address - code->start;
	spot.answer.size = code->size;
	return spot;
}

static struct spot held_in_turn(const struct location *found)
{
	struct spot spot = spot_without_answer(KMODMAP_STATUS_AMBIGUOUS, NULL);

	if (!found->code) {
		spot.answer.reason = "several modules held this address in turn" SEE_THE_SAMPLES;
	} else if (found->rival->kind == LOAD_MODULE) {
		spot.answer.reason =
			"a program held this address, and a module too" SEE_THE_SAMPLES;
	} else {
		spot.answer.module = found->owner;
		spot.answer.reason = "several programs held this address in turn" SEE_THE_SAMPLES;
	}
	return spot;
}

static struct spot outside_sections(const struct module *module)
{
	if (!module_has_layout(module))
		return spot_in_module(module, module->file->status, module->file->reason);
	return spot_in_module(module, KMODMAP_STATUS_NO_SYMBOL,
			      "padding or the loader's stubs, outside any section; look at the "
			      "calling frame");
}

static int describe(const struct address_question *question, const struct location *found,
		    uint64_t address, struct spot *spot)
{
	if (found->rival) {
		*spot = held_in_turn(found);
		return 0;
	}
	switch (found->kind) {
	case IN_SECTION:
		return spot_in_section(
			question->boot, found->module, found->section,
			address - found->module->layout.sections[found->section].address,
			question->at, spot, question->error);
	case IN_SYMBOL:
		return in_symbol(question, found, address, spot);
	case IN_GENERATED:
		*spot = in_generated_code(found->code, address);
		break;
	case IN_IMAGE:
		*spot = spot_without_answer(
			KMODMAP_STATUS_NO_FILE,
			"in the kernel image; name its symbols with --kallsyms or --vmlinux");
		spot->answer.module = found->owner;
		break;
	case IN_MODULE:
		*spot = outside_sections(found->module);
		break;
	case IN_NOTHING:
		return explain_miss(question, address, spot);
	}
	return 0;
}

static int find(const struct address_question *question, uint64_t address, struct spot *spot)
{
	struct location found;
	int err = boot_find(question->boot, address, question->at, &found);

	err = err ?: describe(question, &found, address, spot);
	spot->answer.address = address;
	return err;
}

/* Then each frame has to fit, as one that does not may be of other code that lay there. */
static bool rests_on_frames(const struct spot *spot)
{
	return spot->section &&
	       (spot->module->load->kind == LOAD_INFERRED || spot->module->load->is_unrecorded);
}

static void doubt_frame_without_call(struct spot *spot)
{
	uint64_t address = spot->answer.address;

	if (spot->module->load->kind == LOAD_INFERRED) {
		*spot = spot_without_answer(KMODMAP_STATUS_UNMAPPED,
					    "it follows no call in the module that --infer found "
					    "there; it was interrupted, or is of other code");
		spot->answer.address = address;
	} else {
		spot_add_fact(spot, FACT_TIME_UNPROVEN,
			      "a return address follows no call in a module that was loaded while "
			      "recording; other code may have lain there");
	}
}

static int find_return(const struct address_question *question, uint64_t address, struct spot *spot)
{
	int err = find(question, address - 1, spot);

	if (err || !spot_can_call(spot))
		return err ?: find(question, address, spot);

	int interrupted = rests_on_frames(spot) ?
				  module_lacks_call(question->boot, spot->module, spot->section,
						    spot->answer.section_offset + 1) :
				  spot_ends_without_call(question->boot, spot);
	struct spot here;

	spot_step_over_call(spot);
	if (interrupted <= 0)
		return interrupted;
	err = find(question, address, &here);
	if (!err && here.answer.status == KMODMAP_STATUS_OK && here.code)
		*spot = here;
	if (rests_on_frames(spot))
		doubt_frame_without_call(spot);
	return err;
}

/* With pointer authentication, arm64 signs the bits above its address size, all but bit 55. */
static int find_signed(const struct address_question *question, uint64_t address, struct spot *spot)
{
	static const unsigned int address_sizes[] = { 52, 48, 47, 42, 39, 36 };
	bool of_kernel = address >> 55 & 1;
	bool has_no_signature = address >> 48 == 0xffff;

	if (!of_kernel || has_no_signature)
		return 0;

	for (size_t i = 0; i < ARRAY_SIZE(address_sizes); i++) {
		struct spot plain;
		int err = find_return(question, address | UINT64_MAX << address_sizes[i], &plain);

		if (err)
			return err;

		const struct object *file = plain.module ? plain.module->object : NULL;

		if (spot_can_call(&plain) &&
		    (file ? file->machine : question->boot->kernel.machine) == EM_AARCH64) {
			*spot = plain;
			spot->answer.address = address;
			spot_add_fact(
				spot, FACT_SIGNED_POINTER,
				"a return address is taken to be signed by pointer authentication");
			break;
		}
	}
	return 0;
}

int spot_at_address(const struct boot *boot, uint64_t address, uint64_t at, bool returning,
		    struct spot *spot, struct error *error)
{
	const struct address_question question = { boot, at, error };

	if (!returning || !address)
		return find(&question, address, spot);

	int err = find_return(&question, address, spot);

	if (err || spot->answer.status != KMODMAP_STATUS_UNMAPPED)
		return err;
	return find_signed(&question, address, spot);
}
