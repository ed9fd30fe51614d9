/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * libkmodmap says what is at a Linux kernel module address. See libkmodmap(3).
 *
 * Functions that return int give a negative errno code on failure, and kmodmap_error() then
 * describes it. The library allocates every struct that it returns, and later releases may add
 * fields at their ends and values to the enums. A context belongs to one thread at a time.
 */
#ifndef KMODMAP_H
#define KMODMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for an address, size, offset or time that is not known. Unknown strings are NULL. */
#define KMODMAP_UNKNOWN UINT64_MAX

/* ---- The system to examine ---- */

struct kmodmap;

/* Each has the meaning and the syntax of the option of the same name in kmodmap(1). */
enum kmodmap_input {
	KMODMAP_INPUT_ROOT,
	KMODMAP_INPUT_RELEASE,
	KMODMAP_INPUT_PROC_MODULES,
	KMODMAP_INPUT_KALLSYMS,
	KMODMAP_INPUT_VMLINUX,
	KMODMAP_INPUT_PERF,
	KMODMAP_INPUT_GUEST, /* a process ID, or "" for any guest */
	KMODMAP_INPUT_DEBUGINFOD, /* "" */
	/* These add up when given again. */
	KMODMAP_INPUT_LOAD,
	KMODMAP_INPUT_MODULE_DIR,
	KMODMAP_INPUT_DEBUG_DIR,
	KMODMAP_INPUT_TRAIT,
	/* Since 1.1. These do not add up. */
	KMODMAP_INPUT_VMCORE,
	KMODMAP_INPUT_QEMU,
	KMODMAP_INPUT_INFER, /* "" */
	KMODMAP_INPUT_MODULE_FILE, /* Since 1.2. It adds up. */
};

/* A context for the running system, or NULL if memory ran out. */
struct kmodmap *kmodmap_new(void);
void kmodmap_free(struct kmodmap *map);

/* Names an input, before the first question. Inputs are read when they are first needed. */
int kmodmap_set(struct kmodmap *map, enum kmodmap_input input, const char *value);

/* The library is silent unless it is given somewhere to send warnings. */
void kmodmap_set_log(struct kmodmap *map, void (*log)(void *data, const char *message), void *data);

/*
 * Since 1.1. Checks whether the inputs have changed, as when a module was unloaded, and if so reads
 * them again and moves the epoch. Returns 1 if it did and 0 if not. It ends no lifetime, and may be
 * called from a text's flush function.
 */
int kmodmap_refresh(struct kmodmap *map);

const char *kmodmap_error(const struct kmodmap *map);

/* ---- The mapping table ---- */

enum kmodmap_basis {
	KMODMAP_BASIS_NONE, /* there is no answer to rest on anything */
	KMODMAP_BASIS_OBSERVED, /* the kernel said so */
	KMODMAP_BASIS_COMPUTED, /* follows from the file and the base */
	KMODMAP_BASIS_ASSUMED, /* also rests on something that the inputs do not reveal */
	KMODMAP_BASIS_INFERRED, /* the module or its base follows from the frames themselves */
};

enum kmodmap_region {
	KMODMAP_REGION_TEXT,
	KMODMAP_REGION_RODATA,
	KMODMAP_REGION_RO_AFTER_INIT,
	KMODMAP_REGION_DATA,
	KMODMAP_REGION_INIT_TEXT,
	KMODMAP_REGION_INIT_RODATA,
	KMODMAP_REGION_INIT_DATA,
	KMODMAP_REGION_PERCPU,
};

enum kmodmap_state {
	KMODMAP_STATE_RESIDENT,
	KMODMAP_STATE_FREED,
	KMODMAP_STATE_UNPLACED,
};

struct kmodmap_section {
	const char *module;
	const char *name;
	const char *module_file; /* NULL if the row is from memory alone, with no size or offsets */
	uint64_t start; /* known only if resident */
	uint64_t size;
	uint64_t offset; /* from the start of the region */
	uint64_t file_offset;
	enum kmodmap_region region;
	enum kmodmap_state state;
	enum kmodmap_basis basis;
	bool shares_text; /* one mapping of the file serves both this section and .text */
};

