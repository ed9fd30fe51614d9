// SPDX-License-Identifier: LGPL-2.1-or-later
#include <errno.h>

#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/output.h"

static const char *const formats[] = {
	[KMODMAP_EXPORT_GDB] = "gdb",
	[KMODMAP_EXPORT_KALLSYMS] = "kallsyms",
	[KMODMAP_EXPORT_PROC_MODULES] = "proc-modules",
	[KMODMAP_EXPORT_GUESTMOUNT] = "guestmount",
	[KMODMAP_EXPORT_ELF] = "elf",
};

static int run_export(struct job *job)
{
	const char *const *operands = job->arguments->operands;
	int format = choose("export format", operands[0], formats, ARRAY_SIZE(formats));

	if (format < 0)
		return EXIT_TROUBLE;
	if (job->arguments->last[OPTION_FOLLOW]) {
		if (format != KMODMAP_EXPORT_GDB) {
			message("--follow is only for 'export gdb'");
			return EXIT_TROUBLE;
		}
		format = KMODMAP_EXPORT_GDB_FOLLOW;
	}

	if (job->arguments->last[OPTION_OUTPUT_DIR] &&
	    (format == KMODMAP_EXPORT_KALLSYMS || format == KMODMAP_EXPORT_PROC_MODULES))
		message("'export %s' writes to standard output, and not into --output-dir",
			formats[format]);

	interrupt_removes_unfinished(job->map);

	int failures = kmodmap_export(job->map, (enum kmodmap_export)format,
				      operands[1] ? &operands[1] : NULL,
				      job->arguments->last[OPTION_OUTPUT_DIR], stdout);

	if (failures == -EPIPE)
		output_failed(EPIPE);
	if (failures < 0)
		return library_failed(job->map);
	if (fflush(stdout) || ferror(stdout))
		output_failed(errno);
	return failures ? EXIT_TROUBLE : EXIT_DONE;
}

const struct command export_command = {
	.name = "export",
	.synopsis = "[OPTION]... FORMAT [MODULE]...",
	.summary = "describe the modules to gdb, perf kvm and binutils",
	.description =
		"Describes the modules to another tool; by default, all that are loaded.\n"
		"FORMAT is one of:\n"
		"  gdb           a script to source; most module files need --output-dir\n"
		"  kallsyms      for perf --kallsyms and perf kvm --guestkallsyms\n"
		"  proc-modules  for perf kvm --guestmodules\n"
		"  guestmount    for perf kvm --guestmount; needs --output-dir and --guest=PID\n"
		"  elf           DIR/MODULE.elf, linked at its run-time addresses, for addr2line,\n"
		"                objdump and the like; needs --output-dir\n",
	.example = "  kmodmap export gdb --root guest --output-dir unpacked > modules.gdb\n"
		   "  sudo kmodmap export elf kvm_amd --output-dir linked\n",
	.operands_min = 1,
	.operands_max = ANY_NUMBER,
	.options = BIT(OPTION_OUTPUT_DIR) | BIT(OPTION_FOLLOW),
	.run = run_export,
};
