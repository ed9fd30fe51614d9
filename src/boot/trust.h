/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each stage records facts about an answer. The table in trust.c alone says what they amount to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "kmodmap.h"

enum fact {
	/* Against an answer. Each comes with a reason. */
	FACT_OTHER_BUILD, /* the build ID or the word size differs */
	FACT_DISTANCES_DIFFER, /* kallsyms has the symbols of a section at other distances */
	FACT_TEXT_DIFFERS, /* a log shows another build */
	FACT_LOAD_DISPUTED, /* an input has the module elsewhere, or another module there */
	FACT_ODD_BASE,
	FACT_CODE_OFF_BASE, /* its first function in kallsyms is not in the page of its base */
	FACT_OTHER_RELEASE,
	FACT_TIME_UNPROVEN,
	FACT_NO_CALLS, /* return addresses follow no call in the file */
	FACT_MISFIT, /* a name is missing, or no layout fits the addresses or the size */
	FACT_LENGTH_DIFFERS, /* from the recorded length of the kernel image */
	FACT_RIVAL_FILE,
	FACT_SAVED_DOUBT, /* kmodmap wrote this input, from answers that were not firm */
	FACT_TRAIT_DISPUTED,
	FACT_TREE_DISPUTED, /* something speaks against another installed module */
	FACT_UNMOVED_IMAGE, /* the KASLR offset is not known */
	FACT_SYMBOLS_MISSING,
	FACT_MAY_BE_GONE, /* freed init code, or BPF code of another time */
	FACT_SIGNED_POINTER,
	FACT_UNVERIFIED, /* the reason says what would verify the file */
	FACTS_WITH_REASONS,

	/* For an answer. */
	FACT_BUILD_ID_MATCHES = FACTS_WITH_REASONS,
	FACT_TEXT_HAS_BUILD_ID, /* the frame itself carries that of the file */
	FACT_KALLSYMS_AGREES, /* on all of a module's functions, or a wide sample of the image's */
	FACT_LENGTH_AGREES,
	FACT_INSTALLED, /* the release vouches for the file */
	FACT_USER_VOUCHES,
	FACT_KERNEL_SHOWS_CODE, /* where it is, in sysfs or kallsyms */
	FACT_IS_DATA,
	FACT_AT_SYMBOL_START,
	FACT_INFERRED,
};

#define FACT(name) (UINT64_C(1) << FACT_##name)

/* Zeroed, it is empty. Facts are only ever added. */
struct facts {
	uint64_t set;
	const char *why[FACTS_WITH_REASONS];
};

/* Adds a fact against an answer, unless @why is NULL. The first reason for it stays. */
static inline void facts_add(struct facts *facts, enum fact fact, const char *why)
{
	if (!why)
		return;
	facts->set |= UINT64_C(1) << fact;
	facts->why[fact] = facts->why[fact] ?: why;
}

/* What an answer is read from. */
enum read_from {
	READ_FROM_FILE = 1 << 0, /* a module, a kernel image or a System.map */
	READ_FROM_KALLSYMS = 1 << 1,
	READ_FROM_SYSFS = 1 << 2, /* the address of a section */
};

struct trust {
	enum kmodmap_status status; /* OK or WRONG_FILE */
	enum kmodmap_basis basis;
	bool is_lowered; /* by a fact */
	const char *why; /* that fact's reason */
};

/* @found is the basis of the place itself, which may rest on a guessed trait. */
struct trust trust_decide(const struct facts *facts, enum read_from from, enum kmodmap_basis found);

/* Whether @fact would count against a file. If not, nobody needs to look for it. */
bool trust_would_count(const struct facts *facts, enum fact fact);

/* What the facts say of any name from a file. */
static inline struct trust trust_in_file(const struct facts *facts)
{
	return trust_decide(facts, READ_FROM_FILE, KMODMAP_BASIS_COMPUTED);
}

static inline bool basis_is_firm(enum kmodmap_basis basis)
{
	return basis == KMODMAP_BASIS_OBSERVED || basis == KMODMAP_BASIS_COMPUTED;
}