/*
 * Lists the sections of @modules, a NULL-terminated list of names or files; NULL or an empty list
 * for all that are loaded. Returns how many of the named ones could not be listed, after a warning
 * for each.
 *
 * Like every list below, the result ends with NULL and is valid until the next list is asked for.
 */
int kmodmap_sections(struct kmodmap *map, const char *const *modules,
		     const struct kmodmap_section *const **sections);

/* ---- Resolving ---- */

enum kmodmap_flags {
	KMODMAP_RETURN_ADDRESS = 1 << 0, /* look up the byte before, as for a caller's frame */
	KMODMAP_LINES = 1 << 1,
	KMODMAP_INLINES = 1 << 2, /* implies KMODMAP_LINES */
	KMODMAP_DEMANGLE = 1 << 3, /* Rust names */
	KMODMAP_REPLACE = 1 << 4, /* when annotating, also mend names that perf got wrong */
	KMODMAP_EXECUTED = 1 << 5, /* a sample's frame, which a module's data cannot be */
	KMODMAP_ALL = 1 << 6, /* when annotating, name the addresses of code in any text */
};

enum kmodmap_status {
	KMODMAP_STATUS_OK,
	KMODMAP_STATUS_NO_SYMBOL,
	KMODMAP_STATUS_NO_FILE,
	KMODMAP_STATUS_WRONG_FILE,
	KMODMAP_STATUS_NO_BASE,
	KMODMAP_STATUS_AMBIGUOUS,
	KMODMAP_STATUS_UNMAPPED,
	KMODMAP_STATUS_INVALID,
};

struct kmodmap_source {
	const char *file;
	const char *function; /* with KMODMAP_INLINES */
	const struct kmodmap_source *caller; /* with KMODMAP_INLINES: where this was inlined */
	uint32_t line;
};

/* Valid until the next answer. @module, @section and @symbol last as long as the context. */
struct kmodmap_answer {
	uint64_t address;
	const char *module;
	const char *section;
	const char *symbol;
	uint64_t section_offset;
	uint64_t offset;
	uint64_t size;
	enum kmodmap_status status;
	enum kmodmap_basis basis;
	const char *reason; /* the cause and the remedy, unless the answer is OK and firm */
	const struct kmodmap_source *source;
	/* Since 1.1: the next frame was interrupted, and so is no return address. */
	bool enters_interrupt;
};

/* An answer with any status is a success. */
int kmodmap_resolve_address(struct kmodmap *map, uint64_t address, unsigned int flags,
			    const struct kmodmap_answer **answer);

/* @query is a hex address, "SYMBOL+0xOFF[/0xSIZE] [MODULE]" or another form of kmodmap(1). */
int kmodmap_resolve(struct kmodmap *map, const char *query, unsigned int flags,
		    const struct kmodmap_answer **answer);

/* ---- Text as people paste it ---- */

struct kmodmap_text;

/*
 * Reads from @fd, which stays the caller's. @name is for messages, and may be NULL. Free the text
 * before the context.
 */
int kmodmap_text_new(struct kmodmap *map, int fd, const char *name, struct kmodmap_text **text);
void kmodmap_text_free(struct kmodmap_text *text);

/* Has @flush called before each wait for input, so that a co-process gets its answers in time. */
void kmodmap_text_set_flush(struct kmodmap_text *text, void (*flush)(void *data), void *data);

/* Each returns 1 and a result that is valid until the next call, or 0 at the end of the text. */
int kmodmap_text_resolve(struct kmodmap_text *text, unsigned int flags, const char **query,
			 const struct kmodmap_answer **answer);
int kmodmap_text_annotate(struct kmodmap_text *text, unsigned int flags, const char **line,
			  size_t *length);

/* ---- Dumps and guests (since 1.2) ---- */

/*
 * Returns the descriptor of a file with the log in KMODMAP_INPUT_VMCORE or KMODMAP_INPUT_QEMU, as
 * dmesg prints it. Give it to kmodmap_text_new() to have it annotated. The caller closes it.
 */
