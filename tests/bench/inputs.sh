# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034,SC2154
# Writes the benchmark's inputs into $work, from the corpus in $corpus or else from the fixtures.
# Sets: root, zstd_root, files_root (that without its list), late_recording, dump (which may be
# empty), module_file, and debug_file, which may be of another module.

SAMPLES=500000

# A root with the module files and their bases, and nothing else.
keep_only_bases() {
	mkdir -p "$2/proc/sys/kernel"
	cp -r "$1/lib" "$2"
	cp "$1/proc/modules" "$2/proc"
	cp "$1/proc/sys/kernel/osrelease" "$2/proc/sys/kernel"
}

from_corpus() {
	root=$("$corpus/bench-input" "$work" $SAMPLES)
	"$corpus/bench-input" "$work/tenfold" $((10 * SAMPLES)) >/dev/null
	mv "$work/tenfold/big.data" "$work/huge.data"
	keep_only_bases "$("$corpus/corpus/unpack" x86_64-6.12)" "$zstd_root"
	late_recording=$("$corpus/corpus/unpack" x86_64-6.12)/perf/late.data
	module=ext4 debug_module=dm-mod
}

# scale_recording IN OUT COUNT
scale_recording() {
	printf 'repeat /dev/fd/3 %x\n' "$3" | "$build/tests/tools/make-recording" "$2" \
		"$(<"$root/proc/sys/kernel/osrelease")" x86_64 3<"$1"
}

from_fixtures() {
	local roots=$top/modules-fixtures/roots tree

	root=$roots/x86_64-6.1
	scale_recording "$root/perf/spin.data" "$work/big.data" $SAMPLES
	scale_recording "$root/perf/spin.data" "$work/huge.data" $((10 * SAMPLES))
	late_recording=$roots/x86_64-6.12/perf/late.data
	module=demo debug_module=demo

	# A module is loaded only once, but many files can be listed at a time.
	keep_only_bases "$roots/x86_64-6.12" "$zstd_root"
	tree=$(dirname "$(find "$zstd_root" -name demo.ko.zst)")
	for copy in $(seq 400); do
		zstd -dcq "$tree/demo.ko.zst" | sed "s/name=demo/name=d$(printf %03d "$copy")/" |
			zstd -q >"$tree/d$(printf %03d "$copy").ko.zst"
		printf 'd%03d 32768 0 - Live 0xffffffffc1%03x000\n' "$copy" $((8 * copy))
	done >>"$zstd_root/proc/modules"
}

# pick_addresses MODULE NAME: the middles of random functions of .text, as offsets for the peer in
# NAME.offsets, and as addresses for us in NAME.addresses.
pick_addresses() {
	local text
	text=$(<"$root/sys/module/${1//-/_}/sections/.text")

	objdump -t "$(find "$root/lib/modules" -name "$1.ko")" |
		while read -r value _ kind section size _; do
			[[ $kind == F && $section == .text ]] || continue
			offset=$((16#$value + 16#$size / 2))
			printf '%#x %#x\n' $offset $((text + offset))
		done | shuf -r -n $SAMPLES --random-source="$work/huge.data" >"$work/pairs"
	cut -d' ' -f1 "$work/pairs" >"$work/$2.offsets"
	cut -d' ' -f2 "$work/pairs" >"$work/$2.addresses"
}

# As many as an oops has, spread over the functions of $VMLINUX.
pick_kernel_addresses() {
	nm -n "$VMLINUX" | sed -n '/ _stext$/,/ _etext$/p' | awk '$2 == "T" { print "0x" $1 }' |
		shuf -n 25 --random-source="$work/huge.data" >"$work/kernel.addresses"
}

# A real guest's dump if $VMCORE names one, or else a made-up kernel in the middle of 512 MiB.
make_dump() {
	local maker=$build/tests/memory/make-guest

	dump=${VMCORE:-}
	if [[ -z $dump && -x $maker ]]; then
		dump=$work/dump.elf
		"$maker" "$top/modules-fixtures/roots/x86_64-6.12" elf "$dump" 512m
	fi
}

make_inputs() {
	zstd_root=$work/zstd-root
	mkdir "$work/empty"
	if [[ -x $corpus/bench-input ]]; then from_corpus; else from_fixtures; fi
	files_root=$work/files-root
	mkdir "$files_root"
	cp -rl "$zstd_root/lib" "$files_root"
	make_dump
	module_file=$(find "$root/lib/modules" -name "$module.ko")
	debug_file=$(find "$root/usr/lib/debug" -name "$debug_module.ko*" | grep .)
	pick_addresses "$module" symbols
	pick_addresses "$debug_module" lines
}
