/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Judging the files that a search for debug data comes across. */
#pragma once

#include <sys/types.h>

#include "files/source-index.h"

struct file_identity {
	dev_t device;
	ino_t inode;
};

/*
 * The search for one debug file. Once it is over, further attempts do nothing, so they need no
 * checks between.
 */
struct debug_query {
	struct debug_search *search;
	/* Is given each file that exists, once. */
	void (*consider)(struct debug_query *query, const char *path);
	const char *name; /* of the file, as it is called without debug data */
	const struct object *object; /* whose debug data is wanted, if that file is at hand */
	enum object_parts parts;
	struct build_id build_id;
	bool for_shared_file; /* of dwz, which has its own build ID and may hold strings only */
	const char *link_name; /* from .gnu_debuglink, or NULL */
	uint32_t link_crc;

	ARRAY(struct file_identity) seen;
	struct object *found;
	void *data; /* for @consider */
	int err; /* 0 or -ENOMEM */
};

static inline bool debug_query_is_over(const struct debug_query *query)
{
	return query->found || query->err;
}

/* Notes a host path as dealt with. False if it does not exist, or was noted before. */
bool debug_query_mark_seen(struct debug_query *query, const char *path);

/* Has the file considered, if it exists. */
void debug_query_try(struct debug_query *query, const char *path);

/* Takes a file if it has the debug data of query->object, and warns if it ought to but does not. */
void consider_debug_file(struct debug_query *query, const char *path);

/* Takes the headers of a kernel image with DWARF. query->data is the kernel's release, or NULL. */
void consider_debug_image(struct debug_query *query, const char *path);

/* Ends the search and hands over what it found. Returns 0 or -ENOMEM. */
int debug_query_finish(struct debug_query *query, struct object **ret);