int kmodmap_open_log(struct kmodmap *map);

struct kmodmap_cpu {
	uint64_t address; /* its program counter */
	uint32_t number;
};

/* A list of the CPUs of that same input, by number. */
int kmodmap_cpus(struct kmodmap *map, const struct kmodmap_cpu *const **cpus);

/* ---- Recordings ---- */

/* Valid until the next sample. @comm and @event last as long as the context. */
struct kmodmap_sample {
	uint64_t time; /* nanoseconds, or KMODMAP_UNKNOWN */
	uint64_t period; /* 1 if the recording does not say */
	const char *comm;
	const char *event;
	const uint64_t *frames; /* kernel addresses, innermost first; none for a user sample */
	uint32_t frame_count;
	int32_t cpu; /* -1 if unknown, as are the next two */
	int32_t pid;
	int32_t tid;
	bool in_guest; /* since 1.2: it has no frames because a KVM guest was running */
};

/*
 * Returns 1 and the next sample of KMODMAP_INPUT_PERF in time order, or 0 at the end. Addresses
 * then resolve as of its time. Frames take KMODMAP_EXECUTED, and all but the first
 * KMODMAP_RETURN_ADDRESS too, unless the answer before has @enters_interrupt.
 * libkmodmap(3) says which other calls move in the recording.
 */
int kmodmap_next_sample(struct kmodmap *map, const struct kmodmap_sample **sample);

/*
 * Since 1.2. Called before the first sample, lets the context read the file on a thread that runs
 * between calls too. The child of a fork() must then not use the context.
 */
void kmodmap_read_ahead(struct kmodmap *map);

/* While this stays the same, so does the answer for each address, and a caller may keep it. */
uint64_t kmodmap_epoch(const struct kmodmap *map);

/* How much of the recording has been read, from 0 to 1; negative if its size is unknown. */
double kmodmap_progress(const struct kmodmap *map);

/* ---- Profiles (since 1.1) ---- */

struct kmodmap_profile;

enum kmodmap_unit {
	KMODMAP_BY_SYMBOL,
	KMODMAP_BY_SECTION,
	KMODMAP_BY_MODULE,
	KMODMAP_BY_LINE,
	KMODMAP_BY_STACK,
};

/* The samples of one event in one place. Names that the unit does not go by are NULL. */
struct kmodmap_tally {
	const char *event;
	const char *module;
	const char *section;
	const char *symbol;
	const char *source_file;
	uint32_t source_line; /* 0 if unknown */

	/* By stack: the thread's name, and a list of kernel frames by symbol, innermost first. */
	const char *comm;
	const struct kmodmap_tally *const *frames; /* empty for samples in user space */

	uint64_t self_samples; /* taken here */
	uint64_t total_samples; /* with this place anywhere on their stack */
	double self_period; /* the sums of their periods */
	double total_period;
	double event_period; /* of all the event's samples, those in user space too */

	bool in_guest; /* since 1.2, by stack: as in the samples */
};

/*
 * @flags may have KMODMAP_DEMANGLE and, since 1.2, KMODMAP_INLINES, which makes each inlined
 * function a frame. Free the profile before the context.
 */
int kmodmap_profile_new(struct kmodmap *map, enum kmodmap_unit unit, unsigned int flags,
			struct kmodmap_profile **profile);
void kmodmap_profile_free(struct kmodmap_profile *profile);

/* Counts the sample that kmodmap_next_sample() gave last. */
int kmodmap_profile_add(struct kmodmap_profile *profile, const struct kmodmap_sample *sample);

/* A list by event, the busiest first. It is valid until the next call on this profile. */
int kmodmap_profile_tallies(struct kmodmap_profile *profile,
			    const struct kmodmap_tally *const **tallies);

/* ---- Checking the layout against the kernel ---- */

struct kmodmap_difference {
	const char *module;
	const char *section;
	uint64_t computed;
	uint64_t observed;
	enum kmodmap_basis basis; /* of the computed address */
	const char *explanation; /* the traits that would mend it, as "NAME=VALUE ..." */
};

