#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2154
# The packaged kernel as a source of symbols, and the kernel image in gdb.
load common
load memory
load ../memory/wrap.sh

# A boot in which the recorded kernel lay 0x200000 higher.
write_panic() {
	printf '[ 9.000001]  %s\n[ 9.000002] Kernel Offset: 0x200000 from %s\n' \
		"$(address_of "$name" vfs_write 0x200008)" "$(address_of "$name" _text)" >log
}

names_the_frame() {
	write_panic
	run -0 "$KMODMAP" annotate log "$@"
	[[ $output == *' vfs_write+0x8'* ]] || same "$output" vfs_write+0x8
}

@test "a bzImage of each version and compression" {
	for kind in 5.10:gzip 6.12:lz4_legacy 6.12:xz 7.2:zstd; do
		make_guest vmlinuz kernel "${kind%:*}"
		as_bzimage "${kind#*:}" kernel >vmlinuz
		names_the_frame --root empty --vmlinux vmlinuz
	done
	names_the_frame --root empty --vmlinux kernel
	as_unified vmlinuz >unified.efi
	names_the_frame --root empty --vmlinux unified.efi
}

@test "an arm64 Image: plain, compressed, in EFI zboot and in a unified kernel image" {
	for version in 5.10 6.12; do
		make_guest vmlinuz Image arm64 $version
		gzip -c Image >Image.gz
		as_zboot zstd Image >vmlinuz.efi
		lz4_legacy <Image >Image.lz4
		as_unified vmlinuz.efi >unified.efi
		for file in Image Image.gz Image.lz4 vmlinuz.efi unified.efi; do
			names_the_frame --root empty --vmlinux $file
		done
	done
}

@test "an LZ4 kernel of several blocks, and a bomb" {
	make_guest vmlinuz Image arm64
	{ head -c 256 Image && head -c 9M /dev/zero && tail -c +257 Image; } | lz4_legacy >long.lz4
	names_the_frame --root empty --vmlinux long.lz4
	head -c 40M /dev/zero | lz4_legacy >bomb
	run -2 "$KMODMAP" resolve --root empty --vmlinux bomb _stext
	[[ $output == *'bomb: unpacks to more than the limit of 16 MiB'* ]]
}

@test "an Image whose kallsyms has no base is linked where its pointers show" {
	make_guest vmlinuz Image arm64 7.2
	offset=$(($(address_of "$name" vfs_write) - $(address_of "$name" _text)))
	run -0 --separate-stderr "$KMODMAP" resolve --root empty --vmlinux Image --format tsv \
		-o address vfs_write
	same "$output" "$(printf %#x $((0xffffc00080000000 + offset)))"

	make_guest vmlinuz Image arm64 7.2 no-pointers
	run -2 "$KMODMAP" resolve --root empty --vmlinux Image vfs_write
	[[ $output == *'Image: this Image does not show the address that it was linked at'* ]]
}

@test "it is found in the root's boot/, but never taken to be unmoved" {
	make_guest vmlinuz kernel
	mkdir files/boot
	as_bzimage xz kernel >"files/boot/vmlinuz-$release"
	echo 'ffffffffffffffff B The real System.map is in the -dbg package' \
		>"files/boot/System.map-$release"
	echo "$release" | install -D /dev/stdin files/proc/sys/kernel/osrelease
	names_the_frame --root files
	[[ $output != *System.map* ]]
	run -1 --separate-stderr "$KMODMAP" resolve --root files --format tsv -o symbol \
		"$(address_of "$name" vfs_write 8)"
	same "$output" -
}

@test "the release in its banner counts, and not the name of its file" {
	make_guest vmlinuz kernel
	mkdir files/boot
	echo "$release" | install -D /dev/stdin files/proc/sys/kernel/osrelease
	banner='Linux version %%s (%%s)\0Linux version %s (builder@host) #1 SMP\n\0'

	# shellcheck disable=SC2059
	{ cat kernel && printf "$banner" "$release"; } >"files/boot/vmlinuz-$release"
	names_the_frame --root files

	# shellcheck disable=SC2059
	{ cat kernel && printf "$banner" 5.4.0; } >"files/boot/vmlinuz-$release"
	run "$KMODMAP" annotate log --root files
	[[ $output == *"its release is 5.4.0, and the kernel's is $release"* ]]
	[[ $output != *vfs_write* ]]
}

@test "a dump is not taken for a kernel image" {
	for form in elf kdump flattened; do
		make_guest $form dump
		run -2 "$KMODMAP" resolve --root empty --vmlinux dump 0xffffffff81000000
		same "$output" 'kmodmap: dump: a dump of memory, not a kernel image; use --vmcore'
	done
}

@test "a kernel that cannot be read says why" {
	make_guest vmlinuz kernel
	as_bzimage xz kernel | head -c 2000 >short
	as_bzimage xz kernel | LC_ALL=C sed 's/\xfd7zXZ/BZh91/' >bzip2
	head -c 1000 kernel >part
	as_bzimage xz part >bare
	{ printf 'ANDROID!' && cat kernel; } >boot.img
	{ printf 'odd' && cat kernel; } >odd
	lz4_legacy <kernel | head -c 1000 >short.lz4
	for case in 'short: the kernel is cut off' 'bzip2: cannot read a kernel from bzip2 data' \
		'boot.img: cannot read a kernel from an Android boot image' \
		'odd: cannot read a kernel from data of an unknown kind' \
		'short.lz4: damaged or truncated LZ4 data' \
		'bare: this kernel has no kallsyms'; do
		run -2 "$KMODMAP" resolve --root empty --vmlinux "${case%%:*}" 0xffffffff81000000
		[[ $output == *"$case"* ]] || same "$output" "$case"
	done
}

@test "gdb names the kernel's code and data, and modules, from memory alone" {
	make_guest elf dump
	for _ in 1 2; do
		"$KMODMAP" export gdb --vmcore dump --root empty --output-dir out >map.gdb
	done
	run -0 gdb -nx -batch -x map.gdb -ex "info symbol $(address_of "$name" vfs_write 8)" \
		-ex 'info symbol &param_lock' -ex "info symbol $(address_of "$name" demo_spin 4)"
	[[ $output == *'vfs_write + 8 in section .text'* ]]
	[[ $output == *'demo_spin + 4 in section .text'* ]]
	[[ $output == *'param_lock in section .data'* ]]

	run -0 --separate-stderr "$KMODMAP" export gdb --vmcore dump --root "$truth" --output-dir out demo
	[[ $output != *vmlinux* ]]
}
