/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The memory of a made-up kernel that has the modules and symbols of a recorded root. It is for
 * little-endian hosts. Each function aborts if it cannot do its job.
 */
#pragma once

#include "base/buffer.h"
#include "base/cleanup.h"
#include "formats/text/kallsyms.h"
#include "formats/text/module-list.h"

/* A compressed dump has a page that starts so damaged, or with "filtered" leaves it out. */
#define FAKE_UNUSED_PAGE "unused"

/* Which kernel's structs and kallsyms to imitate. */
enum fake_version {
	LINUX_5_10,
	LINUX_6_12,
	LINUX_7_2,
};

struct fake_machine {
	const char *root;
	char **options; /* words such as "arm64"; make-guest.c lists them */
	enum fake_version version;
	bool is_arm64;
	unsigned int page_bits;
	unsigned int address_bits;

	uint64_t ram_start;
	struct buffer ram;
	uint64_t pc;
	uint64_t cr3;
	bool in_user_mode;

	/* Of the kernel that was added last. */
	uint64_t top_table;
	uint64_t stext;
	uint64_t vmcoreinfo; /* physical */
	struct kallsyms symbols;

	/* The structs. It starts with its own address, and then the head of the list. */
	struct buffer heap;
	uint64_t heap_address;
	uint64_t demo; /* the struct module of that name */
	uint64_t demo_note; /* its build ID */

	struct buffer log; /* starts with its own address too */
	uint64_t log_head; /* the address of head_id */
	uint64_t frame; /* the address that the log ends with */
};

#define must(condition) ((condition) ? (void)0 : fake_abort(#condition))
void fake_abort(const char *condition) __attribute__((noreturn));
bool fake_has(const struct fake_machine *machine, const char *option);
void fake_pad(struct buffer *buffer, size_t alignment);
void fake_add_number(struct buffer *buffer, uint64_t value, size_t size);

/* fake-ram.c. Pages are mapped when they are first touched. */
uint64_t fake_new_page(struct fake_machine *machine);
uint64_t fake_physical(struct fake_machine *machine, uint64_t address);
void *fake_at(const struct fake_machine *machine, uint64_t physical);
void fake_poke(struct fake_machine *machine, uint64_t address, const void *data, size_t size);

/* fake-kernel.c */
void fake_boot(struct fake_machine *machine);
void fake_machine_release(struct fake_machine *machine);
void fake_add_btf(enum fake_version version, struct buffer *out);

/* fake-modules.c */
void fake_load_modules(struct fake_machine *machine);

/* fake-log.c. The second appends the lines of VMCOREINFO. */
void fake_add_log(struct fake_machine *machine, uint64_t address);
void fake_describe_log(uint64_t address, struct buffer *text);

/* fake-kallsyms.c. Appends the tables of the image's symbols, and their lines of VMCOREINFO. */
void fake_add_kallsyms(const struct fake_machine *machine, uint64_t address, struct buffer *out,
		       struct buffer *vmcoreinfo);

/* fake-files.c */
void fake_write_elf_dump(const struct fake_machine *machine, struct buffer *out);
void fake_write_kdump(struct fake_machine *machine, struct buffer *out);
void fake_flatten(struct buffer *file);
void fake_write_vmlinuz(const struct fake_machine *machine, struct buffer *out);

/* fake-qemu.c. Serves QMP until a file "quit" appears, and prints each "stop" and "cont". */
void fake_serve(struct fake_machine *machine, const char *path);
