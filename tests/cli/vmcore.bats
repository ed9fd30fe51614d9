#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2030,SC2031,SC2154
# Dumps of a kernel's memory.
load common
load memory

# dump_is_read FORM [OPTION]...
dump_is_read() {
	make_guest "$1" dump "${@:2}"
	reads_true --vmcore dump
}

# is_refused PART-OF-MESSAGE
is_refused() {
	run -2 "$KMODMAP" map --vmcore dump --root files
	[[ $output == "kmodmap: dump: "*"$1"* ]] || same "$output" "$1"
}

@test "the structs and kallsyms of 5.10, 6.12 and 7.2" {
	for version in 5.10 6.12 7.2; do
		dump_is_read elf $version
		dump_is_read elf $version arm64
	done
}

@test "each kind of page table" {
	dump_is_read elf 5-levels above-4g
	dump_is_read elf arm64 16k
	dump_is_read elf arm64 64k above-4g
	dump_is_read elf arm64 64k 52-bits
}

@test "each form of dump" {
	dump_is_read elf with-note
	dump_is_read kdump with-note
	dump_is_read kdump arm64 64k with-note
	mkdir tmp
	TMPDIR=$PWD/tmp dump_is_read flattened
	TMPDIR=$PWD/tmp dump_is_read flattened arm64
	rmdir tmp
}

@test "a compressed dump whose blocks are not its pages is to be made as ELF" {
	make_guest kdump dump arm64 with-note
	is_refused 'dump the guest as ELF'
}

@test "of two kernels in memory, the CPUs show which one runs" {
	dump_is_read elf rebooted
	dump_is_read kdump rebooted in-user-mode
	dump_is_read elf rebooted arm64
	dump_is_read elf arm64 in-user-mode
}

@test "a kernel that is not known to run is not used" {
	make_guest elf dump arm64 rebooted in-user-mode
	is_refused 'holds two kernels'
	make_guest elf dump in-firmware
	is_refused 'no CPU is running the kernel'
	make_guest elf dump in-firmware arm64
	is_refused 'no CPU is running the kernel'
}

@test "a file of another build is not used" {
	make_guest elf dump
	rm files/lib/modules/*/extra/demo.ko* files/lib/modules/*/modules.*
	cp "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo.ko "files/lib/modules/$release/extra"
	run -2 --separate-stderr "$KMODMAP" map --vmcore dump --root files -o module_file demo
	[[ $stderr == *'build ID'* && $output != *demo.ko* ]]
}

@test "a module with no file has its sections, but not their sizes" {
	make_guest elf dump
	run -0 --separate-stderr "$KMODMAP" map --vmcore dump --root empty --format tsv \
		-o module,section,start,size,region,offset,basis,module_file
	same "$(grep -P '^demo\t.noinstr' <<<"$output")" "$(
		start=$(<"$truth/sys/module/demo/sections/.noinstr.text")
		base=$(awk '$1 == "demo" { print $6 }' "$truth/proc/modules")
		row demo .noinstr.text "$start" - text "$(printf %#x $((start - base)))" observed -
	)"
}

@test "with no file, a symbol does not reach into the next section" {
	make_guest elf dump
	run -1 --separate-stderr "$KMODMAP" resolve --vmcore dump --root empty --format tsv \
		-o symbol "$(<"$truth/sys/module/demo/sections/.orc_unwind")"
	same "$output" -
}

@test "a snapshot of a dump is an ordinary root" {
	make_guest elf dump
	"$KMODMAP" snapshot saved --vmcore dump --root files
	same "$(<saved/proc/sys/kernel/osrelease)" "$release"
	diff -r {saved,"$truth"}/sys/module/demo/sections
	cmp {saved,"$truth"}/sys/module/demo/notes/.note.gnu.build-id
	diff <(cut -d' ' -f1,2,5,6 saved/proc/modules) <(cut -d' ' -f1,2,5,6 "$truth/proc/modules")
	diff <("$KMODMAP" map --root saved -o module,section,start,basis) \
		<("$KMODMAP" map --vmcore dump --root files -o module,section,start,basis)
}

