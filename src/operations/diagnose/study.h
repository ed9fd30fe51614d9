/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One diagnosis in the making: how one version of perf fares with each module of a boot. */
#pragma once

#include "lookup/session.h"
#include "operations/diagnose/perf-files.h"

/* One module, and what perf knows of it. */
struct subject {
	const char *name;
	const struct record *record; /* or NULL */
	uint64_t base;
	struct fault fault; /* what ails all of its code, if anything */
	uint64_t mapped_at; /* where the recording's mapping starts */
	struct symbol_table symbols;
	struct perf_view view; /* unless there is a @fault */
};

/* Zero it, and set the first two. */
struct study {
	struct session *session;
	struct perf_version version;
	struct findings findings;
	struct perf_files files;
	ARRAY(struct subject *) subjects;
	struct table by_name;
	struct arena arena;
};

/* A module's subject, which is made on first use. */
int study_subject(struct study *study, const struct module *module, struct subject **ret,
		  struct error *error);

/* For when it will be judged no more, as the symbols of all modules take much memory. */
void subject_drop_symbols(struct subject *subject);

/* The fault, if any, at a byte of a section that lies @distance into perf's mapping. */
struct fault subject_judge(const struct subject *subject, const struct module *module,
			   uint32_t section, uint64_t offset, uint64_t distance);

/* Whether the recording was made with no knowledge of where modules lie. */
bool study_lacks_addresses(const struct study *study);

void study_release(struct study *study);
