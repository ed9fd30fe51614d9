/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A source says what one input shows, and knows no other input. To add one, write its
 * source_ops and put them in the table in inputs.c.
 */
#pragma once

#include <time.h>

#include "base/stamp.h"
#include "source/info.h"
#include "source/settings.h"
#include "source/sysfs.h"

struct inputs;
struct source;

/* All but the first two may be NULL. Those without a struct error fail only with -ENOMEM. */
struct source_ops {
	/* The name of the input for messages, or NULL if the settings have no such input. */
	const char *(*named)(const struct inputs *inputs);

	/* Fills in the empty source->info. It is called again once the input has changed. */
	int (*describe)(struct source *source, struct error *error);

	/* Whether the input now shows something else. The watched files are checked anyway. */
	bool (*changed)(struct source *source);

	/* Fills an empty table as /proc/kallsyms would, or leaves it empty after a warning. */
	int (*symbols)(struct source *source, struct kallsyms *table);

	/* Appends a module's sections, sorted by name, as sysfs has them. Names go into @arena. */
	int (*sections)(struct source *source, const char *module, struct arena *arena,
			sysfs_sections *sections);

	/* Sets the ID of a module, or of the image if @module is NULL, if it is known. */
	int (*build_id)(struct source *source, const char *module, struct build_id *id);

	/* Replaces @contents by a small file such as "proc/cpuinfo", or by nothing. */
	int (*read)(struct source *source, const char *path, struct buffer *contents);

	/* Frees source->state. */
	void (*release)(struct source *source);

	bool defines_boot; /* and so is compared with nothing */
};

struct watched_file {
	const char *path; /* on this machine */
	struct stamp stamp;
};

struct source {
	const struct source_ops *ops;
	struct inputs *inputs;
	const char *name;
	bool is_host; /* the running system, which the user did not name */
	void *state; /* the ops' own */

	/* These last until the input changes. */
	bool described;
	struct source_info info;
	bool symbols_read;
	struct kallsyms symbols;
	struct timespec symbols_time;
	bool symbols_are_old; /* see source_age_symbols() */
	ARRAY(struct watched_file) watched;
	struct table watched_paths;
	bool is_live; /* its files are in procfs and sysfs, where only inode numbers are stable */
	struct arena arena;
};

/* Each does its work once, until source_forget(). */
int source_describe(struct source *source, struct error *error);
int source_read_symbols(struct source *source);

/* Notes a file, or its absence, so that a change to it counts as a change of the input. */
int source_watch(struct source *source, const char *path);

bool source_has_changed(struct source *source);

/*
 * BPF programs come and go with no sign short of reading kallsyms again, which is slow. So the
 * symbols of a running kernel count as old after a second. Returns true the one time that they do.
 */
bool source_age_symbols(struct source *source);

/* Drops all that was read, so that it is read again when it is next needed. */
void source_forget(struct source *source);

extern const struct source_ops recording_source, load_source, list_source, kallsyms_source,
	kcore_source, root_source;