@test "with no symbol for the list of modules, a System.map serves" {
	make_guest elf dump no-kallsyms-all
	is_refused "give the System.map or the debug vmlinux of $release with --vmlinux"
	make_guest system-map map
	reads_true --vmcore dump --vmlinux map
	install -D map "files/usr/lib/debug/boot/System.map-$release"
	has_true_sections --vmcore dump

	sed -i '/ do_init_module$/s/0 /8 /' files/usr/lib/debug/boot/*
	run -2 "$KMODMAP" map --vmcore dump --root files
	[[ $output == *'of another build than the kernel in memory'* ]]
}

@test "with no BTF, the DWARF of a vmlinux serves" {
	[[ $(cc -dumpmachine) == x86_64-* ]] || skip 'this compiler cannot link the vmlinux'
	make_guest elf dump no-btf
	is_refused "no BTF to describe struct module; give the debug vmlinux of $release"

	make_guest system-map map no-btf
	mkdir -p kernel files/usr/lib/debug/boot
	cp "$TOP/tests/memory/fake-types.h" kernel/module.c
	awk '/ (_stext|init_uts_ns)$/ { print $3 " = 0x" $1 ";" }' map >symbols.ld
	cc -g -w -fno-eliminate-unused-debug-types -nostdlib -static -Wl,-e0 kernel/module.c \
		symbols.ld -o "files/usr/lib/debug/boot/vmlinux-$release"
	has_true_sections --vmcore dump
}

@test "a list that loops is an error" {
	make_guest elf dump looping-list
	is_refused 'the list of modules loops'
}

@test "the modules beyond a break in the list are found from its other end" {
	make_guest elf dump broken-list
	has_true_sections --vmcore dump
	[[ $stderr == *'dump: ignoring a break in the list'* ]]
}

# costs_only_demo FORM DAMAGE PART-OF-WARNING
costs_only_demo() {
	make_guest "$1" dump "$2"
	run -0 --separate-stderr "$KMODMAP" resolve --vmcore dump --root empty --format tsv \
		-o module,symbol "$(address_of "$name" demo_lib_work 4)"
	same "$output" "$(row demo_lib demo_lib_work)"
	[[ $stderr == *"dump: ignoring "*"$3"* ]] || same "$stderr" "$3"
}

@test "damage costs only its module" {
	costs_only_demo elf endless-name 'has no end'
	costs_only_demo elf path-as-name 'its name is damaged'
	costs_only_demo elf lost-sections 'the sections of demo: 0xfffff00000000010 is not mapped'
	costs_only_demo kdump page-left-out 'was left out of the dump'
	costs_only_demo elf billions-of-symbols 'the symbols of demo: 4000000000 are more than'
	run -1 --separate-stderr "$KMODMAP" resolve --vmcore dump --root empty --format tsv \
		-o symbol "$(address_of "$name" demo_spin 4)"
	same "$output" -
}

@test "a dump that is cut off says so" {
	for form in elf kdump flattened; do
		make_guest $form whole
		for size in 100 5000 $(($(wc -c <whole) / 2)); do
			head -c "$size" whole >dump
			is_refused 'cut off'
		done
	done
}

@test "other files are told from dumps" {
	use_kernel
	: >dump
	is_refused 'the file is empty'
	printf 'LibvirtQemudSave' >dump
	is_refused 'use virsh dump --memory-only'
	cp "$truth/proc/modules" dump
	is_refused 'not a dump of memory'
	cp -f "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo.ko dump
	is_refused 'an ELF file, but not a dump'
}

@test "a build without the libraries says how to get them" {
	[[ ! -x $MAKE_GUEST ]] || skip 'this build has them'
	run -2 "$KMODMAP" map --vmcore dump
	[[ $output == *'build it with libkdumpfile'* ]]
}

# patch_dump OFFSET BYTES
patch_dump() {
	printf %b "$2" | dd of=dump bs=1 seek="$1" conv=notrunc status=none
}

@test "other architectures are refused by name" {
	make_guest elf x86
	LC_ALL=C sed 's/init_top_pgt/other_tables/' x86 >dump
	is_refused 'x86-64 and arm64 is read, and this is a kernel for another architecture'
	patch_dump 18 '\x02\x01'
	is_refused 'this is loongarch64'
	make_guest kdump dump
	patch_dump 272 'ppc64le'
	is_refused 'this is ppc64le'
}

@test "the dump's own note says which kernel crashed, wherever its CPUs were" {
	dump_is_read elf with-note in-firmware rebooted
	dump_is_read kdump with-note in-firmware rebooted
}

@test "a page that claims to be larger than a page never reaches libkdumpfile" {
	make_guest kdump dump
	patch_dump $((4 * 4096 + 9)) '\x11'
	is_refused 'its table of pages is damaged'
}

@test "one part of a split dump is to be reassembled" {
	make_guest kdump dump with-note
	patch_dump $((4096 + 12)) '\x01'
	is_refused 'one part of a split dump; join all the parts with makedumpfile --reassemble'
}

@test "an incomplete dump says so, and is used as far as it goes" {
	make_guest kdump dump with-note
	patch_dump 424 '\x09'
	has_true_sections --vmcore dump
	[[ $stderr == 'kmodmap: dump: the dump is incomplete'*'again in full' ]]

	make_guest elf dump with-note
	patch_dump 48 '\x01'
	has_true_sections --vmcore dump
	[[ $stderr == *'the dump is incomplete'* ]]

	# Only the page tables of a process are lost.
	make_guest kdump dump with-note
	truncate -s -1 dump
	has_true_sections --vmcore dump
	[[ $stderr == *'the dump is incomplete'* ]]

	# As makedumpfile -L leaves it: zeros in the table of pages, from its second entry on.
	make_guest kdump dump with-note
	pages=$(($(od -An -tu4 -j440 -N4 dump) - 256))
	patch_dump $((4 * 4096 + 24)) "$(printf '\\0%.0s' $(seq $((24 * (pages - 1)))))"
	is_refused 'the dump is incomplete'
}

@test "a compressed dump whose header is damaged is refused" {
	make_guest kdump whole with-note arm64 64k
	# In header_version, block_size, max_mapnr, and the sub-header's offset_note.
	for case in {11,428,443}':the header of the dump is damaged' \
		"$((65536 + 55)):its notes are damaged"; do
		cp whole dump
		patch_dump "${case%%:*}" '\xf7'
		is_refused "${case#*:}"
	done
}