struct kmodmap_verdict {
	const char *release;
	const char *architecture;
	const char *evidence; /* "sysfs", "kallsyms" or both */
	const char *traits; /* all that bear on the layout, with their sources */
	const struct kmodmap_difference *const *differences; /* a list */
	size_t modules_compared;
	size_t modules_skipped;
	size_t sections_compared;
};

/* Having nothing to compare is an error. */
int kmodmap_verify(struct kmodmap *map, const struct kmodmap_verdict **verdict);

/* ---- What perf gets wrong ---- */

enum kmodmap_cause {
	KMODMAP_CAUSE_OUTSIDE_MAPPING,
	KMODMAP_CAUSE_SHIFTED_TEXT,
	KMODMAP_CAUSE_COMPRESSION,
	KMODMAP_CAUSE_MISSING_FILE,
	KMODMAP_CAUSE_WRONG_FILE,
	KMODMAP_CAUSE_HIDDEN_ADDRESSES,
	KMODMAP_CAUSE_LOADED_LATE,
	KMODMAP_CAUSE_GENERATED_CODE,
};

struct kmodmap_finding {
	enum kmodmap_cause cause;
	bool misnamed; /* perf prints a wrong name, rather than [unknown] */
	const char *module;
	const char *section;
	const char *remedy; /* a command */
	uint64_t affected; /* samples with such a frame; with no recording, functions */
	uint64_t sampled; /* samples whose innermost frame it is */
};

struct kmodmap_diagnosis {
	const char *perf_version; /* the one that was modelled */
	const struct kmodmap_finding *const *findings; /* a list, worst first */
	uint64_t total; /* samples; with no recording, module functions */
	uint64_t affected; /* those of them with any finding */
};

/* Models @perf_version, such as "6.1". NULL: the recording's perf, or else the kernel's release. */
int kmodmap_diagnose(struct kmodmap *map, const char *perf_version,
		     const struct kmodmap_diagnosis **diagnosis);

/* ---- Writing for other tools and other machines ---- */

enum kmodmap_export {
	KMODMAP_EXPORT_GDB,
	KMODMAP_EXPORT_KALLSYMS,
	KMODMAP_EXPORT_PROC_MODULES,
	KMODMAP_EXPORT_GUESTMOUNT,
	/* Since 1.1. */
	KMODMAP_EXPORT_ELF,
	KMODMAP_EXPORT_GDB_FOLLOW, /* a gdb script that keeps up as modules load and unload */
};

/*
 * Writes text to @out, and files that go with it under @directory, which may be NULL. @modules
 * and the result are as for kmodmap_sections().
 */
int kmodmap_export(struct kmodmap *map, enum kmodmap_export format, const char *const *modules,
		   const char *directory, FILE *out);

/* Saves what later analysis needs as a root in @directory, which must be new or empty. */
int kmodmap_snapshot(struct kmodmap *map, const char *directory);

/* What kmodmap_mend() did with the code of one module that samples fell in. */
struct kmodmap_mended {
	const char *module; /* "vmlinux" for the kernel image; NULL for code that no input knows */
	const char *file; /* where perf now finds its names; NULL if it was left alone */
	const char *reason; /* why it was left alone, or what its file lacks */
	uint64_t samples; /* with a frame in it */
	enum kmodmap_basis basis; /* the weakest of those frames' */
};

/*
 * Since 1.1. Writes a copy of KMODMAP_INPUT_PERF that perf reads right into @directory, which must
 * be new or empty. The result is a list. For a pipe, this must be the context's first question.
 */
int kmodmap_mend(struct kmodmap *map, const char *directory,
		 const struct kmodmap_mended *const **mended);

/*
 * Since 1.1. For the handler of a signal that is about to end the process: removes what an export,
 * snapshot or mend under way has written so far. It is async-signal-safe.
 */
void kmodmap_remove_unfinished(const struct kmodmap *map);

#ifdef __cplusplus
}
#endif

#endif
