/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stacks in the form that flame graph tools read: "comm;outermost;...;innermost COUNT". */
#pragma once

#include "cli/command.h"

/* Reads the job's recording, prints its stacks in order, and returns the exit status. */
int print_folded(const struct job *job);
