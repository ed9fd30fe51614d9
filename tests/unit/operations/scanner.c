// SPDX-License-Identifier: LGPL-2.1-or-later
#include "operations/annotate/scan/scanner.h"

#include <inttypes.h>

#include "support/scratch.h"

static void describe(struct buffer *out, const struct token *token)
{
	static const char *const kinds[] = { "address", "fault",   "symbol",  "unknown",
					     "named",	"offset",  "mangled", "module",
					     "mapping", "release", "slide",   "code" };

	buffer_printf(out, "%s%s", out->length ? "; " : "", kinds[token->kind]);
	if (token->address)
		buffer_printf(out, " %" PRIx64, token->address);
	if (token->name)
		buffer_printf(out, " %.*s", (int)(token->name_end - token->name), token->name);
	if (token->query.module.text[0])
		buffer_printf(out, " in %s", token->query.module.text);
	if (token->shown.base)
		buffer_printf(out, " @%" PRIx64 "+%" PRIx64, token->shown.base, token->shown.size);
	if (token->query.build_id.size)
		buffer_printf(out, " id %.4s", build_id_text(&token->query.build_id).hex);
	if (token->trap.line)
		buffer_printf(out, " traps %s:%" PRIu32, token->trap.file, token->trap.line);
	if (token->kind == TOKEN_KERNEL_OFFSET)
		buffer_printf(out, " from %" PRIx64, token->offset.linked_at);
	for (size_t i = 0; token->kind == TOKEN_CODE && i < token->code.size; i++)
		buffer_printf(out, i == token->code.before ? " >%02x" : " %02x",
			      token->code.bytes[i]);
	if (token->is_cut || token->may_be_tail)
		buffer_add_string(out, token->is_cut ? " cut" : " tail");
	if (token->returning)
		buffer_add_string(out, " returning");
}

/* Each line gets memory of its own, so that a sanitizer sees any read beyond it. */
static void scan(const char *text, size_t size, struct buffer *out)
{
	struct scanner scanner = {};
	struct token token;

	for (const char *at = text; at < text + size;) {
		size_t length = MIN(strcspn(at, "\n"), (size_t)(text + size - at));
		AUTO(free) char *line = strndup(at, length);
		const char *done = line;

		scanner_start_line(&scanner, line, length);
		while (scanner_next(&scanner, &token)) {
			assert_true(token.end > done && token.end <= line + length);
			assert_true(!token.name ||
				    (token.name >= done && token.name_end <= token.end));
			done = token.end;
			describe(out, &token);
		}
		at += length + 1;
	}
}

