// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where a file of the kernel's symbols lies in a boot, and what shows that it is of that kernel. */
#include "boot/evidence.h"
#include "boot/image-file.h"
#include "files/file-release.h"

/* How many of the functions in kallsyms are looked for in the file. */
#define SYMBOLS_COMPARED 256

/* The file's own addresses of the symbols that bound the image; 0 where it lacks one. */
struct bounds {
	uint64_t text;
	uint64_t stext;
	uint64_t ends[3];
	uint64_t mark; /* of MARK_ASSUMED */
};

/* Sets 0 unless the file has just one symbol of that name. */
static int linked_address(struct image_file *file, const char *name, uint64_t *ret)
{
	const struct symbol *symbol = NULL;
	const struct kallsym *listed = NULL;

	*ret = 0;
	if (file->elf ? symbols_named(&file->elf->symbols, name, &symbol) :
			kallsyms_named(&file->map, name, &listed))
		return -ENOMEM;
	if (file->elf && symbol && !symbol->namesake)
		*ret = file->elf->object->sections[symbol->section].address + symbol->offset;
	if (!file->elf && listed && !listed->owner && !kallsyms_namesake(&file->map, listed))
		*ret = listed->address;
	return 0;
}

static int read_bounds(struct image_file *file, struct bounds *bounds)
{
	const struct {
		const char *name;
		uint64_t *address;
	} wanted[] = {
		{ "_text", &bounds->text },	{ "_stext", &bounds->stext },
		{ "_etext", &bounds->ends[0] }, { "_edata", &bounds->ends[1] },
		{ "_end", &bounds->ends[2] },	{ MARK_ASSUMED, &bounds->mark },
	};

	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		if (!file->elf)
			*wanted[i].address = kallsyms_image_address(&file->map, wanted[i].name);
		else if (linked_address(file, wanted[i].name, wanted[i].address))
			return -ENOMEM;
	}
	return 0;
}

/* Returns whether the inputs show the slide. *guessed: it rests on which symbol perf meant. */
static bool find_slide(const struct image_info *image, const struct bounds *bounds, uint64_t *slide,
		       bool *guessed)
{
	*guessed = false;
	if (image->stext && bounds->stext) {
		*slide = image->stext - bounds->stext;
	} else if (image->text && bounds->text) {
		*slide = image->text - bounds->text;
		*guessed = image->text_may_be_stext && bounds->stext &&
			   bounds->stext != bounds->text;
		if (*guessed &&
		    compare_image_length(image, bounds->ends, image->text - bounds->stext) > 0)
			*slide = image->text - bounds->stext;
	} else {
		*slide = image->slide;
		return image->has_slide;
	}
	return true;
}

/* Any line may refute the file, but only a whole kallsyms proves it. */
static int compare_with_kallsyms(const struct boot *boot, struct image_file *file,
				 const struct bounds *bounds, struct kernel_image *image)
{
	const struct symbol_list *list = boot_kallsyms(boot);

	if (!list || list->is_ignored)
		return list ? 0 : -ENOMEM;

	const struct kallsyms *table = list->table;
	size_t step = table->symbols.count / SYMBOLS_COMPARED + 1;
	bool has_etext = list->ends[0] && bounds->ends[0];
	bool differs = has_etext && bounds->ends[0] + image->slide != list->ends[0];
	size_t compared = 0;

	for (size_t i = 0; !differs && i < table->symbols.count; i += step) {
		const struct kallsym *symbol = &table->symbols.items[i];
		uint64_t linked;

		/* A static function may have a namesake that the file or kallsyms has lost. */
		if (symbol->owner || symbol->type != 'T' || !symbol_is_live(boot, list, symbol) ||
		    symbol->address == list->stext || symbol->address == list->text)
			continue;
		if (linked_address(file, symbol->name, &linked))
			return -ENOMEM;
		differs = linked && linked + image->slide != symbol->address;
		compared += linked != 0;
	}
	if (differs)
		facts_add(&image->facts, FACT_OTHER_BUILD,
			  "kallsyms shows another build of the kernel");
	else if (compared && !list->why_partial && !list->why_assumed)
		image->facts.set |= FACT(KALLSYMS_AGREES);

	/* The KASLR offset may have come from these lines, and have been a guess. */
	if (!boot->recording)
		facts_add(&image->facts, FACT_SAVED_DOUBT, list->why_assumed);
	return 0;
}

/* By what the file says of itself, whatever it is called. */
static void check_build(const struct boot *boot, const struct kernel_build *build,
			const struct build_id *id, struct facts *facts)
{
	const char *release = boot_sure_release(boot);

	if (build_id_conflicts(id, &build->id))
		facts_add(facts, FACT_OTHER_BUILD,
			  boot_reason(boot, "its build ID is %s, and the kernel's is %s",
				      build_id_text(&build->id).hex, build_id_text(id).hex));
	else if (!build_id_matches(id, &build->id) && release && build->release[0] &&
		 !streq(build->release, release))
		facts_add(facts, FACT_OTHER_BUILD,
			  boot_reason(boot, "its release is %s, and the kernel's is %s",
				      build->release, release));
}

/* A snapshot says so if its image was in doubt, and otherwise vouches for it. */
static void check_saved(const struct boot *boot, struct facts *facts)
{
	const struct saved_module *saved = table_get(&boot->saved->modules, KERNEL_IMAGE_NAME);

	facts->set |= FACT(USER_VOUCHES);
	if (saved && saved->assumed)
		facts_add(facts, FACT_SAVED_DOUBT, boot_reason(boot, "%s", saved->assumed));
}

int image_file_check(const struct boot *boot, struct image_file *file, struct kernel_image *image)
{
	struct facts *facts = &image->facts;
	struct image_info where;
	struct bounds bounds;
	struct build_id id;
	bool guessed;

	if (boot_image_build_id(boot, &id) || boot_locate_image(boot, &where) ||
	    read_bounds(file, &bounds))
		return -ENOMEM;

	bool has_slide = find_slide(&where, &bounds, &image->slide, &guessed);
	int length = has_slide ? compare_image_length(&where, bounds.ends, image->slide) : 0;

	check_build(boot, &file->build, &id, facts);
	facts_add(
		facts, FACT_UNVERIFIED,
		boot_reason(boot,
			    "%s may be of another build of the kernel; --kallsyms would show that",
			    file->path));
	if (!guessed && build_id_matches(&id, &file->build.id))
		facts->set |= FACT(BUILD_ID_MATCHES);
	if (!guessed && image_is_installed(file->path, boot_sure_release(boot)))
		facts->set |= FACT(INSTALLED);
	if (file->path == boot->saved->image)
		check_saved(boot, facts);
	if (bounds.mark)
		facts_add(facts, FACT_SAVED_DOUBT, WRITTEN_IN_DOUBT("the kernel's symbols"));
	if (length > 0)
		facts->set |= FACT(LENGTH_AGREES);
	if (length < 0)
		facts_add(
			facts, FACT_LENGTH_DIFFERS,
			boot_reason(boot,
				    "%s is of another length than the recorded kernel; check that "
				    "it is of the build that ran",
				    file->path));
	if (has_slide)
		return compare_with_kallsyms(boot, file, &bounds, image) ?: 1;

	/* Only the user may say that an image was not moved, and only of the inputs' own boot. */
	if (!file->is_named || boot->files_only)
		return 0;
	facts_add(facts, FACT_UNMOVED_IMAGE,
		  boot_reason(boot,
			      "%s is taken to run where it was linked; --kallsyms or a recording "
			      "would show its KASLR offset",
			      file->path));
	return 1;
}
