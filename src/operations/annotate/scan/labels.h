/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The words around an address, which tell a PC from a return address from a register. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What an address, or a symbol with its offset, is. */
enum role {
	ROLE_NONE,
	ROLE_PC, /* where the CPU was stopped; the stack that follows may repeat it */
	ROLE_EXACT, /* any other address that is looked up as it is, such as a function pointer */
	ROLE_RETURN,
	ROLE_CALLER, /* a return address if it has a name or ends its line */
	ROLE_FRAME, /* a return address, unless it repeats the PC */
	ROLE_ENTRY, /* arm: a function's start, unless it repeats the return address before it */
	ROLE_HASHED, /* printed with %p, and so no address at all if it has only 32 bits */
};

/* What the unlabelled words in the rest of a line may be. */
enum topic {
	TOPIC_NONE,
	TOPIC_CODE,
	TOPIC_FAULT,
	TOPIC_RELEASE,
	TOPIC_CALLERS, /* each is a return address */
	TOPIC_NO_FRAMES,
};

/* What a label does besides giving a role or a topic. */
enum effect {
	EFFECT_NONE,
	KEEPS_ROLE, /* it is a filler, as in "PC is at" */
	MARKS_FRAME, /* what follows still counts as the start of the line */
	NUMBERS_FRAME, /* the line is a debugger's, and may name its function and source itself */
	ENDS_PREFIX, /* the message begins after it */
	IN_USER_SPACE, /* the program counter is not the kernel's */
	GIVES_TRAP, /* the file and line of a trapping instruction follow */
	SHOWS_PREFIX, /* the kernel begins a message with it, so all before it is a prefix */
	HEADS_STACK, /* the next line is a saved return address */
	HEADS_HASHED_STACK, /* the same, and the stack's "[<ADDRESS>]" are hashed */
	HEADS_EXACT, /* the next frame is no return address */
	HEADS_FUNCTIONS, /* the frames below it are function pointers */
	HEADS_TRACE, /* SHOWS_PREFIX and OPENS_TRACE */
	OPENS_TRACE, /* all lines up to a blank one are frames */
	CLOSES_TRACE,
};

/* Text before an address. */
struct label {
	const char *pattern; /* see pattern.h; a leading ^ is the start of the message */
	enum role role;
	enum effect effect;
	enum topic topic;
};

/* Text after an address that has no label. */
struct trailer {
	const char *pattern;
	enum role role;
	bool shows_code; /* enough to name a bare 0xADDRESS */
};

#define MOST_LABELS 255

extern const struct label labels[];
extern const size_t label_count;
extern const struct trailer trailers[];
extern const size_t trailer_count;

/* The labels by their first character, as lists of positions from 1. Zeroed, it fills itself. */
struct label_index {
	bool filled;
	uint8_t first[256];
	uint8_t next[MOST_LABELS];
};

/* Steps over the first label that matches. @leading: *text is the start of the message. */
const struct label *scan_label(struct label_index *index, const char **text, bool leading);

/* The first trailer that matches at @text, or NULL. */
const struct trailer *find_trailer(const char *text);
