#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2030,SC2031,SC2154
# The kernel's log and the CPUs, from memory alone.
load common
load memory

teardown() {
	stop_guest
}

# has_true_log SUFFIX-OF-MARKS INPUT...: record N was written at N seconds and N microseconds.
has_true_log() {
	local first mark

	run -0 --separate-stderr "$KMODMAP" log "${@:2}" --root empty
	first=$((71 - $(grep -c mark <<<"$output")))
	((first > 1 && first < 56))
	same "$output" "$(
		for ((mark = first; mark <= 70; mark++)); do
			printf '[%5d.%06d] mark %d%s\n' $mark $mark $mark "$1"
		done
		echo '[   71.000071] two'
		printf '[   71.000071] lines\t%s\n' '\x1b[2J\x0d\x00 é \xc2\x9b \x9b'
		echo '[   72.000072] '
		echo "[   74.000074]  $(address_of "$name" vfs_write 8) $(grep -o 'vfs_write+0x8/.*' <<<"$output")"
	)"
	[[ $output == *vfs_write+0x8/0x* ]]
}

# has_cpus ROWS INPUT...
has_cpus() {
	run -0 --separate-stderr "$KMODMAP" cpus "${@:2}" --format tsv -o cpu,address,status,symbol
	same "$output" "$1"
}

in_vfs_write() {
	row "$1" "$(address_of "$name" vfs_write 8)" ok vfs_write
}

@test "the log of a ring that has wrapped, from each form of dump" {
	for kind in elf 'elf arm64 16k' 'elf rebooted' 'kdump with-note' flattened; do
		read -r form options <<<"$kind"
		# shellcheck disable=SC2086 # a list of words
		make_guest "$form" dump $options
		has_true_log ' or so' --vmcore dump
		same "$(without_trim_warning <<<"$stderr")" ''
	done
}

@test "a record that meets the end of the ring lies there in 7.2, and at the start before" {
	for version in 5.10 7.2; do
		make_guest elf dump $version short-records
		has_true_log '' --vmcore dump
	done
}

@test "the log and the CPUs do not need the list of modules" {
	for lack in no-kallsyms-all no-btf looping-list; do
		make_guest elf dump $lack
		has_true_log ' or so' --vmcore dump
		[[ $stderr == 'kmodmap: dump: its modules are unknown: '* ]]
		has_cpus "$(in_vfs_write 0)" --vmcore dump --root empty
	done
	run -2 "$KMODMAP" map --vmcore dump --root empty
	same "${lines[-1]}" 'kmodmap: dump: this needs its list of modules, which cannot be read'
}

@test "damage costs a record, or is an error" {
	make_guest elf dump overlong-record
	run -0 --separate-stderr "$KMODMAP" log --vmcore dump --root empty
	[[ $output == *'mark 69 or so'$'\n''[   71.000071] two'* ]]
	[[ $stderr == "kmodmap: dump: ignoring 1 of the log's records"*'not within its block'* ]]

	make_guest elf dump endless-log
	run -2 "$KMODMAP" log --vmcore dump --root empty
	same "$output" "kmodmap: dump: cannot read the kernel's log: its ring buffer is damaged"

	LC_ALL=C sed 's/SYMBOL(prb)/SYMBOL(old)/' dump >old
	run -2 "$KMODMAP" log --vmcore old --root empty
	[[ $output == *'as before Linux 5.10'* ]]
}

@test "a guest is paused only if its log keeps growing" {
	serve_guest
	has_true_log ' or so' --qemu qmp.sock
	same "$(<qemu.log)" ''
	stop_guest
	serve_guest chatty
	has_true_log ' or so' --qemu qmp.sock
	same "$(<qemu.log)" $'stop\ncont'
}

@test "each CPU of a guest has a row, also one that has not left real mode" {
	serve_guest
	has_cpus "$(row 0 0xfd0a9 unmapped - && in_vfs_write 1)" --qemu qmp.sock --root empty
	stop_guest
	serve_guest arm64
	has_cpus "$(in_vfs_write 0)" --qemu qmp.sock --root empty
}

@test "a CPU keeps its number when kdump has left out those before it" {
	for form in elf kdump; do
		make_guest $form dump with-note third-cpu
		has_cpus "$(in_vfs_write 2)" --vmcore dump --root empty
	done
}

@test "a CPU in a module has its source line" {
	make_guest elf dump in-module
	copy_root "$name" files usr/lib/debug
	run -0 "$KMODMAP" cpus --vmcore dump --root files --lines --format tsv -o symbol,source_file
	same "$output" "$(row demo_spin /usr/src/demo/demo-spin.c)"
	run -0 "$KMODMAP" log --vmcore dump --root files --lines
	[[ $output == *'demo_spin+0x8/'*'[demo]'*demo-spin.c:* ]]
}

@test "both need memory, and memory of the boot that the other inputs show" {
	make_guest elf dump
	for command in log cpus; do
		run -2 "$KMODMAP" $command --root empty
		[[ $output == *'give a dump with --vmcore, or a guest with --qemu' ]]
		run -2 "$KMODMAP" $command --vmcore dump --root empty \
			--perf "$ROOTS/x86_64-6.1/perf/spin.data"
		[[ $output == *'dump: it is of another boot than the other inputs' ]]
	done
}
