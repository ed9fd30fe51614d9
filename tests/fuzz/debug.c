// SPDX-License-Identifier: LGPL-2.1-or-later
/* A debug file, through its relocations to lines and inlined calls. */
#include "files/source-index.h"
#include "harness.h"

#define LOOKUPS_PER_SECTION 16

static void look_up_section(struct source_index *index, uint32_t section, uint64_t size)
{
	for (uint64_t i = 0; i < LOOKUPS_PER_SECTION; i++) {
		const struct kmodmap_source *source;

		if (!source_lookup(index, section, size / LOOKUPS_PER_SECTION * i, i % 2, &source))
			fuzz_check_source(source);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct debug_search search = {
		.root = EMPTY_ROOT,
		.log = &fuzz_log,
	};
	AUTO(object_free) struct object *object = fuzz_object(data, size);
	AUTO(source_index_free) struct source_index *index = NULL;
	struct error error;

	/* A linked file's DWARF is read from the file, a unit at a time. */
	if (object && object->type != ET_REL) {
		object_free(TAKE(object));
		object_open_parts(fuzz_file(data, size).path, OBJECT_FOR_LINES, &object, &error);
	}
	if (!object || !object_has_dwarf(object) ||
	    source_index_new(&search, object, object, &index, &error))
		return 0;

	for (uint32_t i = 1; i < object->section_count; i++)
		if (object->sections[i].flags & SHF_EXECINSTR)
			look_up_section(index, i, object->sections[i].size);
	return 0;
}
