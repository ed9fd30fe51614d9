// SPDX-License-Identifier: LGPL-2.1-or-later
/* Opens a dump of memory in whichever format it has. */
#include "base/file.h"
#include "formats/memory/dump-formats.h"
#include "formats/memory/dump-kind.h"
#include "formats/memory/flattened.h"

static int open_format(int fd, struct ram **ret, struct error *error)
{
	enum dump_kind kind = dump_kind_of(fd);

	if (kind == DUMP_ELF)
		return dump_open_elf(fd, ret, error);
	if (kind == DUMP_KDUMP)
		return dump_open_compressed(fd, ret, error);
	if (kind == DUMP_OTHER_ELF)
		return fail(error, ENOEXEC, "an ELF file, but not a dump of memory");
	if (kind == DUMP_SAVED_VM)
		return fail(error, ENOEXEC,
			    "the saved state of a VM, not a dump of its memory; use virsh dump "
			    "--memory-only, or QEMU's dump-guest-memory");
	if (lseek(fd, 0, SEEK_END) == 0)
		return fail(error, ENODATA, "the file is empty");
	return fail(error, ENOEXEC,
		    "not a dump of memory in ELF or in makedumpfile's format; if it was compressed "
		    "as a whole, unpack it first");
}

int ram_open_dump(const char *path, struct ram **ret, struct error *error)
{
	AUTO(ram_free) struct ram *ram = NULL;
	int fd = file_open_regular(path, error);

	if (fd < 0)
		return fd;
	if (dump_kind_of(fd) == DUMP_FLATTENED) {
		AUTO(close) int flattened = fd;

		fd = flattened_rearrange(flattened, error);
	}

	int err = fd < 0 ? fd : open_format(fd, &ram, error);

	if (!ram)
		close_at_exit(&fd);
	if (err)
		return fail(error, -err, "%s: %s", path, error_message(error, err));
	*ret = TAKE(ram);
	return 0;
}
