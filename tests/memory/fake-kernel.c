// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/fake-kernel.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/file.h"

/* From _stext. The code of the recorded kernels ends before these. */
#define TABLES_AT 0x4000000
#define BTF_AT 0x4100000
#define HEAP_AT 0x4200000
#define UTS_AT 0x4300000
#define TOP_TABLE_AT 0x4400000
#define LOG_AT 0x4500000
#define CPUS_AT 0x4600000

/* Enough for a few markers, as in any real kernel. */
#define FILLER_COUNT 600

/* A kernel that an earlier boot left behind lies this much lower. */
#define STALE_SLIDE 0x8000000

static void add_symbol(struct fake_machine *machine, const char *name, char type, uint64_t offset)
{
	struct kallsym symbol = { .address = machine->stext + offset, .name = name, .type = type };

	must(name && !array_push(&machine->symbols.symbols, symbol));
}

static void read_symbols(struct fake_machine *machine, size_t btf_size)
{
	struct kallsyms *table = &machine->symbols;
	char path[PATH_MAX];
	struct error error;

	snprintf(path, sizeof(path), "%s/proc/kallsyms", machine->root);

	AUTO(close) int fd = file_open_regular(path, &error);

	must(fd >= 0 && !kallsyms_read(fd, path, &(struct log){}, table, &error));
	machine->stext = kallsyms_image_address(table, "_stext");
	add_symbol(machine, "__arm64_sys_exit", 'T', 0x300);
	add_symbol(machine, "module_arch_freeing_init", 'W', 0x380);
	for (unsigned int i = 0; i < FILLER_COUNT; i++)
		add_symbol(machine, arena_printf(&table->strings, "filler_%u", i), 'r',
			   TABLES_AT - 1 - i);
	add_symbol(machine, arena_printf(&table->strings, "long_%0200d", 0), 'r', TABLES_AT);
	if (btf_size) {
		add_symbol(machine, "__start_BTF", 'd', BTF_AT);
		add_symbol(machine, "__stop_BTF", 'd', BTF_AT + btf_size);
	}
	add_symbol(machine, "modules", 'd', HEAP_AT + 8);
	add_symbol(machine, "init_uts_ns", 'd', UTS_AT);
	add_symbol(machine, "nr_cpu_ids", 'd', CPUS_AT);
	add_symbol(machine, "crash_notes", 'd', CPUS_AT + 8);
	add_symbol(machine, "__per_cpu_offset", 'd', CPUS_AT + 16);
	must(!kallsyms_sort(table));
}

static void describe_paging(const struct fake_machine *machine, uint64_t top, struct buffer *text)
{
	if (machine->is_arm64)
		buffer_printf(text,
			      "SYMBOL(swapper_pg_dir)=%" PRIx64 "\nNUMBER(VA_BITS)=%u\n"
			      "NUMBER(kimage_voffset)=%#" PRIx64 "\nNUMBER(TCR_EL1_T1SZ)=%#x\n",
			      top, machine->page_bits == 16 ? machine->address_bits : 52,
			      top - machine->top_table, 64 - machine->address_bits);
	else
		buffer_printf(text,
			      "SYMBOL(init_top_pgt)=%" PRIx64 "\nNUMBER(phys_base)=%" PRId64 "\n"
			      "NUMBER(pgtable_l5_enabled)=%d\n",
			      top, (int64_t)(machine->top_table - (top - 0xffffffff80000000)),
			      machine->address_bits == 57);
}

/* Starts a set of page tables, and returns the start of VMCOREINFO in @text. */
static void start_kernel(struct fake_machine *machine, uint64_t stext, const char *release,
			 struct buffer *text)
{
	uint64_t top = stext + TOP_TABLE_AT;
	uint64_t first = fake_new_page(machine);

	machine->vmcoreinfo = fake_new_page(machine);
	machine->top_table = first;

	/* The top table is a variable of the image: move it to the page that its symbol maps. */
	uint64_t page = fake_physical(machine, top);

