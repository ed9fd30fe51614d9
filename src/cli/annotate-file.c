// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/annotate-file.h"

#include "cli/live-input.h"
#include "cli/message.h"
#include "cli/output.h"

int annotate_file(struct job *job, int fd, const char *name)
{
	struct live_input input;
	struct kmodmap_text *text;
	const char *line;
	size_t length;

	if (output_is_input(fd, name))
		return EXIT_TROUBLE;

	int result = live_input_open(&input, job, fd, name, &text);

	if (result < 0)
		return library_failed(job->map);

	while ((result = kmodmap_text_annotate(text, job->flags, &line, &length)) > 0) {
		append_bytes(&output, line, length);
		output_flush_if_full();
	}
	kmodmap_text_free(text);

	output_flush();
	return result < 0 ? library_failed(job->map) : EXIT_DONE;
}
