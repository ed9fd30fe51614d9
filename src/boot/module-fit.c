// SPDX-License-Identifier: LGPL-2.1-or-later
/* Signs that a module's base is mistaken, or that its file is another build. */
#include <inttypes.h>

#include "boot/evidence.h"
#include "boot/kallsyms-view.h"
#include "boot/module-check.h"

/* A kernel gives each module pages of its own. The usual slip is to give the address of .text. */
static void check_base(const struct boot *boot, struct module_file *file)
{
	const struct load *load = file->load;
	const struct load *twin = file->base ? loads_at_same_start(&boot->loads, load) : NULL;

	if (load->listed_base && load->listed_base != file->base)
		facts_add(&file->facts, FACT_LOAD_DISPUTED,
			  boot_reason(boot,
				      "%s was reloaded: the list has it at %#" PRIx64
				      ", and the recording at %#" PRIx64,
				      load->name, load->listed_base, file->base));
	if (twin)
		facts_add(&file->facts, FACT_ODD_BASE,
			  boot_reason(
				  boot,
				  "%s and %s have the same base; check both against /proc/modules",
				  load->name, twin->name));
	if (file->base % SMALLEST_PAGE)
		facts_add(&file->facts, FACT_ODD_BASE,
			  boot_reason(
				  boot,
				  "the base of %s is not on a page boundary; give the address that "
				  "/proc/modules shows, not that of a section",
				  load->name));
	if (file->observed)
		file->facts.set |= FACT(KERNEL_SHOWS_CODE);
}

/* Sizes speak against a file, never for it. */
static void check_size(const struct boot *boot, struct module_file *file,
		       const struct layout *layout)
{
	const struct load *load = file->load;
	const struct load *next = loads_neighbour(&boot->loads, load);
	uint64_t to_next = next ? next->start - file->base : UINT64_MAX;
	uint64_t room = file->size ?: UINT64_MAX;

	/* A recorded module and one that came later may well overlap. */
	if (next && next->is_unrecorded == load->is_unrecorded)
		room = MIN(room, to_next);
	if (file->base && file->code_size > room)
		facts_add(&file->facts, FACT_MISFIT,
			  boot_reason(boot,
				      "%s has %#" PRIx64
				      " bytes of code, but its base has room for "
				      "%#" PRIx64 CHECK_THE_BUILD,
				      file_path(file), file->code_size, room));

	/* A list that was made for perf has its sizes cut at the next base. */
	if (layout->listed_size > file->size && file->size == to_next)
		return;
	if (layout->size_differs)
		facts_add(&file->facts, FACT_MISFIT,
			  boot_reason(boot,
				      "%s would be listed with the size %" PRIu64
				      ", not %" PRIu64 CHECK_THE_BUILD,
				      file_path(file), layout->listed_size, load->size));
	if (layout->size_disputes_traits)
		facts_add(&file->facts, FACT_TRAIT_DISPUTED,
			  boot_reason(
				  boot,
				  "the listed size of %s fits other traits than those of the "
				  "kernel's configuration and CPUs; check that those files are of "
				  "this boot, or use --trait",
				  load->name));
}

/* The other modules may settle such a trait, or dispute one that seems firm. */
static void note_traits(struct module_file *file, const struct layout *layout)
{
	for (uint32_t i = 1; i < file->stored->object->section_count; i++) {
		const struct placement *place = &layout->sections[i];
		bool rests = place->loaded && place->size && place->code &&
			     !region_is_init(place->region) && place->rests_on_traits &&
			     place->basis != KMODMAP_BASIS_OBSERVED;

		file->code_rests_on_traits |= rests && !place->stub;
		file->any_rests_on_traits |= rests;
	}
	file->any_rests_on_traits |= layout->doubts != 0;
}

int file_check_fit(const struct boot *boot, struct module_file *file, struct error *error)
{
	SCOPED(layout_release) struct layout layout = {};
	struct layout_request request = file_layout_request(boot, file);

	request.skip_size_check = false;

	int err = layout_compute(file_own_loader(boot, file), &request, &layout, error);

	if (err)
		return err;
	if (layout.contradicted && !trust_would_count(&file->facts, FACT_MISFIT))
		log_warning(boot->log, "%s: its observed addresses fit no known layout of %s",
			    file->load->name, file_path(file));
	if (layout.contradicted)
		facts_add(
			&file->facts, FACT_MISFIT,
			boot_reason(
				boot,
				"%s fits the observed addresses in no known layout" CHECK_THE_BUILD,
				file_path(file)));
	file->code_size = layout.code_doubts ? 0 : layout.region_size[KMODMAP_REGION_TEXT];
	check_base(boot, file);
	check_size(boot, file, &layout);
	note_traits(file, &layout);
	return 0;
}

/* It may follow pages of stubs. Or kallsyms was saved after the module moved. */
int file_check_first_function(const struct boot *boot, struct module_file *file)
{
	const struct load *load = file->load;
	const struct symbol_list *list = boot_kallsyms(boot);
	const sysfs_sections *sysfs = boot_sysfs(boot, load);
	uint64_t page = 0;

	if (!list || !sysfs)
		return -ENOMEM;
	array_for_each(line, &kallsyms_of_load(list, load)->lines)
		if (!page && kallsym_is_code(*line) && (*line)->address >= load->start)
			page = (*line)->address / SMALLEST_PAGE;
	if (!page || page == load->start / SMALLEST_PAGE || (!load->start && !sysfs->count))
		return 0;

	facts_add(&file->facts, FACT_CODE_OFF_BASE,
		  "kallsyms has no code where the list or sysfs has a module's start; save them "
		  "again, or name the module's file");

	/* sysfs may be of the same later load, unless it shows what comes before the code. */
	bool shows_base = !load->start;
	bool shows_code = false;

	array_for_each(section, sysfs) {
		shows_base |= section->address - load->start < SMALLEST_PAGE;
		shows_code |= section->address / SMALLEST_PAGE == page &&
			      strstr(section->name, ".text");
	}
	if (shows_base && shows_code)
		file->facts.set |= FACT(KERNEL_SHOWS_CODE);
	return 0;
}
