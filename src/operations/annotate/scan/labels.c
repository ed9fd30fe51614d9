// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * How reports introduce an address. To teach annotate another report, add a line here and an
 * example to tests/cli/annotate-reports.bats.
 *
 * pattern.h has the notation. A label begins with a literal character or with %d, and blanks and
 * the marks ":", "=" and "(" may stand between it and its address. The first match counts, so a
 * longer pattern goes before one that it begins with.
 *
 * Three kinds of return address need no line: an unlabelled "SYMBOL+0xOFF/0xSIZE", an
 * "[<ADDRESS>]", and an 0xADDRESS alone on its line, in a log or below a frame or a heading that
 * ends in ":".
 */
#include "operations/annotate/scan/labels.h"

#include "base/macros.h"
#include "operations/annotate/scan/pattern.h"
#include "operations/annotate/scan/words.h"

const struct label labels[] = {
	/* The registers of an oops. Some of x86's code segments are user space. */
	{ "RIP: 0033:", .effect = IN_USER_SPACE },
	{ "RIP: 0023:", .effect = IN_USER_SPACE },
	{ "RIP: e033:", .effect = IN_USER_SPACE },
	{ "EIP: 0073:", .effect = IN_USER_SPACE },
	{ "RIP: %x:", .role = ROLE_PC },
	{ "EIP: %x:", .role = ROLE_PC },
	{ "RIP %x:<%x> {", .role = ROLE_PC }, /* a machine check */
	{ "RIP !INEXACT! %x:<%x> {", .role = ROLE_PC },
	{ "RIP", .role = ROLE_PC },
	{ "EIP", .role = ROLE_PC },
	{ "rIP", .role = ROLE_PC },
	{ "IP", .role = ROLE_PC },
	{ "pc", .role = ROLE_PC },
	{ "PC: <", .role = ROLE_PC },
	{ "PC", .role = ROLE_PC },
	{ "epc", .role = ROLE_PC },
	{ "NIP", .role = ROLE_PC },
	{ "ERA", .role = ROLE_PC },
	{ "IAOQ[0]", .role = ROLE_PC },
	{ "IAOQ[1]", .role = ROLE_EXACT },
	{ "Krnl PSW: %x", .role = ROLE_PC },
	{ "lr", .role = ROLE_RETURN },
	{ "LR", .role = ROLE_RETURN },
	{ "ra", .role = ROLE_RETURN },
	{ "RP(r2)", .role = ROLE_RETURN },
	{ "PR is at", .role = ROLE_RETURN },
	{ "BLK:", .role = ROLE_RETURN },
	{ "is", .effect = KEEPS_ROLE },
	{ "Code: Unable", .topic = TOPIC_NO_FRAMES },
	{ "CPU: %d %* Comm:", .effect = SHOWS_PREFIX },
	{ "Last Breaking-Event-Address", .effect = HEADS_EXACT },

	/* SPARC saves the address of the call itself. */
	{ "TPC: <", .role = ROLE_PC },
	{ "RPC: <", .role = ROLE_EXACT },
	{ "I7: <", .role = ROLE_EXACT },
	{ "Caller[%x]", .role = ROLE_EXACT },

	/* Headlines, and other messages about the instruction that trapped. */
	{ "WARNING", .effect = GIVES_TRAP, .topic = TOPIC_CODE },
	{ "Workqueue", .topic = TOPIC_CODE },
	{ "to handle", .topic = TOPIC_FAULT },
	{ "Tainted", .topic = TOPIC_RELEASE },
	{ "Not tainted", .topic = TOPIC_RELEASE },
	{ "Linux version", .topic = TOPIC_RELEASE },
	{ "Faulting instruction address", .role = ROLE_PC },
	{ "kernel BUG at", .role = ROLE_PC, .effect = GIVES_TRAP },
	{ "Kernel BUG at", .role = ROLE_PC, .effect = GIVES_TRAP },
	{ "CFI failure at", .role = ROLE_PC },
	{ "Missing ENDBR", .role = ROLE_PC },
	{ "interrupt: %x at", .role = ROLE_PC },
	{ "Exception: %x at", .role = ROLE_PC },
	{ "hard LOCKUP @", .role = ROLE_PC },
	{ "idling at", .role = ROLE_PC },
	{ "unaligned access to %x in", .role = ROLE_PC },
	{ "Bad FPU state detected at", .role = ROLE_PC },
	{ "unexpected op at", .role = ROLE_EXACT },
	{ "^handlers:$", .effect = HEADS_FUNCTIONS }, /* of an interrupt that nobody cared for */

	/* Stack traces of the kernel and of ftrace. */
	{ "Call Trace", .effect = HEADS_TRACE },
	{ "Call trace", .effect = HEADS_TRACE },
	{ "TASK>", .effect = OPENS_TRACE },
	{ "IRQ>", .effect = OPENS_TRACE },
	{ "end trace", .effect = CLOSES_TRACE, .topic = TOPIC_NO_FRAMES },
	{ "^?", .role = ROLE_FRAME, .effect = MARKS_FRAME },
	{ "^=>", .role = ROLE_FRAME, .effect = MARKS_FRAME },
	{ "[<0>]", .role = ROLE_FRAME, .effect = MARKS_FRAME },
	{ "[<%*ptrval%*>]", .role = ROLE_FRAME, .effect = MARKS_FRAME },
	{ "^%d) %d %d", .role = ROLE_RETURN }, /* the stack tracer: depth and size */
	{ "Function entered", .role = ROLE_ENTRY },
	{ "from", .role = ROLE_CALLER },
	{ "Stopper: %* <-", .role = ROLE_RETURN },
	{ "<- ", .role = ROLE_EXACT }, /* a kretprobe's function */
	{ "<-", .role = ROLE_RETURN },

	/* Sanitizers. KFENCE catches an access by a page fault, and so has its PC. */
	{ "BUG: KASAN: %* in", .role = ROLE_RETURN },
	{ "BUG: KMSAN: %* in", .role = ROLE_RETURN, .effect = HEADS_STACK },
	{ "BUG: KCSAN: %* in", .role = ROLE_RETURN, .topic = TOPIC_CALLERS },
	{ "BUG: KFENCE: memory corruption in", .role = ROLE_RETURN },
	{ "BUG: KFENCE: invalid free in", .role = ROLE_RETURN },
	{ "BUG: KFENCE: %* in", .role = ROLE_PC },
	{ "reordered to:", .role = ROLE_RETURN },
	{ "in frame:", .effect = HEADS_EXACT },
	{ "corrupted in:", .role = ROLE_RETURN }, /* the stack protector */

	/* Who allocated or freed: SLUB, kmemleak, page_owner, vmalloc and ref_tracker. */
	{ "Allocated in", .role = ROLE_RETURN, .effect = HEADS_STACK },
	{ "Freed in", .role = ROLE_RETURN, .effect = HEADS_STACK },
	{ "allocated at", .role = ROLE_RETURN, .effect = HEADS_STACK },
	{ "age=%d", .effect = HEADS_STACK },
	{ "^backtrace (crc %x)", .effect = HEADS_HASHED_STACK },
	{ "^backtrace", .effect = HEADS_HASHED_STACK },
	{ "PFN %x type", .effect = HEADS_STACK },
	{ "^0x%s-0x%s %d", .role = ROLE_RETURN }, /* /proc/vmallocinfo */
	{ "users at$", .effect = HEADS_STACK },
	{ "hint:", .role = ROLE_EXACT }, /* debugobjects */

	/* lockdep and the scheduler's checks. */
	{ "^#%d:", .role = ROLE_NONE }, /* a held lock, and no numbered frame */
	{ "at:", .role = ROLE_CALLER },
	{ "at", .effect = KEEPS_ROLE },
	{ "caller is", .role = ROLE_RETURN },

	/* The fields of tracepoints and histograms, and messages of file systems. */
	{ "call_site", .role = ROLE_RETURN },
	{ "callsite", .role = ROLE_RETURN },
	{ "caller_ip", .role = ROLE_RETURN },
	{ "caller", .role = ROLE_RETURN },
	{ "Caller", .role = ROLE_RETURN },
	{ "ret_ip", .role = ROLE_RETURN },
	{ "location=", .role = ROLE_RETURN },
	{ "location:", .role = ROLE_RETURN },
	{ "address=%s ip=", .role = ROLE_EXACT },
	{ "parent=", .role = ROLE_CALLER },
	{ "detected at", .role = ROLE_RETURN },
	{ "function", .role = ROLE_EXACT },
	{ "func=", .role = ROLE_EXACT },
	{ "callback=", .role = ROLE_EXACT },

	/* dropwatch */
	{ "drops at location", .role = ROLE_RETURN },
	{ "drops at", .role = ROLE_RETURN },
	{ "drop at:", .role = ROLE_RETURN },

	/* The frames of crash, which gives a stack address first, and of gdb and drgn. */
	{ "^#%d [%x] (null)", .role = ROLE_FRAME, .effect = NUMBERS_FRAME },
	{ "^#%d [%x] _MODULE_%s", .role = ROLE_FRAME, .effect = NUMBERS_FRAME },
	{ "^#%d [%x]", .role = ROLE_FRAME, .effect = NUMBERS_FRAME },
	{ "^#0 ", .role = ROLE_PC, .effect = NUMBERS_FRAME },
	{ "^#%d ", .role = ROLE_FRAME, .effect = NUMBERS_FRAME },
	{ "<signal handler called>", .effect = HEADS_EXACT },

	/* Hashed pointers, which on a 32-bit machine may happen to point into code. */
	{ "ptr=", .role = ROLE_HASHED },
	{ "page=", .role = ROLE_HASHED },
	{ "skbaddr=", .role = ROLE_HASHED },
	{ "skaddr=", .role = ROLE_HASHED },
	{ "rx_sk=", .role = ROLE_HASHED },
	{ "base_addr=", .role = ROLE_HASHED },
	{ "csd=", .role = ROLE_HASHED },
	{ "timer=", .role = ROLE_HASHED },
	{ "hrtimer=", .role = ROLE_HASHED },
	{ "work struct", .role = ROLE_HASHED },
	{ "object:", .role = ROLE_HASHED },
	{ "Object", .role = ROLE_HASHED },
	{ "Slab", .role = ROLE_HASHED },
	{ "page:", .role = ROLE_HASHED },
	{ "mapping:", .role = ROLE_HASHED },

	/* syslog */
	{ "kernel:", .effect = ENDS_PREFIX },
};

