// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/boots/linked-in.h"

#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/prefixes.h"
#include "operations/annotate/scan/words.h"

#define HEADING "Modules linked in:"

/* No terminal or mail program cuts a shorter line. */
#define NARROWEST_SCREEN 72

/* In all lists of a text. Later ones count as cut. */
#define MOST_NAMES ((size_t)1 << 21)

static struct linked_list *last_list(const struct linked_lists *all)
{
	return &all->lists.items[all->lists.count - 1];
}

static void begin_report(struct linked_lists *all, size_t line)
{
	if (all->info_has_list)
		last_list(all)->last_line = line - 1;
	all->report_start = line;
	all->info_has_list = false;
	all->report_has_cpu = false;
}

/* A report has one list and one "CPU:" line, in either order, before or after its frames. */
static void follow_reports(struct linked_lists *all, const char *text, size_t line)
{
	bool is_cpu_line = strstr(text, " Comm: ");

	if (strstr(text, "---[ ") || strstr(text, "INFO: ") || strstr(text, " [#") ||
	    (is_cpu_line && all->report_has_cpu) || (all->info_has_list && strstr(text, "</TASK>")))
		begin_report(all, line);
	all->report_has_cpu |= is_cpu_line;
}

/* "NAME", "NAME(OE+)", or the same in "[last unloaded: NAME]". */
static bool scan_entry(const char **text, struct module_name *name, bool *is_unloaded)
{
	const char *at = skip_blanks(*text);

	*is_unloaded = scan_pattern(&at, "[last unloaded: ");
	if (has_hex_prefix(at) || !scan_module_name(&at, name))
		return false;
	scan_pattern(&at, "(%s)");
	scan_literal(&at, "]");
	if (*at && !scan_blanks(&at))
		return false;
	*text = at;
	return true;
}

/* Where the entries at the start of @text end. */
static const char *skip_entries(const char *text)
{
	struct module_name name;
	bool is_unloaded;

	while (scan_entry(&text, &name, &is_unloaded))
		;
	return skip_blanks(text);
}

static void end_list(struct linked_lists *all, enum list_end end)
{
	last_list(all)->end = end;
	all->is_reading = false;
}

/* @entries is the part of the message @text that continues the last list. */
static int take_entries(struct linked_lists *all, const char *text, const char *entries)
{
	struct linked_list *list = last_list(all);
	struct module_name name;
	bool is_unloaded;

	all->width = strlen(text);
	while (all->name_count < MOST_NAMES && scan_entry(&entries, &name, &is_unloaded)) {
		const char *kept = pool_add(&all->names, name.text);

		if (!kept || array_push(&list->names, kept))
			return -ENOMEM;
		list->has_unloaded |= is_unloaded;
		all->name_count++;
	}
	if (!is_line_end(entries))
		end_list(all, LIST_CUT);
	else if (list->has_unloaded)
		end_list(all, LIST_WHOLE);
	return 0;
}

static int begin_list(struct linked_lists *all, size_t line)
{
	if (all->info_has_list)
		begin_report(all, line);

	const struct linked_list list = {
		.first_line = all->report_start,
		.last_line = SIZE_MAX,
		.line = line,
	};

	if (array_push(&all->lists, list))
		return -ENOMEM;
	all->info_has_list = true;
	all->is_reading = true;
	return 0;
}

/* What the callers of print_modules() print next. Any other line may be another CPU's. */
static bool follows_list(const char *message)
{
	static const char *const patterns[] = {
		"CPU:",	    "Pid:", "Process %s (pid", "Call Trace:",
		"---[ end", "CR2:", "irq event stamp", "Unloaded tainted modules",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (scan_pattern(&message, patterns[i]))
			return true;
	return false;
}

/* journalctl's pager ends a line with ">" in the middle of an entry. */
static bool is_cut_by_pager(const char *message)
{
	const char *rest = skip_entries(message);

	return ends_with(rest, ">") && !strpbrk(rest, " <");
}

/* The kernel goes on with a long list in further lines, and so does mail. */
static int continue_list(struct linked_lists *all, const char *text)
{
	const char *syslog = strstr(text, "kernel:");
	bool is_logged = syslog;
	const char *message = skip_prefixes(syslog ? syslog + strlen("kernel:") : text, NULL,
					    &is_logged);

	/* The kernel indents its own further lines. A terminal may have wrapped inside a name. */
	bool is_wrapped = !is_logged && is_name_char(*message) && !*skip_entries(message);

	if (follows_list(skip_blanks(message)))
		end_list(all, all->width < NARROWEST_SCREEN ? LIST_WHOLE : LIST_CLOSED);
	else if (strstr(text, "...") || strstr(text, "snip") || is_cut_by_pager(message) ||
		 is_wrapped)
		end_list(all, LIST_CUT);
	else if (*skip_entries(message))
		end_list(all, LIST_OPEN);
	else if (!is_line_end(message))
		return take_entries(all, text, message);
	return 0;
}

int linked_lists_take(struct linked_lists *all, const char *text, size_t line, bool starts_report)
{
	const char *heading = strstr(text, HEADING);
	int err = all->is_reading && !heading ? continue_list(all, text) : 0;

	if (starts_report)
		begin_report(all, line);
	follow_reports(all, text, line);
	if (err || !heading)
		return err;
	err = begin_list(all, line);
	return err ?: take_entries(all, text, heading + strlen(HEADING));
}

const struct linked_list *linked_lists_find(const struct linked_lists *all, size_t line)
{
	size_t after = array_upper_bound(&all->lists, first_line, line);

	if (!after || all->lists.items[after - 1].last_line < line)
		return NULL;
	return &all->lists.items[after - 1];
}

static bool has_name(const struct linked_list *list, const char *name)
{
	array_for_each(listed, &list->names)
		if (streq(*listed, name))
			return true;
	return false;
}

/* The kernel lists the newest module first, here as in /proc/modules. A cut drops the oldest. */
static bool may_be_cut_off(const struct linked_list *list, const struct boot *boot,
			   const struct module *module)
{
	bool has_passed = false;
	bool lists_newer = false;

	array_for_each(other, &boot->loads.modules) {
		has_passed |= *other == module->load;
		if (!has_name(list, (*other)->name))
			continue;
		if (has_passed)
			return false;
		lists_newer = true;
	}
	return lists_newer;
}

bool linked_list_rules_out(const struct linked_list *list, const struct boot *boot,
			   const struct module *module)
{
	if (list->end == LIST_OPEN || list->end == LIST_CUT || has_name(list, module->name))
		return false;
	return list->end == LIST_WHOLE || !may_be_cut_off(list, boot, module);
}

static int add_once(string_array *names, struct table *seen, const char *name)
{
	if (table_get(seen, name))
		return 0;
	return table_put(seen, name, seen) ?: array_push(names, name);
}

int linked_lists_gather(const struct linked_lists *all, size_t first_line, size_t last_line,
			string_array *names)
{
	SCOPED(table_release) struct table seen = {};
	int err = 0;

	array_for_each(list, &all->lists) {
		if (list->line < first_line || list->line > last_line)
			continue;
		if (list->end == LIST_CUT) {
			names->count = 0;
			break;
		}
		array_for_each(name, &list->names)
			err = err ?: add_once(names, &seen, *name);
	}
	return err;
}

void linked_lists_release(struct linked_lists *all)
{
	array_for_each(list, &all->lists)
		free(list->names.items);
	free(all->lists.items);
	pool_release(&all->names);
}
