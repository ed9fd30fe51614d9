/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the user should know about the answers. The log passes each message on only once. */
#pragma once

#include "base/causes.h"
#include "boot/module.h"

/* The literal @text, and then the inputs that could say which modules are loaded. */
#define ASK_FOR_MODULES(boot, text)                                               \
	((boot)->recording ?                                                      \
		 (text "; name them with --proc-modules, --kallsyms or --load") : \
		 (text "; name them with --proc-modules, --kallsyms, --perf or --load"))

/* That answers are assumed, unless @why is NULL. */
void boot_warn_of_doubt(const struct boot *boot, const char *why);

/* Why a module has no usable file. Returns the cause that it was gathered under. */
enum cause boot_warn_of_file(const struct boot *boot, const struct module *module);

/* The same, or why it is in doubt. */
void boot_warn_of_module(const struct boot *boot, const struct module *module, uint64_t at);

/* The traits that assumed places rest on. */
void boot_warn_of_traits(const struct boot *boot, const struct module *module, uint32_t doubts);
void boot_warn_of_all_traits(const struct boot *boot, const module_array *modules);

/* That addresses are hidden, and what to do about it; and a warning of that, if they are. */
const char *boot_why_hidden(const struct boot *boot);
void boot_warn_if_hidden(const struct boot *boot);
