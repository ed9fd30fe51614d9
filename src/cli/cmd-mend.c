// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/value-names.h"

enum {
	MODULE,
	RESULT,
	SAMPLES,
	BASIS,
	MODULE_FILE,
	REASON
};

static const struct column columns[] = {
	[MODULE] = { "module", .type = CELL_TEXT },	 [RESULT] = { "result", .type = CELL_TEXT },
	[SAMPLES] = { "samples", .type = CELL_DECIMAL }, [BASIS] = { "basis", .type = CELL_TEXT },
	[MODULE_FILE] = { "file", .type = CELL_TEXT },	 [REASON] = { "reason", .type = CELL_TEXT },
};

static const struct schema schema = {
	columns,
	ARRAY_SIZE(columns),
	"module,result,samples,basis,reason",
};

static void add_row(struct rows *rows, const struct kmodmap_mended *mended)
{
	const union cell cells[] = {
		[MODULE].text = mended->module,
		[RESULT].text = mended->file ? "mended" : "left-alone",
		[SAMPLES].number = mended->samples,
		[BASIS].text = basis_word(mended->basis),
		[MODULE_FILE].text = mended->file,
		[REASON].text = mended->reason,
	};

	rows_add(rows, cells);
}

static int run_mend(struct job *job)
{
	const char *directory = job->arguments->last[OPTION_OUTPUT_DIR];
	const struct kmodmap_mended *const *mended;

	if (!directory) {
		message("mend needs a new folder to write to: --output-dir DIR");
		return EXIT_TROUBLE;
	}

	interrupt_removes_unfinished(job->map);
	notice("Mending the recording...");
	if (kmodmap_mend(job->map, directory, &mended) < 0)
		return library_failed(job->map);
	notice_clear();

	for (; *mended; mended++)
		add_row(&job->rows, *mended);
	rows_end(&job->rows);
	return EXIT_DONE;
}

const struct command mend_command = {
	.name = "mend",
	.synopsis = "--output-dir DIR [OPTION]...",
	.summary = "write a copy of a recording that perf reads right",
	.description =
		"Copies the recording into DIR, which must be new or empty, with a new file for\n"
		"each module that it has frames in. perf report, script and annotate then name\n"
		"those frames, and the kernel's, with no options. User space is unchanged.\n"
		"Prints a row for each module: what was mended, and why the rest was not.\n",
	.example = "  sudo kmodmap mend --perf perf.data --output-dir mended\n"
		   "  sudo perf report -i mended\n",
	.needs_recording = true,
	.options = BIT(OPTION_OUTPUT_DIR),
	.schema = &schema,
	.run = run_mend,
};
