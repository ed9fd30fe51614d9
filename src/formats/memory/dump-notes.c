// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/dump-notes.h"

#include <elf.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "formats/memory/memory-limits.h"

/* struct elf_prstatus, whose size tells the architecture. */
#define PRSTATUS_REGISTERS 112
#define X86_64_PRSTATUS_SIZE 336
#define X86_64_RIP (PRSTATUS_REGISTERS + 16 * 8)
#define ARM64_PRSTATUS_SIZE 392
#define ARM64_PC (PRSTATUS_REGISTERS + 32 * 8)

/* QEMUCPUState in QEMU's target/i386/arch_dump.c */
#define QEMU_NOTE_CR3 416

struct cursor dump_read_at(int fd, uint64_t offset, void *to, size_t size)
{
	ssize_t got = offset <= INT64_MAX ? pread(fd, to, size, (off_t)offset) : 0;

	return cursor_over(to, (size_t)MAX(got, 0), false);
}

uint64_t dump_size(int fd)
{
	struct stat status;

	return fstat(fd, &status) ? 0 : (uint64_t)status.st_size;
}

int dump_notes_read(int fd, uint64_t offset, uint64_t size, struct buffer *notes,
		    struct error *error)
{
	if (size > LIMIT_SMALL_FILE)
		return fail(error, EFBIG, "its notes pass the limit of %zu MiB",
			    LIMIT_SMALL_FILE >> 20);

	AUTO(free) void *bytes = malloc((size_t)size + 1);

	if (!bytes)
		return -ENOMEM;
	if (dump_read_at(fd, offset, bytes, (size_t)size).left < size)
		return fail(error, EBADMSG, "its notes are damaged or cut off");
	buffer_add(notes, bytes, (size_t)size);
	return notes->failed ? -ENOMEM : 0;
}

static bool read_prstatus(struct cursor note, struct cpu_state *cpu)
{
	bool is_x86 = note.left == X86_64_PRSTATUS_SIZE;

	if (!is_x86 && note.left != ARM64_PRSTATUS_SIZE)
		return false;
	cursor_take(&note, is_x86 ? X86_64_RIP : ARM64_PC);
	cpu->pc = cursor_u64(&note);

	/* Next comes CS with the privilege level, or PSTATE with the exception level. */
	uint64_t mode = cursor_u64(&note);

	cpu->in_user_mode = is_x86 ? (mode & 3) == 3 : (mode & 0xc) == 0;
	return true;
}

static bool is_named(struct cursor name, const char *text)
{
	return name.left == strlen(text) + 1 && !memcmp(name.at, text, name.left);
}

static struct cursor take_padded(struct cursor *notes, uint32_t size)
{
	return cursor_over(cursor_take(notes, round_up(size, 4)), size, false);
}

int dump_notes_parse(const struct buffer *bytes, struct ram *ram)
{
	struct cursor notes = cursor_over(bytes->data, bytes->length, false);
	cpu_states *cpus = &ram->saved_cpus;
	size_t qemu_notes = 0;

	while (notes.left) {
		uint32_t name_size = cursor_u32(&notes);
		uint32_t size = cursor_u32(&notes);
		uint32_t type = cursor_u32(&notes);
		struct cursor name = take_padded(&notes, name_size);
		struct cursor note = take_padded(&notes, size);
		struct cpu_state cpu = { .number = (uint32_t)cpus->count };

		if (notes.overrun)
			break;
		if (is_named(name, "CORE") && type == NT_PRSTATUS && cpus->count < LIMIT_CPUS &&
		    read_prstatus(note, &cpu) && array_push(cpus, cpu))
			return -ENOMEM;

		/* QEMU's own notes follow those of all the CPUs, in the same order. */
		if (is_named(name, "QEMU") && qemu_notes < cpus->count) {
			cursor_take(&note, QEMU_NOTE_CR3);
			cpus->items[qemu_notes++].cr3 = cursor_u64(&note);
		}
		if (is_named(name, "VMCOREINFO") && !ram->vmcoreinfo) {
			ram->vmcoreinfo = strndup((const char *)note.at,
						  MIN(size, LIMIT_VMCOREINFO_SIZE));
			if (!ram->vmcoreinfo)
				return -ENOMEM;
		}
	}
	return 0;
}
