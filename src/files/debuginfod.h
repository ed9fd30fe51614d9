/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The only code that can reach the network. */
#pragma once

#include "files/debug-candidate.h"

/* Asks the servers in $DEBUGINFOD_URLS, if the user allowed that. */
void try_debuginfod(struct debug_query *query);