	memcpy(fake_at(machine, page), fake_at(machine, first), (size_t)1 << machine->page_bits);
	machine->top_table = page;
	fake_poke(machine, stext, "code", 4);
	fake_poke(machine, stext + UTS_AT + 130, release, strlen(release));
	buffer_printf(text,
		      "OSRELEASE=%s\nPAGESIZE=%u\nSYMBOL(init_uts_ns)=%" PRIx64
		      "\nSYMBOL(_stext)=%" PRIx64 "\n",
		      release, 1U << machine->page_bits, stext + UTS_AT, stext);
	describe_paging(machine, top, text);
}

static void finish_kernel(struct fake_machine *machine, struct buffer *text)
{
	must(!text->failed);
	memcpy(fake_at(machine, machine->vmcoreinfo), text->data, text->length);
	buffer_clear(text);
}

/* A process has a copy of the top table. With KPTI it runs on a second, which we leave empty. */
static void start_cpu(struct fake_machine *machine)
{
	bool in_firmware = fake_has(machine, "in-firmware");

	if (machine->ram.length % 8192)
		fake_new_page(machine);

	uint64_t kernel_table = fake_new_page(machine);
	uint64_t user_table = fake_new_page(machine);

	if (!in_firmware)
		memcpy(fake_at(machine, kernel_table), fake_at(machine, machine->top_table), 4096);
	machine->in_user_mode = fake_has(machine, "in-user-mode");
	machine->cr3 = (machine->in_user_mode ? user_table : kernel_table) | 5; /* a PCID */
	machine->pc = machine->in_user_mode || in_firmware ? 0x401000 : machine->frame;
}

/* Of three CPUs, only one has written its note. */
static void add_crash_notes(struct fake_machine *machine)
{
	uint64_t address = machine->stext + CPUS_AT;
	uint64_t words[8] = { 3, address + 40, 0, 8, 16 };

	words[fake_has(machine, "third-cpu") ? 7 : 5] = sizeof("CORE");
	fake_poke(machine, address, words, sizeof(words));
}

static void add_log(struct fake_machine *machine, struct buffer *vmcoreinfo)
{
	const char *function = fake_has(machine, "in-module") ? "demo_spin" : "vfs_write";

	array_for_each(symbol, &machine->symbols.symbols)
		if (streq(symbol->name, function))
			machine->frame = symbol->address + 8;
	fake_poke(machine, machine->frame, "code", 4);
	fake_add_log(machine, machine->stext + LOG_AT);
	fake_poke(machine, machine->stext + LOG_AT, machine->log.data, machine->log.length);
	fake_describe_log(machine->stext + LOG_AT, vmcoreinfo);
}

void fake_boot(struct fake_machine *machine)
{
	SCOPED(buffer_release) struct buffer release = {};
	SCOPED(buffer_release) struct buffer tables = {};
	SCOPED(buffer_release) struct buffer text = {};
	SCOPED(buffer_release) struct buffer btf = {};
	char path[PATH_MAX];
	struct error error;

	snprintf(path, sizeof(path), "%s/proc/sys/kernel/osrelease", machine->root);
	must(!file_read(path, 100, &release, &error));
	release.data[release.length - 1] = '\0';
	if (!fake_has(machine, "no-btf"))
		fake_add_btf(machine->version, &btf);
	read_symbols(machine, btf.length);

	if (fake_has(machine, "rebooted")) {
		start_kernel(machine, machine->stext - STALE_SLIDE, "1.0-stale", &text);
		finish_kernel(machine, &text);
	}
	start_kernel(machine, machine->stext, release.data, &text);
	fake_add_kallsyms(machine, machine->stext + TABLES_AT, &tables, &text);
	fake_poke(machine, machine->stext + TABLES_AT, tables.data, tables.length);
	fake_poke(machine, machine->stext + BTF_AT, btf.data, btf.length);
	machine->heap_address = machine->stext + HEAP_AT;
	fake_load_modules(machine);
	add_crash_notes(machine);
	add_log(machine, &text);
	finish_kernel(machine, &text);
	start_cpu(machine);
}

void fake_machine_release(struct fake_machine *machine)
{
	buffer_release(&machine->ram);
	buffer_release(&machine->heap);
	buffer_release(&machine->log);
	kallsyms_release(&machine->symbols);
}
