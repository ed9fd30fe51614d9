// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lookup/find.h"

#include "base/limits.h"
#include "boot/evidence.h"

/* Taken where perf did not know the image's end: room for the code of a distribution's kernel. */
#define USUAL_IMAGE ((uint64_t)32 << 20)

/* Each step below leaves the location alone, or fills it in and so ends the search. */
struct address_search {
	const struct boot *boot;
	uint64_t address;
	uint64_t at;
	struct location *found;
};

static struct load_search loads_around(const struct address_search *search, enum load_kind kind)
{
	return (struct load_search){ &search->boot->loads, kind, search->address,
				     search->at,	   NULL, 0 };
}

static const struct load *load_below(const struct address_search *search, uint64_t address)
{
	return loads_below(&search->boot->loads, address, search->at);
}

/* What is placed from a base ends at the next one, even if the file is too large for that. */
static bool is_past_next_base(const struct address_search *search, const struct module *module,
			      uint32_t section)
{
	const struct placement *place = &module->layout.sections[section];
	const struct load *load = module->load;
	bool from_base = place->region == KMODMAP_REGION_TEXT || !module->file->observed;
	const struct load *next = load->start ? loads_neighbour(&search->boot->loads, load) : NULL;

	return next && from_base && place->basis != KMODMAP_BASIS_OBSERVED &&
	       search->address >= next->start;
}

static void take_section(const struct address_search *search, const struct module *module,
			 uint32_t section)
{
	*search->found = (struct location){ IN_SECTION, module->name, module, .section = section };
}

/* Tries the sections of a module. @load may be NULL. */
static int try_load(const struct address_search *search, const struct load *load)
{
	if (!load || search->found->kind)
		return 0;

	const struct module *module = boot_module(search->boot, load, NEED_CODE);

	if (!module || !module_has_layout(module))
		return module ? 0 : -ENOMEM;

	uint64_t base = module->file->base;
	uint32_t section = module_section_at(module, search->address);
	bool is_near = !base || search->address - base < load_reach(load);

	if (section ? module->layout.sections[section].basis == KMODMAP_BASIS_ASSUMED :
		      is_near && module_has_assumed_section(module)) {
		module = boot_module(search->boot, load, NEED_ALL);
		if (!module)
			return -ENOMEM;
		section = module_section_at(module, search->address);
	}
	if (section && !is_past_next_base(search, module, section))
		take_section(search, module, section);
	return 0;
}

/* A module that was recorded later may cover the nearest one, and without a time any other may. */
static int try_other_times(const struct address_search *search, const struct load *nearest)
{
	struct load_search around = loads_around(search, LOAD_MODULE);
	struct location *found = search->found;

	for (const struct load *load; (load = loads_next(&around));) {
		struct location other = {};

		if (load->when.from == nearest->when.from ||
		    (search->at != ANY_TIME && load->when.from < nearest->when.from))
			continue;
		if (try_load(&(struct address_search){ search->boot, search->address, search->at,
						       &other },
			     load))
			return -ENOMEM;
		if (!other.kind)
			continue;
		if (search->at == ANY_TIME && found->kind) {
			found->rival = load;
			break;
		}
		*found = other;
		nearest = load;
	}
	return 0;
}

/* Most frames need no more than this. */
static int try_bases(const struct address_search *search)
{
	const struct load *nearest = load_below(search, search->address);
	bool reaches = nearest && search->address - nearest->start < load_reach(nearest);
	int err = reaches ? try_load(search, nearest) : 0;

	if (err || !nearest || !search->boot->loads.has_later_modules)
		return err;
	return try_other_times(search, nearest);
}

/* A trampoline is announced as a page, and programs are packed into it, so the highest wins. */
static int try_generated(const struct address_search *search)
{
	struct load_search around = loads_around(search, LOAD_GENERATED);
	const struct load *code = loads_next(&around);
	const struct load *rival = NULL;

	if (!code)
		return 0;
	if (search->at == ANY_TIME) {
		rival = loads_rival(&around, code);
		if (!rival && try_bases(search))
			return -ENOMEM;
		if (location_is_code(search->found))
			rival = search->found->module->load;
	}
	*search->found = (struct location){ IN_GENERATED, code->owner, .code = code,
					    .rival = rival };
	return 0;
}

/* If several were there, the question has no time to choose by. */
static int try_inferred(const struct address_search *search)
{
	struct load_search around = loads_around(search, LOAD_INFERRED);
	const struct load *load = loads_next(&around);

	if (!load || loads_next(&around))
		return 0;

	const struct module *module = boot_module(search->boot, load, NEED_ALL);

	if (!module || !module_has_layout(module))
		return module ? 0 : -ENOMEM;
	take_section(search, module, module_section_at(module, search->address));
	if (!search->found->section)
		search->found->kind = IN_MODULE;
	return 0;
}

/* Inference looks only where the inputs place nothing, or what the frames do not bear out. */
static int try_inferred_first(const struct address_search *search)
{
	return search->at == ANY_TIME ? 0 : try_inferred(search);
}

static int try_image_file(const struct address_search *search)
{
	const struct kernel_image *image = boot_image(search->boot);

	if (!image)
		return -ENOMEM;
	if (image->elf && module_section_at(image->elf, search->address))
		take_section(search, image->elf, module_section_at(image->elf, search->address));
	if (!image->map)
		return 0;

	struct listed_place place = symbol_list_find(search->boot, image->map, search->address);

	if (place.covers)
		*search->found = (struct location){ IN_SYMBOL, KERNEL_IMAGE_NAME,
						    .list = image->map, .place = place };
	return 0;
}

