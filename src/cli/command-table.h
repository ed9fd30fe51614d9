/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All the commands. */
#pragma once

#include "cli/command.h"

/* Ends with NULL. */
extern const struct command *const commands[];

/* Each returns NULL if there is no such command; the second, after a message. */
const struct command *command_named(const char *name);
const struct command *command_choose(const char *name);
