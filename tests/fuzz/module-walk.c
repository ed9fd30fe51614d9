// SPDX-License-Identifier: LGPL-2.1-or-later
/* The list of modules. The first word is the address of the input. */
#include "formats/memory/module-walk.h"

#include "flat-ram.h"
#include "formats/memory/vmcoreinfo.h"
#include "harness.h"
#include "memory/fake-kernel.h"

static const struct module_fields *fields_of(enum fake_version version)
{
	static struct module_fields fields[LINUX_7_2 + 1];
	SCOPED(buffer_release) struct buffer btf = {};
	struct error error;

	if (!fields[version].next.size) {
		fake_add_btf(version, &btf);
		must(!module_fields_from_btf(btf.data, btf.length, &fields[version], &error));
	}
	return &fields[version];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct flat_ram flat;
	struct error error;

	flat_ram_init(&flat, data, size);
	for (enum fake_version version = 0; size && version <= LINUX_7_2; version++) {
		SCOPED(memory_modules_release) struct memory_modules modules = {};
		struct module_list_place place = {
			.form = flat.form,
			.fields = *fields_of(version),
			.head = flat.address + 8,
		};

		module_walk(&flat.ram, &place, true, &modules, &error);
		array_for_each(module, &modules.list) {
			assert(is_file_name(module->listed.name));
			array_for_each(section, &module->sections)
				assert(is_file_name(section->name));
		}
		array_for_each(symbol, &modules.symbols)
			assert(symbol->address && symbol->name[0] && symbol->owner[0]);
	}
	return 0;
}
