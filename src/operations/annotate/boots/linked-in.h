/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The "Modules linked in:" lists of a log, and the lines of the report that each belongs to. */
#pragma once

#include "base/buffer.h"
#include "base/string-pool.h"
#include "boot/module.h"

/* What is known of the end of a list. People and pagers shorten these lines more than any other. */
enum list_end {
	LIST_OPEN, /* nothing shows that it ends there */
	LIST_CUT, /* it has an ellipsis, a pager's mark or the like */
	LIST_CLOSED, /* the kernel's next line follows, but a terminal may have cut the last one */
	LIST_WHOLE,
};

struct linked_list {
	size_t first_line; /* of its report */
	size_t last_line; /* SIZE_MAX while the report goes on */
	size_t line; /* of its heading */
	string_array names; /* the last unloaded one too, whose code a frame may still point at */
	bool has_unloaded;
	enum list_end end;
};

/* Zeroed, it is empty. */
struct linked_lists {
	ARRAY(struct linked_list) lists; /* in the order of the text */

	size_t report_start;
	bool info_has_list;
	bool report_has_cpu; /* its "CPU: 1 PID: 308" line has gone by */
	bool is_reading; /* the last list may go on in the next line */
	size_t width; /* of that list's last line */
	size_t name_count;
	struct pool names;
};

/* Takes in each message of a log in turn. @starts_report: the caller sees a new report begin. */
int linked_lists_take(struct linked_lists *all, const char *text, size_t line, bool starts_report);

/* The list of the report that holds a line, or NULL. */
const struct linked_list *linked_lists_find(const struct linked_lists *all, size_t line);

/* Whether a list proves that one of the boot's modules was not loaded at its time. */
bool linked_list_rules_out(const struct linked_list *list, const struct boot *boot,
			   const struct module *module);

/*
 * Fills an empty array with the modules that the lists between two lines show to have been loaded
 * at some time. It stays empty if one of them was cut. The names last as long as @all.
 */
int linked_lists_gather(const struct linked_lists *all, size_t first_line, size_t last_line,
			string_array *names);

void linked_lists_release(struct linked_lists *all);
