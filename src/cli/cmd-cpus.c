// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/answer.h"
#include "cli/command.h"
#include "cli/message.h"

enum {
	CPU,
	ANSWER
};

static const struct column columns[] = {
	[CPU] = { "cpu", .type = CELL_DECIMAL },
	ANSWER_COLUMNS(ANSWER),
};

static const struct schema schema = {
	columns,
	ARRAY_SIZE(columns),
	"cpu,address,status,module,symbol,offset,basis,source_file,source_line,reason,inlines",
};

static int run_cpus(struct job *job)
{
	const struct kmodmap_cpu *const *cpu;
	int err = kmodmap_cpus(job->map, &cpu);

	for (; !err && *cpu; cpu++) {
		const struct kmodmap_answer *answer;
		union cell cells[ARRAY_SIZE(columns)];

		err = kmodmap_resolve_address(job->map, (*cpu)->address, job->flags, &answer);
		if (err)
			break;
		cells[CPU].number = (*cpu)->number;
		answer_to_cells(answer, &cells[ANSWER]);
		rows_add(&job->rows, cells);
	}
	rows_flush(&job->rows);
	return err ? library_failed(job->map) : EXIT_DONE;
}

const struct command cpus_command = {
	.name = "cpus",
	.synopsis = "--vmcore FILE|--qemu SOCKET [OPTION]...",
	.summary = "say where each CPU of a dump or a guest is",
	.description =
		"Prints a row for each CPU, with what is at its program counter. It needs no\n"
		"debug package, but for source lines.\n",
	.example = "  kmodmap cpus --qemu qmp.sock\n"
		   "  kmodmap cpus --vmcore vmcore --root guest --lines\n",
	.options = SOURCE_OPTIONS,
	.schema = &schema,
	.run = run_cpus,
};
