/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "cli/command.h"

/* Prints the help for @command; for NULL, that of the whole program, which lists @all. */
void print_help(const struct command *command, const struct command *const *all);
