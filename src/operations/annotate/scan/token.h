/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A piece of a line that can be annotated, or that says something about the boot. */
#pragma once

#include "formats/elf/code-dump.h"
#include "formats/text/module-list.h"
#include "formats/text/query.h"

enum token_kind {
	TOKEN_ADDRESS, /* a code address in a trace, with no name after it */
	TOKEN_FAULT, /* the address that a BUG headline could not reach */
	TOKEN_SYMBOL, /* "SYMBOL+OFFSET...", perhaps beside its address */
	TOKEN_PERF_UNKNOWN, /* "ADDRESS [unknown] (DSO)" */
	TOKEN_PERF_NAMED, /* "ADDRESS SYMBOL+0xOFF (DSO)", or a debugger's name for an address */
	TOKEN_MAP_OFFSET, /* perf report's value relative to a module's map, in query.value */
	TOKEN_MANGLED, /* a Rust name on its own */
	TOKEN_MODULE, /* a line of /proc/modules */
	TOKEN_MAPPING, /* a PERF_RECORD_MMAP line: of a module, or with @address of the image */
	TOKEN_RELEASE, /* in @name, and the image's build ID in @query */
	TOKEN_KERNEL_OFFSET, /* in @offset */
	TOKEN_CODE, /* a "Code:" line in @code, and its program counter in @query or @address */
};

/* Whose kernel the line says it is. */
enum side {
	SIDE_UNSAID,
	SIDE_HOST,
	SIDE_GUEST,
};

enum stack_place {
	STACK_NONE, /* no frame of a stack, or one that the unwinder only guessed */
	STACK_TOP,
	STACK_BELOW, /* it called the frame before it, or was interrupted by it */
};

/* A panic's "Kernel Offset: SLIDE from LINKED_AT". Both are 0 for "disabled". */
struct kernel_offset {
	uint64_t slide;
	uint64_t linked_at;
};

/* The source line that a WARNING or BUG prints. */
struct trap_source {
	uint32_t line; /* 0 if there is none */
	char file[64]; /* without its folder */
};

/* The kernel hashes what it prints with %p to 32 bits, which may point into any module or none. */
static inline bool may_be_hashed(uint64_t address)
{
	return address <= UINT32_MAX;
}

struct token {
	enum token_kind kind;
	enum side side;
	const char *name; /* in the line: the symbol, or "[unknown]"; NULL if there is none */
	const char *name_end;
	const char *offset_end; /* of perf's "+0xOFF"; @name_end if it printed none */
	const char *address_end; /* set if the name after the address may be just a word of prose */
	const char *end; /* where additions belong */
	uint64_t address; /* 0 if the line shows none */
	struct listed_module shown; /* where the line puts query.module; its name is not set */
	struct kernel_offset offset;
	struct code_dump code;
	struct trap_source trap;
	enum stack_place place;
	bool returning; /* a return address */
	bool is_number; /* nothing but its value says that it is an address */
	bool is_register; /* a PC or link register, which may be user space's */
	bool is_debuggers; /* it is not the kernel that printed it */
	bool has_source; /* a file and line follow it already */
	bool is_cut; /* its end is missing, so even its offset may be wrong */
	bool may_be_tail; /* it may be the rest of a word that a terminal wrapped */
	struct query query; /* the symbol is "" if the name is demangled */
};

/* The kernel prints the module beside a size, so a size alone means the image. */
static inline bool token_is_in_image(const struct token *token)
{
	return !token->query.module.text[0] &&
	       ((token->query.size && !token->is_debuggers) || token->kind == TOKEN_MAPPING);
}
