#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# What the release vouches for, what speaks against a whole build, and doubts that are read back.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

WORK=ffffffffc0001010
CODE=('section .text code 100' 'function work 0 100')

# basis_with RELEASE FOLDER: asks about a module of that release in that folder.
basis_with() {
	rm -rf empty files && mkdir empty
	RELEASE=$1 new_module "files/$2/m.ko" "${CODE[@]}"
	echo 'm 0 0 - Live 0xffffffffc0001000' >list
	ask 0 resolve symbol,basis --root empty --proc-modules list --release "$1" \
		--module-dir files $WORK
}

# The image's symbols, whole, at the KASLR offset $1 in units of 16 MiB.
image_symbols() {
	printf "ffffffff8${1}000%s\n" '000 T _text' '100 T f' '200 T g' '400 T _etext' >symbols
	make_whole symbols "ffffffff8${1}000300"
	cat symbols
}

@test "the release vouches only for an in-tree module that is installed" {
	basis_with 6.12.0 lib/modules/6.12.0/kernel
	rows "work computed"
	same "$stderr" ""

	for folder in src/linux lib/modules/6.12.0/build/fs lib/modules/6.12.1/kernel; do
		basis_with 6.12.0 $folder
		rows "work assumed"
		same "$(wc -l <<<"$stderr")" 1
		has "$stderr" rebuilt --kallsyms
	done
	INTREE=N basis_with 6.12.0 lib/modules/6.12.0/updates
	rows "work assumed"
}

@test "a release that ends in + or -dirty vouches for nothing" {
	for release in 6.12.0+ 6.12.0-dirty; do
		basis_with $release lib/modules/$release/kernel
		rows "work assumed"
	done
}

@test "the release vouches for an image by its own name, and not by a folder's" {
	mkdir empty
	new_recording perf.data 6.1.0 'kernel ffffffff85000000 7affffff'
	for case in boot/System.map-6.1.0:computed lib/modules/6.1.0/System.map:computed \
		linux-6.1.0/System.map:assumed lib/modules/6.1.0/build/System.map:assumed \
		boot/System.map-6.1.0.old:assumed; do
		image_symbols 1 | install -Dm644 /dev/stdin "${case%:*}"
		ask 0 resolve symbol,basis --root empty --perf perf.data --vmlinux "${case%:*}" \
			ffffffff85000104
		rows "f ${case#*:}"
	done
}

@test "kallsyms of another length than the recorded kernel is in doubt" {
	mkdir empty
	image_symbols 1 >kallsyms
	for case in 400:observed 440:assumed; do
		new_recording perf.data 6.1.0 "kernel ffffffff81000000 ${case%:*}"
		ask 0 resolve symbol,basis --root empty --perf perf.data --kallsyms kallsyms \
			ffffffff81000104
		rows "f ${case#*:}"
	done
}

@test "kallsyms of two boots names nothing" {
	mkdir empty
	{ image_symbols 1 && image_symbols 5; } >kallsyms
	ask 1 resolve symbol --root empty --kallsyms kallsyms ffffffff81000104 ffffffff85000104
	rows - -
}

@test "a few lines of kallsyms prove no System.map" {
	mkdir empty
	image_symbols 1 >System.map
	image_symbols 5 >whole
	grep -E ' (_s?text|f)$' whole >few
	for case in whole:computed few:assumed; do
		ask 0 resolve symbol,basis --root empty --kallsyms "${case%:*}" --vmlinux System.map \
			ffffffff85000204
		rows "g ${case#*:}"
	done
}

@test "exports of assumed answers come back assumed, and those of firm ones firm" {
	mkdir empty
	copy_root x86_64-6.1 assumed lib/modules proc/modules proc/sys
	bare_root x86_64-6.1 observed
	for basis in assumed observed; do
		"$KMODMAP" export kallsyms --root $basis >exported
		ask 0 resolve symbol,basis --root empty --kallsyms exported "$OLD_SPIN"
		rows "demo_spin $basis"

		"$KMODMAP" export guestmount --root $basis --guest=1 --output-dir $basis.guests
		ask 0 resolve symbol,basis --root $basis.guests/1 --module-dir "$OLD_FILES" "$OLD_SPIN"
		rows "demo_spin $basis"
	done
}

@test "a mended folder is no firmer than its inputs" {
	mkdir empty
	copy_root x86_64-6.1 root lib/modules
	new_recording perf.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 5000' "sample $OLD_SPIN"
	ask 0 mend module,basis --root root --perf perf.data --output-dir out
	rows "demo assumed"
	ask 0 samples symbol,basis --root "$OLD" --perf out
	rows "demo_spin assumed"
}

@test "the ELF file of a filtered kallsyms that gdb gets comes back assumed" {
	mkdir empty
	image_symbols 1 >computed
	grep -v ' [tW] ' computed >assumed
	new_recording perf.data "$OLD_RELEASE" 'kernel ffffffff81000000 400'
	for basis in computed assumed; do
		"$KMODMAP" export gdb --root empty --perf perf.data --kallsyms $basis \
			--load "$OLD_FILES/demo.ko@ffffffffc0460000" \
			--output-dir $basis.d >/dev/null
		ask 0 resolve symbol,basis --root empty --perf perf.data --vmlinux $basis.d/*.elf \
			ffffffff81000104
		rows "f $basis"
	done
}

@test "a snapshot's doubted file is not taken for an installed one" {
	basis_with 6.12.0 src/linux
	"$KMODMAP" snapshot saved --root empty --proc-modules list --release 6.12.0 --module-dir files
	ask 0 resolve symbol,basis --root empty --proc-modules list --release 6.12.0 \
		--module-dir saved $WORK
	rows "work assumed"
}

@test "a filter that shows in the image's lines counts against the modules too" {
	mkdir empty
	grep -F '[demo]' "$OLD/proc/kallsyms" >observed
	{ echo 'ffffffff81000100 t some_demo' && cat observed; } >assumed
	for basis in observed assumed; do
		ask 0 resolve symbol,basis --root empty --kallsyms $basis "$OLD_SPIN"
		rows "demo_spin $basis"
	done
}

@test "kallsyms is held against sysfs with no list and no file" {
	copy_root x86_64-6.1 root sys proc/sys
	grep -F '[demo' "$OLD/proc/kallsyms" >root/proc/kallsyms
	ask 0 resolve symbol,basis --root root "$OLD_SPIN"
	rows "demo_spin observed"
	sed -i '/\[demo\]/s/^ffffffffc0460/ffffffffc0461/' root/proc/kallsyms
	ask 0 resolve symbol,basis --root root 'demo_spin+0x4 [demo]'
	rows "demo_spin assumed"
}
