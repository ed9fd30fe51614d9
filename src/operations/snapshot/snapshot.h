/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A root that gives the same answers on another machine. */
#pragma once

#include "lookup/session.h"
#include "operations/writing/unfinished.h"

/* As kmodmap_snapshot(). */
int snapshot_save(struct session *session, const char *directory, struct unfinished *unfinished,
		  struct error *error);
