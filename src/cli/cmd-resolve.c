// SPDX-License-Identifier: LGPL-2.1-or-later
#include <stdlib.h>
#include <unistd.h>

#include "cli/answer.h"
#include "cli/live-input.h"
#include "cli/message.h"
#include "cli/output.h"

#define REASONS_MAX 5

enum {
	INPUT,
	ANSWER
};

static const struct column columns[] = {
	[INPUT] = { "input", .type = CELL_TEXT },
	ANSWER_COLUMNS(ANSWER),
};

static const struct schema schema = {
	columns,
	ARRAY_SIZE(columns),
	"input,status,module,section,symbol,offset,basis,source_file,source_line,reason,inlines",
};

struct failures {
	size_t count;
	char *reasons[REASONS_MAX]; /* those given on standard error */
	size_t reason_count;
};

/* With no column to say why a query failed, standard error does, but is never flooded. */
static void explain(struct job *job, struct failures *failures, const char *query,
		    const struct kmodmap_answer *answer)
{
	const char *reason = answer->reason;
	bool is_about_file = answer->status == KMODMAP_STATUS_NO_FILE ||
			     (answer->status == KMODMAP_STATUS_WRONG_FILE &&
			      answer->address != KMODMAP_UNKNOWN);

	/* The library warns of the modules' files itself. */
	if (is_about_file && answer->module && strcmp(answer->module, "vmlinux") != 0)
		return;
	if (!reason || failures->reason_count == REASONS_MAX)
		return;

	for (size_t i = 0; i < failures->reason_count; i++) {
		if (!strcmp(reason, failures->reasons[i]))
			return;
	}
	failures->reasons[failures->reason_count++] = must_have(strdup(reason));
	if (!strstr(string_of(&job->last_warning), reason))
		message("%.100s: %s", query, reason);
}

static void add_answer(struct job *job, struct failures *failures, const char *query,
		       const struct kmodmap_answer *answer)
{
	union cell cells[ARRAY_SIZE(columns)];

	cells[INPUT].text = query;
	answer_to_cells(answer, &cells[ANSWER]);
	rows_add(&job->rows, cells);

	if (answer->status == KMODMAP_STATUS_OK)
		return;
	failures->count++;
	if (!rows_show(&job->rows, ANSWER + ANSWER_REASON))
		explain(job, failures, query, answer);
}

static int resolve_operands(struct job *job, struct failures *failures)
{
	for (const char *const *query = job->arguments->operands; *query; query++) {
		const struct kmodmap_answer *answer;
		int err = kmodmap_resolve(job->map, *query, job->flags, &answer);

		if (err < 0)
			return err;
		add_answer(job, failures, *query, answer);
	}
	return 0;
}

static int resolve_stdin(struct job *job, struct failures *failures)
{
	const struct kmodmap_answer *answer;
	struct live_input input;
	struct kmodmap_text *text;
	const char *query;
	int result = live_input_open(&input, job, STDIN_FILENO, "standard input", &text);

	if (result < 0)
		return result;

	while ((result = kmodmap_text_resolve(text, job->flags, &query, &answer)) > 0)
		add_answer(job, failures, query, answer);
	kmodmap_text_free(text);
	return result;
}

static int run_resolve(struct job *job)
{
	bool from_stdin = !job->arguments->operand_count;
	struct failures failures = {};

	if (from_stdin && (!job_may_read_stdin(job, "the queries") ||
			   output_is_input(STDIN_FILENO, "standard input")))
		return EXIT_TROUBLE;

	int err = from_stdin ? resolve_stdin(job, &failures) : resolve_operands(job, &failures);

	rows_flush(&job->rows);
	if (failures.reason_count && failures.count > failures.reason_count)
		message("%zu queries failed; the column 'reason' explains each", failures.count);
	for (size_t i = 0; i < failures.reason_count; i++)
		free(failures.reasons[i]);

	if (err < 0)
		return library_failed(job->map);
	return failures.count ? EXIT_NEGATIVE : EXIT_DONE;
}

const struct command resolve_command = {
	.name = "resolve",
	.synopsis = "[OPTION]... [QUERY]...",
	.summary = "say what is at an address, or where a symbol is",
	.description =
		"Prints a row for each query, in order. With none, reads a query a line from\n"
		"standard input. Exits with 1 if any status is not ok. A query is one of:\n"
		"  ADDRESS                           in hex, with or without 0x\n"
		"  SYMBOL[+0xOFF[/0xSIZE]] [MODULE]  as in an oops; needs no base address\n"
		"  SECTION+0xOFF [MODULE]            as in .text+0x1c [fat]\n"
		"  [MODULE]+0xOFF                    from the module's base\n"
		"A line of a log that has one frame, such as a RIP: line, will do too.\n",
	.example = "  sudo kmodmap resolve 0xffffffffc07b7f59\n"
		   "  kmodmap resolve --lines 'svm_vcpu_enter_exit+0x29 [kvm_amd]'\n",
	.operands_max = ANY_NUMBER,
	.options = BIT(OPTION_RETURN_ADDRESS) | SOURCE_OPTIONS,
	.schema = &schema,
	.run = run_resolve,
};
