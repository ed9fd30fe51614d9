// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * make-guest ROOT FORM FILE [OPTION]...
 *
 * Writes the memory of a made-up kernel that has the modules of a recorded root.
 *
 * FORM:     elf, kdump, flattened, vmlinuz, system-map, heap, log, or qmp to serve it on a socket
 * Kernel:   5.10 or 7.2 (else 6.12), no-btf, no-kallsyms-all, no-pointers
 * Paging:   5-levels; or arm64, with 16k or 64k, and with 64k also 52-bits
 * Machine:  512m, above-4g, rebooted, in-user-mode, in-firmware, in-module, third-cpu
 * Log:      short-records, overlong-record, endless-log
 * Dump:     with-note, page-left-out
 * Damage:   looping-list, broken-list, endless-name, path-as-name, billions-of-symbols,
 *           lost-sections; all in the module "demo"
 * QMP:      stopped, busy, forwarded, human-monitor, mips, restless, chatty, fails-in-pause
 */
#include <inttypes.h>
#include <stdio.h>

#include "memory/fake-kernel.h"

static void take_options(struct fake_machine *machine)
{
	machine->version = fake_has(machine, "5.10") ? LINUX_5_10 :
			   fake_has(machine, "7.2")  ? LINUX_7_2 :
						       LINUX_6_12;
	machine->is_arm64 = fake_has(machine, "arm64");
	machine->page_bits = fake_has(machine, "64k") ? 16 : fake_has(machine, "16k") ? 14 : 12;
	machine->address_bits = fake_has(machine, "5-levels") ? 57 :
				fake_has(machine, "52-bits")  ? 52 :
								48;
	machine->ram_start = fake_has(machine, "above-4g") ? 0x140000000 : 0x100000;
}

static void grow_ram(struct fake_machine *machine, size_t size)
{
	while (machine->ram.length < size)
		fake_new_page(machine);
}

static void write_system_map(const struct fake_machine *machine, struct buffer *out)
{
	const uint64_t kaslr_offset = 0x600000;

	array_for_each(symbol, &machine->symbols.symbols)
		if (!symbol->owner)
			buffer_printf(out, "%016" PRIx64 " %c %s\n", symbol->address - kaslr_offset,
				      symbol->type, symbol->name);
}

static void write_form(struct fake_machine *machine, const char *form, const char *path)
{
	SCOPED(buffer_release) struct buffer out = {};

	if (streq(form, "elf"))
		fake_write_elf_dump(machine, &out);
	else if (streq(form, "kdump") || streq(form, "flattened"))
		fake_write_kdump(machine, &out);
	else if (streq(form, "vmlinuz"))
		fake_write_vmlinuz(machine, &out);
	else if (streq(form, "system-map"))
		write_system_map(machine, &out);
	else if (streq(form, "heap"))
		buffer_add(&out, machine->heap.data, machine->heap.length);
	else if (streq(form, "log"))
		buffer_add(&out, machine->log.data, machine->log.length);
	if (streq(form, "flattened"))
		fake_flatten(&out);

	FILE *file = fopen(path, "we");

	must(file && !out.failed && fwrite(out.data, out.length, 1, file) == 1 && !fclose(file));
}

int main(int argc, char **argv)
{
	must(argc >= 4);

	SCOPED(fake_machine_release)
	struct fake_machine machine = {
		.root = argv[1],
		.options = argv + 4,
	};

	take_options(&machine);

	/* The search for the kernel starts at both ends of memory, so the middle is the worst. */
	if (fake_has(&machine, "512m"))
		grow_ram(&machine, 256 << 20);
	fake_boot(&machine);
	if (fake_has(&machine, "512m"))
		grow_ram(&machine, 512 << 20);
	if (streq(argv[2], "qmp"))
		fake_serve(&machine, argv[3]);
	else
		write_form(&machine, argv[2], argv[3]);
	return 0;
}
