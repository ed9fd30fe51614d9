/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* VMCOREINFO: the KEY=VALUE lines in which a kernel describes itself to readers of its memory. */
#pragma once

#include "base/build-id.h"

/* As long as uname() allows. */
#define RELEASE_SIZE 65

/* These return false, or 0, if the key is absent or its value is damaged. */
bool vmcoreinfo_release(const char *text, char release[static RELEASE_SIZE]);
bool vmcoreinfo_build_id(const char *text, struct build_id *id);
bool vmcoreinfo_decimal(const char *text, const char *key, uint64_t *value);
uint64_t vmcoreinfo_page_size(const char *text);

/* The value of SYMBOL(@name). */
uint64_t vmcoreinfo_symbol(const char *text, const char *name);

/* The value of NUMBER(@name), which may be negative or hex. */
bool vmcoreinfo_number(const char *text, const char *name, uint64_t *value);

/* Whether a name from memory can be that of a file in a snapshot. */
bool is_file_name(const char *name);