static const struct {
	const char *text;
	const char *tokens;
} examples[] = {
	{ "0x83a121ec [demo@83a12000+0x3000]",
	  "address 83a121ec in demo @83a12000+3000 returning" },
	{ "epc   : 83a121ec demo_rx+0x4c/0x120 [demo]", "symbol 83a121ec demo_rx in demo" },
	{ "ra    : 83a12330 0x83a12330", "address 83a12330 returning" },
	{ "EIP: 0060:[<f8a121ec>] EFLAGS: 00010246", "address f8a121ec" },
	{ "[<bf0121ec>] (demo_rx+0x4c/0x120 [demo]) from [<bf012330>] (poll+0x30/0x90 [9p])",
	  "symbol bf0121ec demo_rx in demo returning; symbol bf012330 poll in 9p returning" },
	{ "Unable to handle kernel paging request at virtual address 83a19040, epc == 83a121ec",
	  "fault 83a19040; address 83a121ec" },
	{ "[c000000012343a00] [c008000000a12330] poll+0x30/0x90 [demo] (unreliable)",
	  "symbol c008000000a12330 poll in demo returning" },
	{ "pc : rx+0x4c/0x120 [demo]\nCall trace:\n rx+0x4c/0x120 [demo]\n rx+0x8/0x120 [demo]",
	  "symbol rx in demo; symbol rx in demo; symbol rx in demo returning" },
	{ "Last Breaking-Event-Address:\n [<000003ff80a12330>] 0x3ff80a12330",
	  "address 3ff80a12330" },
	{ "sh 7 1.5: 1 cycles:\n\t  bf0121ec [unknown] (/a/dm-mod.ko.xz)\n\t  c0804d78 f+0x8",
	  "unknown bf0121ec [unknown] in dm_mod; named c0804d78 f returning" },
	{ " 1.50%  sh  [demo]  [k] 0x000001ec", "offset in demo" },
	{ "> demo 36864 - - Live 0xbf012000 (POE)", "module in demo @bf012000+9000" },
	{ "PERF_RECORD_MMAP2 -1/0: [0xbf012000(0x9000) @ 0 <0123abcd>]: r-xp [demo]",
	  "mapping in demo @bf012000+9000" },
	{ "PERF_RECORD_MMAP2 77/77: [0xb6f12000(0x9000) @ 0 fd:01 7 0]: r--p /a/demo.ko", "" },
	{ "CPU: 0    Not tainted  (2.6.32-5+rpi #1)", "release 2.6.32-5+rpi" },
	{ "CPU: 1 PID: 7 Comm: sh Not tainted 6.1.0-5", "" },
	{ "4,1,8,-;_RNvC4demo2rx <-<a::B as c::D>::f+0x4/0x8 [demo]",
	  "mangled _RNvC4demo2rx; symbol in demo returning" },
	{ "$ 0   : 00000000 83a121ec 83a121ec\n        83a121ec", "" },

	{ "Not tainted 6.1.0 #1 PREEMPT 0123456789abcdef0123456789abcdef01234567",
	  "release 6.1.0 id 0123" },
	{ "Not tainted 6.1.0 #1 0123456789abcdef0123456789abcdef012345", "release 6.1.0" },
	{ "Kernel Offset: 0x200000 from 0xffffffff81000000", "slide from ffffffff81000000" },
	{ "Kernel Offset: 0x200000 from 0xffff8000", "slide from 0" },

	{ "WARNING: CPU: 1 PID: 7 at a/rx.c:88 f+0x4/0x8 [m]", "symbol f in m traps rx.c:88" },
	{ "WARNING: a/rx.c:88 at f+0x4/0x8 [m], CPU#1: sh/7", "symbol f in m traps rx.c:88" },
	{ "WARNING: CPU: 1 PID: 7 at f+0x4/0x8 [m] at rx.c:88 in f", "symbol f in m" },
	{ "WARNING: CPU: 1 PID: 7 at rx.c:8\nRIP: 0010:f+0x4/0x8 [m]", "symbol f in m" },
	{ "kernel BUG at rx.c:88!\nRIP: 0010:f+0x4/0x8 [m]\nRIP: 0010:g+0x4/0x8 [m]",
	  "symbol f in m traps rx.c:88; symbol g in m" },

	{ "RIP: 0010:f+0x4/0x8 [m]\nCode: 74 13 <0f> 0b e\nRIP: 0010:g+0x4/0x8 [n]\nCode: <c3>",
	  "symbol f in m; code in m 74 13 >0f 0b; symbol g in n; code in n >c3" },
	{ "pc : f+0x4/0x8 [m]\n g+0x4/0x8\nCode: d2800001 (f9400002)",
	  "symbol f in m; symbol g returning; code in m 01 00 80 d2 >02 00 40 f9" },
	{ "RIP: 0010:f+0x4/0x8 [m]\nRIP: 0033:0x47b7a0\nCode: 05 <48> 3d", "symbol f in m" },
	{ "RIP: 0010:f+0x4/0x8 [m]\nCode: 74 13", "symbol f in m" },
	{ "pc : f+0x4/0x8 [m]\npc : g+0x4/0x8 [m]\nCode: (f9400002)",
	  "symbol f in m; symbol g in m" },

	{ "RIP: 0010:f+0xb>\nRIP: 0010:f+0xb4/0x2$\nRIP: 0010:f+0xb4/0x2c0 [de",
	  "symbol f cut; symbol f cut; symbol f cut" },
	{ "[ 1.0] RIP: 0010:f+0xb\n4/0x2c0 [m]\nTPC: <f+0x4/0x8>", "symbol f cut; symbol f" },
	{ "[ 1.0] RIP: 0010:dm_\nget+0x4/0x8 [m]", "symbol get in m tail returning" },
};

TEST(finds_tokens)
{
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		SCOPED(buffer_release) struct buffer out = {};

		scan(examples[i].text, strlen(examples[i].text), &out);
		assert_string_equal(out.data ?: "", examples[i].tokens);
	}
}

TEST(keeps_within_any_piece_of_a_line)
{
	SCOPED(buffer_release) struct buffer out = {};

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		for (const char *start = examples[i].text; *start; start++)
			for (size_t size = strlen(start); size; size--) {
				buffer_clear(&out);
				scan(start, size, &out);
			}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_tokens),
		cmocka_unit_test(keeps_within_any_piece_of_a_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