const size_t label_count = ARRAY_SIZE(labels);

_Static_assert(ARRAY_SIZE(labels) <= MOST_LABELS, "struct label_index is too narrow");

const struct trailer trailers[] = {
	{ " <- ", .role = ROLE_RETURN, .shows_code = true }, /* where a kretprobe returns to */
	{ " <-", .role = ROLE_EXACT, .shows_code = true }, /* the function tracer */
	{ "()", .role = ROLE_EXACT, .shows_code = true }, /* function_graph */
	{ " ()", .role = ROLE_EXACT, .shows_code = true },
	{ " from 0x%x$", .role = ROLE_ENTRY, .shows_code = true }, /* arm */
	{ " from %s+0x%x", .role = ROLE_ENTRY, .shows_code = true },
	{ " in ?? (", .role = ROLE_EXACT, .shows_code = true }, /* where gdb stopped */
	{ " age=%d", .role = ROLE_RETURN, .shows_code = true }, /* SLUB's alloc_traces */
	{ " waste=%d", .role = ROLE_RETURN, .shows_code = true },
	{ " -> %* width=%d", .role = ROLE_RETURN, .shows_code = true }, /* the rwmmio events */
	{ " width=%d", .role = ROLE_RETURN, .shows_code = true },
	{ ") call_site=", .role = ROLE_RETURN }, /* the kmem plugin of trace-cmd and perf */
	{ ";", .role = ROLE_RETURN }, /* a folded stack */
	{ ")", .role = ROLE_EXACT }, /* a kprobe */
	{ ":", .role = ROLE_EXACT }, /* trace_printk() */
};

const size_t trailer_count = ARRAY_SIZE(trailers);

static uint8_t index_key(char first)
{
	return (uint8_t)(is_digit(first) ? '0' : first);
}

static void fill_index(struct label_index *index)
{
	for (size_t i = label_count; i--;) {
		const char *pattern = labels[i].pattern + (labels[i].pattern[0] == '^');
		uint8_t key = starts_with(pattern, "%d") ? '0' : index_key(*pattern);

		index->next[i] = index->first[key];
		index->first[key] = (uint8_t)(i + 1);
	}
	index->filled = true;
}

const struct label *scan_label(struct label_index *index, const char **text, bool leading)
{
	if (!index->filled)
		fill_index(index);

	for (size_t i = index->first[index_key(**text)]; i; i = index->next[i - 1]) {
		const struct label *label = &labels[i - 1];
		bool anchored = label->pattern[0] == '^';

		if ((leading || !anchored) && scan_pattern(text, label->pattern + anchored))
			return label;
	}
	return NULL;
}

const struct trailer *find_trailer(const char *text)
{
	for (size_t i = 0; *text && i < trailer_count; i++)
		if (scan_pattern(&text, trailers[i].pattern))
			return &trailers[i];
	return NULL;
}
