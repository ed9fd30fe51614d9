// SPDX-License-Identifier: LGPL-2.1-or-later
/* The ring buffer of the kernel's log. The first word is the address of the input. */
#include "formats/memory/log-ring.h"

#include "flat-ram.h"
#include "harness.h"
#include "memory/fake-kernel.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCOPED(buffer_release) struct buffer vmcoreinfo = {};
	SCOPED(kernel_log_release) struct kernel_log log = {};
	struct flat_ram flat;
	struct error error;

	flat_ram_init(&flat, data, size);
	fake_describe_log(flat.address, &vmcoreinfo);

	struct running_kernel kernel = { .vmcoreinfo = vmcoreinfo.data, .form = flat.form };

	if (!size || log_ring_read(&flat.ram, &kernel, &log, &error))
		return 0;
	for (size_t i = 0; i < log.text.length; i++) {
		unsigned char byte = (unsigned char)log.text.data[i];

		assert((byte >= ' ' && byte != 0x7f) || byte == '\t' || byte == '\n');
		assert(byte == '[' || (i && log.text.data[i - 1] != '\n'));
	}
	return 0;
}
