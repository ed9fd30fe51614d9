# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2154
# Shared by the tests that compare a guest's memory with what the guest said itself.

out=$work/results

# start_with_monitor [QEMU_OPTION]...
start_with_monitor() {
	mkfifo "$work/monitor.in"
	touch "$work/monitor.out"
	mkdir "$work/empty"
	start_guest -monitor "pipe:$work/monitor" "$@"
	receive_results "$out"
}

# monitor COMMAND: runs it, and then prints the guest's status.
monitor() {
	local before

	before=$(grep -c 'VM status' "$work/monitor.out" || true)
	printf '%s\ninfo status\n' "$1" >"$work/monitor.in"
	for _ in {1..120}; do
		(($(grep -c 'VM status' "$work/monitor.out") > before)) && break
		sleep 1
	done
	grep -o 'VM status: [a-z]*' "$work/monitor.out" | tail -n 1
}

has_true_sections() {
	local section

	"$kmodmap" map "$@" --root "$work/files" --format tsv -o section,start,basis demo \
		>"$work/map" || return
	for section in .text .noinstr.text .rodata .data .bss; do
		has_line "$work/map" \
			"^$section	$(<"$out/sys/module/demo/sections/$section")	observed\$" || return
	done
}

has_true_names() {
	local symbol address

	for symbol in vfs_write demo_spin; do
		address=$(awk -v name=$symbol '$3 == name { print $1 }' "$out/proc/kallsyms")
		has_line <("$kmodmap" resolve "$@" --root "$work/empty" -o symbol "$address") \
			"^$symbol\$" || return
	done
}

check_input() {
	check "$1 gives the sections of sysfs" has_true_sections "${@:2}"
	check "$1 gives the names of kallsyms" has_true_names "${@:2}"
}
