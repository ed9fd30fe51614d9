// SPDX-License-Identifier: LGPL-2.1-or-later
/* Loads a BPF program named demo_bpf, spends some time in it, and exits. */
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
	LOOP_ROUNDS = 5000,
	RUNS_PER_CALL = 1000,
	PACKET_BYTES = 64
};

static const struct bpf_insn count_down[] = {
	{ .code = BPF_ALU64 | BPF_MOV, .imm = LOOP_ROUNDS },
	{ .code = BPF_ALU64 | BPF_SUB, .imm = 1 },
	{ .code = BPF_JMP | BPF_JNE, .off = -2 },
	{ .code = BPF_JMP | BPF_EXIT },
};

static long load(void)
{
	static union bpf_attr attr = {
		.prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
		.insn_cnt = sizeof(count_down) / sizeof(count_down[0]),
		.prog_name = "demo_bpf",
	};

	attr.insns = (uintptr_t)count_down;
	attr.license = (uintptr_t) "GPL";
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static long run(long program)
{
	static char packet[PACKET_BYTES];
	static union bpf_attr attr;

	attr.test.prog_fd = (uint32_t)program;
	attr.test.data_in = (uintptr_t)packet;
	attr.test.data_size_in = sizeof(packet);
	attr.test.repeat = RUNS_PER_CALL;
	return syscall(SYS_bpf, BPF_PROG_TEST_RUN, &attr, sizeof(attr));
}

int main(void)
{
	long program = load();
	clock_t end = clock() + CLOCKS_PER_SEC / 3;

	do {
		if (program < 0 || run(program) < 0) {
			perror("bpf-spin");
			return 1;
		}
	} while (clock() < end);
	return 0;
}
