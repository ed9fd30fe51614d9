/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From evidence to traits. */
#pragma once

#include "arch/arch.h"
#include "layout/evidence.h"

/* All that is known of the kernel that one file was built for. */
struct facts {
	const struct object *object;
	const struct arch *arch; /* NULL for an unknown machine */
	const struct evidence *evidence;
	struct config config; /* zeroed if it is another kernel's */
	const char *vermagic; /* may be NULL */
	struct release release;
	struct knowledge known[TRAIT_COUNT];
};

void facts_gather(struct facts *facts, const struct evidence *evidence,
		  const struct layout_request *request);

/* For gather.c and gather-arch.c. */

#define FROM_ARCH "architecture"
#define FROM_CMDLINE "proc/cmdline"
#define FROM_CONFIG "boot/config"
#define FROM_CPUINFO "proc/cpuinfo"
#define FROM_FILE "module file"
#define FROM_OSRELEASE "proc/sys/kernel/osrelease"
#define FROM_RELEASE "release"

/* A belief and the input that settled it or, if it is unsure, the one that would. */
struct finding {
	enum belief belief;
	const char *source;
};

void gather_arch_traits(struct facts *facts);

/* A change that was made in @made, that no release before @earliest has, and all from @surely. */
struct finding since(const struct facts *facts, uint32_t earliest, uint32_t made, uint32_t surely);
struct finding exactly_since(const struct facts *facts, uint32_t release);

/* Whether an option is on. Where the configuration is silent, @otherwise is the answer. */
struct finding configured_or(const struct facts *facts, enum option option,
			     struct finding otherwise);
struct finding configured(const struct facts *facts, enum option option, enum belief otherwise);
bool vermagic_has(const struct facts *facts, const char *word);

struct finding both(struct finding a, struct finding b);
struct finding either(struct finding a, struct finding b);
struct finding opposite(struct finding finding);

/* The trait has the value @yes if the finding holds, and otherwise @no. */
void conclude_value(struct facts *facts, enum trait trait, struct finding finding, uint32_t no,
		    uint32_t yes);
void conclude(struct facts *facts, enum trait trait, struct finding finding);

/* The set that holds the choice with this value, or the empty set. */
uint32_t choice_with(enum trait trait, uint32_t value);

static inline bool is_sure(struct finding finding)
{
	return finding.belief == NO || finding.belief == YES;
}

static inline bool is_likely(struct finding finding)
{
	return finding.belief >= LIKELY_YES;
}
