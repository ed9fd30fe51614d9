/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The physical memory of a machine, and the state of its CPUs: a dump, or a guest of QEMU. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "formats/memory/cpu-state.h"

#define VMCOREINFO_START "OSRELEASE="
#define RAM_PIECE_SIZE ((size_t)4 << 20)

#define INCOMPLETE_DUMP                                                                      \
	"the dump is incomplete, cut off by a full disk, a broken copy or makedumpfile -L; " \
	"save or copy it again in full"

struct ram_range {
	uint64_t start;
	uint64_t end;
	uint64_t file_offset; /* in an ELF dump */
};

/* Is told of each page that starts like VMCOREINFO. A result other than 0 ends the search. */
struct ram_visitor {
	int (*visit)(void *data, uint64_t address);
	void *data;
};

struct ram;

struct ram_ops {
	/* Returns -EFAULT for memory that is not there, and another code if the input failed. */
	int (*read)(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error);
	/* @piece is part of one range, and at most RAM_PIECE_SIZE long. */
	int (*search)(struct ram *ram, struct ram_range piece, const struct ram_visitor *visitor,
		      struct error *error);
	void (*free)(struct ram *ram);

	/* Only for a live guest. resume() follows every pause(), even one that failed. */
	int (*read_cpus)(struct ram *ram, cpu_states *cpus, struct error *error);
	int (*pause)(struct ram *ram, struct error *error);
	int (*resume)(struct ram *ram, struct error *error);
};

/* Messages about a struct ram do not name its file. ram_name_failure() adds that. */
struct ram {
	const struct ram_ops *ops;
	ARRAY(struct ram_range) ranges; /* all that may be read; sorted, and never overlapping */

	/* Only for a dump. */
	char *vmcoreinfo; /* from its note, or NULL */
	cpu_states saved_cpus;
	bool is_incomplete;
};

int ram_open_dump(const char *path, struct ram **ret, struct error *error);

/* Holds the QMP socket until ram_free(). */
int ram_open_qemu(const char *path, struct ram **ret, struct error *error);

void ram_free(struct ram *ram);
DEFINE_AUTO(struct ram *, ram_free)

int ram_read(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error);

/*
 * Runs @attempt until it returns other than -EAGAIN, by which it says that a guest changed what it
 * was reading. It may not say so if @is_still: for a dump, and for the last try, in a pause.
 */
typedef int ram_attempt(struct ram *ram, void *data, bool is_still, struct error *error);
int ram_read_settled(struct ram *ram, ram_attempt *attempt, void *data, struct error *error);

/* Puts @path before the description of @err, and returns that code. */
int ram_name_failure(const struct ram *ram, const char *path, int err, struct error *error);

/* Fills an empty array, and numbers the CPUs in their order. */
int ram_read_cpus(struct ram *ram, cpu_states *cpus, struct error *error);

/* Looks for VMCOREINFO. Returns what the visitor ended the search with, or 0, or an error. */
int ram_search(struct ram *ram, const struct ram_visitor *visitor, struct error *error);

/* The rest is for the kinds of ram. This returns -ENOTSUP. */
int ram_refuse_architecture(const char *name, struct error *error);

/* Add the ranges in any order, and then sort them. */
int ram_add_range(struct ram *ram, struct ram_range range, struct error *error);
void ram_sort_ranges(struct ram *ram);

/* Searches a copy of the memory at @address. */
int ram_search_copy(const uint8_t *copy, size_t size, uint64_t address,
		    const struct ram_visitor *visitor);