/* kallsyms speaks only where nothing better does. */
static bool is_overruled(const struct boot *boot, const struct kernel_image *image,
			 const struct kallsym *symbol, const struct module *module)
{
	if (!symbol->owner)
		return image->elf || image->map;
	if (is_generated_owner(symbol->owner))
		return boot->loads.has_bpf && streq(symbol->owner, "bpf");
	return module && (module_has_layout(module) || module->file->is_replaced);
}

/* A symbol of a module ends with its section and with its region, where the inputs show those. */
static bool has_ended_before(const struct load *load, const struct kallsym *symbol,
			     const struct sysfs_address *section, uint64_t address)
{
	const struct memory_region *region =
		load->memory ? memory_region_at(load->memory, symbol->address) : NULL;

	return (section->load == load && section->address > symbol->address) ||
	       (region && address - region->start >= region->size);
}

/* A module's file says more than its lines do, and sysfs more than the guessed end of a symbol. */
static int try_kallsyms_and_sysfs(const struct address_search *search)
{
	const struct boot *boot = search->boot;
	uint64_t address = search->address;
	struct sysfs_address section = {};
	struct kernel_symbols symbols;

	if (boot_symbols(boot, &symbols))
		return -ENOMEM;

	struct listed_place place = symbol_list_find(boot, symbols.kallsyms, address);
	const struct kallsym *symbol = place.symbol;
	const struct load *load = symbol && symbol->owner &&
						  address - symbol->address < LARGEST_MODULE ?
					  loads_in_kernel(&boot->loads, symbol->owner) :
					  NULL;
	int err = try_load(search, load);

	if (!err && !search->found->kind && (!symbol || !place.covers || symbol->owner))
		err = boot_sysfs_below(boot, address, &section);
	if (!err && address - section.address < LARGEST_MODULE)
		err = try_load(search, section.load);
	if (err || search->found->kind || !symbol || !place.covers)
		return err;

	const struct module *module = load ? boot_module(boot, load, NEED_CODE) : NULL;

	if (load && !module)
		return -ENOMEM;
	if (!is_overruled(boot, symbols.image, symbol, module) &&
	    !(load && has_ended_before(load, symbol, &section, address)))
		*search->found = (struct location){ IN_SYMBOL, symbol->owner ?: KERNEL_IMAGE_NAME,
						    module, .list = symbols.kallsyms,
						    .place = place };
	return 0;
}

static int try_nameless_image(const struct address_search *search)
{
	const struct boot *boot = search->boot;
	const struct image_info *image = &boot->kernel.image;
	uint64_t length = image->length > LARGEST_IMAGE ? USUAL_IMAGE : image->length;
	struct kernel_symbols symbols;

	if (boot_symbols(boot, &symbols))
		return -ENOMEM;
	if (image->start && !symbols.image->elf && !symbols.of_image &&
	    search->address >= image->start && search->address - image->start < length &&
	    search->address < loads_start_above(&boot->loads, image->start, search->at))
		*search->found = (struct location){ IN_IMAGE, .owner = KERNEL_IMAGE_NAME };
	return 0;
}

/* The base locates the code, and before 6.4 all else up to the end of the last section. */
static bool is_between_sections(const struct module *module, uint64_t address)
{
	const struct module_file *file = module->file;

	array_for_each(section, &module->resident)
		if (!module->layout.split && section->address > address &&
		    section->address - file->base < file->size)
			return true;
	return address - file->base < module->layout.region_size[KMODMAP_REGION_TEXT];
}

/* With no file, it reaches its size from @start, unless the kernel's memory shows its regions. */
static int try_vicinity_of(const struct address_search *search, const struct load *load,
			   uint64_t start)
{
	int err = try_load(search, load);

	if (err || search->found->kind)
		return err;

	const struct module *module = boot_module(search->boot, load, NEED_CODE);
	uint64_t address = search->address;

	if (!module)
		return -ENOMEM;
	if ((module_has_layout(module) ?
		     start == load->start && is_between_sections(module, address) :
		     address - start < load_reach(load)) &&
	    (!load->memory || memory_region_at(load->memory, address)))
		*search->found = (struct location){ IN_MODULE, module->name, .module = module };
	return 0;
}

static int try_vicinity(const struct address_search *search)
{
	uint64_t address = search->address;
	const struct load *below = load_below(search, address);
	const struct load *in_page = load_below(search, address | (SMALLEST_PAGE - 1));
	struct sysfs_address section;
	int err = boot_sysfs_below(search->boot, address, &section);

	/* An s390 recording gives the address of .text, and the GOT and PLT lie before it. */
	if (!err && in_page != below && in_page->start_may_be_text)
		err = try_vicinity_of(search, in_page, in_page->start);
	if (!err && section.load && address - section.address < LARGEST_MODULE &&
	    (!below || section.address >= below->start))
		err = try_vicinity_of(search, section.load, section.address);
	if (!err && below && address - below->start < LARGEST_MODULE)
		err = try_vicinity_of(search, below, below->start);
	return err;
}

int boot_find(const struct boot *boot, uint64_t address, uint64_t at, struct location *ret)
{
	static int (*const steps[])(const struct address_search *) = {
		try_generated,		try_inferred_first, try_bases,	  try_image_file,
		try_kallsyms_and_sysfs, try_nameless_image, try_vicinity, try_inferred,
	};
	const struct address_search search = { boot, address, at, ret };
	int err = 0;

	*ret = (struct location){};
	for (size_t i = 0; !err && !ret->kind && i < ARRAY_SIZE(steps); i++)
		err = steps[i](&search);
	return err;
}
