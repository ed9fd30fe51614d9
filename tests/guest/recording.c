// SPDX-License-Identifier: LGPL-2.1-or-later
/* recording FILE PID ADDRESS...: writes a perf.data with a guest's sample at each address. */
#include <stdlib.h>

#include "../support/perf-writer.h"

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;

	struct perf_writer *writer = writer_new(&(struct writer_options){});
	struct writer_sample sample = {
		.mode = PERF_RECORD_MISC_GUEST_KERNEL,
		.pid = (int32_t)strtol(argv[2], NULL, 10),
	};

	for (int i = 3; i < argc; i++) {
		sample.time++;
		sample.ip = strtoull(argv[i], NULL, 16);
		writer_sample(writer, &sample);
	}
	writer_save(writer, argv[1]);
	writer_free(writer);
	return EXIT_SUCCESS;
}
