#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Odd, misplaced and damaged module files.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

TREE=root/lib/modules/6.12.0
DEMO=root/lib/modules/$OLD_RELEASE/extra/demo.ko
IN_DEMO_LIB=ffffffffc0459044

@test "a module with no code, or only init code, claims none of its neighbour's addresses" {
	new_root root 6.12.0 'none 16384 0 - Live 0xffffffffc0000000' \
		'empty 16384 0 - Live 0xffffffffc0001000' 'init 16384 0 - Live 0x0000000000000000' \
		'next 4096 0 - Live 0xffffffffc0002000'
	new_module $TREE/none.ko 'section .data data 4000' 'object big 0 4000'
	new_module $TREE/empty.ko 'section .text code 0' 'section .exit.text code 10' 'function bye 0 10'
	new_module $TREE/init.ko 'section .init.text code 10' 'function hello 0 10'
	new_module $TREE/next.ko 'section .text code 10' 'function f 0 10'
	ask 0 map module,section,start,state --root root
	rows "none .data - unplaced" "empty .exit.text 0xffffffffc0001000 resident" \
		"init .init.text - freed" "next .text 0xffffffffc0002000 resident"
	ask 1 resolve status,module,symbol --root root ffffffffc0000004 ffffffffc0001004 \
		ffffffffc0002004 4
	rows "unmapped - -" "ok empty bye" "ok next f" "unmapped - -"
}

@test "per-CPU data is unplaced and moves nothing" {
	new_root root 6.1.0 'm 8192 0 - Live 0xffffffffc0000000'
	RELEASE=6.1.0 new_module root/lib/modules/6.1.0/m.ko 'section .text code 10' 'section .data data 8 8' \
		'section .data..percpu data 100 40' 'object counter 0 8' 'section .bss data 8 8'
	ask 0 map section,region,start,state --root root
	rows ".text text 0xffffffffc0000000 resident" ".data data 0xffffffffc0001000 resident" \
		".bss data 0xffffffffc0001008 resident" ".data..percpu percpu - unplaced"
	ask 0 resolve address,section --root root 'counter+0x0 [m]'
	rows "- .data..percpu"
}

@test "sh_addr changes no answer" {
	bare_root x86_64-6.1 root
	new_module m.ko 'section .text code 14 10 5000' 'function f 0 14' \
		'section .exit.text code 10 10 40' 'function g 4 c'
	ask 0 resolve address,section_offset,symbol,offset --root root --load m.ko@ffffffffa0000000 \
		ffffffffa0000004 ffffffffa0000028 'g+0x4 [m]'
	rows "0xffffffffa0000004 0x4 f 0x4" "0xffffffffa0000028 0x8 g 0x4" "0xffffffffa0000028 0x8 g 0x4"
}

@test "more than 65,280 sections each get a row" {
	new_root root 6.12.0 'many 2000000 0 - Live 0xffffffffc0000000'
	awk 'BEGIN { for (i = 0; i < 70000; i++) print "section .text." i " code 8 10\nfunction f" i " 0 8" }' |
		"$BUILD/tests/tools/make-module" $TREE/many.ko x86_64
	"$KMODMAP" map --root root --format tsv -o section,offset >table
	same "$(wc -l <table) $(tail -1 table)" "70000 $(row .text.69999 0x1116f0)"
	ask 0 resolve section,symbol,offset --root root ffffffffc01116f4 ffffffffc00fff14
	rows ".text.69999 f69999 0x4" ".text.65521 f65521 0x4"
}

@test "in a flat folder a file is found by its name, or else by its build ID" {
	copy_root x86_64-6.1 root proc/modules proc/sys sys
	mkdir flat
	cp "$OLD_FILES/demo-lib.ko" flat
	cp "$OLD_FILES/demo.ko" flat/renamed.ko
	ask 0 map module,module_file --root root --module-dir flat demo demo_lib
	same "$(uniq <<<"$output")" $'demo flat/renamed.ko\ndemo_lib flat/demo-lib.ko'
}

@test "an object file that kbuild leaves beside a module is never taken for it" {
	copy_root x86_64-6.1 root proc sys
	RELEASE=$OLD_RELEASE new_module build/demo.ko 'id 0bad' 'section .text code 400'
	RELEASE=$OLD_RELEASE new_module parts/demo.ko 'section .text code 0'
	mv parts/demo.ko build/demo.mod.o
	ask 0 resolve symbol,offset --root root --module-dir build "$OLD_SPIN"
	rows "demo_spin 0x4"
	has "$stderr" "build/demo.ko: has build ID 0bad"

	run -2 "$KMODMAP" map --root root build/demo.mod.o
	has "$output" "build/demo.mod.o: not a linked module"
}

@test "of two builds, the loaded one is used" {
	copy_root x86_64-6.1 root proc sys
	tree=root/lib/modules/$OLD_RELEASE
	RELEASE=$OLD_RELEASE new_module "$tree/updates/demo.ko" 'id 0bad' 'section .text code 400' \
		'function impostor 0 400'
	install -D "$OLD_FILES/demo.ko" "$tree/kernel/demo.ko"
	ask 0 map module_file --root root demo
	same "$(uniq <<<"$output")" "$tree/kernel/demo.ko"
}

@test "another build is refused with both IDs, and kallsyms may still name the address" {
	copy_root x86_64-6.1 root lib proc sys
	grep -F '[' "$OLD/proc/kallsyms" >root/proc/kallsyms
	RELEASE=$OLD_RELEASE new_module "$DEMO" 'id 0bad' 'section .text code 400' \
		'function impostor 0 400'
	ask 0 resolve symbol,offset,basis --root root "$OLD_SPIN"
	rows "demo_spin 0x4 observed"
	rm root/proc/kallsyms
	ask 1 resolve status,module,symbol,reason --root root "$OLD_SPIN"
	has "$output" "wrong-file demo - " 0bad "$(build_id_of "$OLD_FILES/demo.ko")"
}

@test "with no build ID, the kernel's addresses still give another build away" {
	for part in sys/module/demo/sections proc/kallsyms; do
		rm -rf root
		bare_root x86_64-6.1 root
		copy_root x86_64-6.1 root $part
		RELEASE=$OLD_RELEASE new_module "$DEMO" 'section .text code 276' \
			'function demo_step 0 100' 'function demo_show 100 176'
		run "$KMODMAP" resolve --root root --format tsv -o symbol,basis ffffffffc0460044
		[[ $output != *demo_step$'\t'@(observed|computed)* ]]
		has "$output" extra/demo.ko
	done
}

@test "with no build ID, a file is assumed if its sizes or names differ from the kernel's" {
	new_root root 6.12.0 'm 4096 0 - Live 0xffffffffc0000000'
	new_module $TREE/m.ko 'section .text code 20' 'function f 0 20' 'section .exit.text code 10'
	printf 'ffffffffc00000%s\t[m]\n' '00 t f' '10 t g' >kallsyms
	ask 0 resolve basis --root root --kallsyms kallsyms ffffffffc0000014
	rows assumed
	has "$stderr" "no function g"

	mkdir -p root/sys/module/m/sections
	echo 0xffffffffc0000000 >root/sys/module/m/sections/.text
	echo 0xffffffffc0000020 >root/sys/module/m/sections/.exit.text
	ask 0 resolve basis --root root ffffffffc0000014
	rows observed
}

@test "a damaged, foreign or missing file costs only its own answers" {
	bare_root x86_64-6.1 root
	cp "$OLD_FILES/demo.ko" sound
	head -c 3000 sound >truncated
	: >empty
	echo 'not a module' >text
	xz <sound | head -c 500 >short-xz
	{ zstd <sound | head -c 100 && head -c 900 sound; } >bad-zstd
	cp "$ROOTS"/s390x-6.12/lib/modules/*/extra/demo.ko.xz foreign
	mkfifo fifo
	mkdir folder
	for file in truncated empty text short-xz bad-zstd foreign fifo folder absent; do
		rm -rf "$DEMO"
		[[ $file == absent ]] || mv $file "$DEMO"
		ask 1 resolve module,symbol,status --root root "$OLD_SPIN" $IN_DEMO_LIB
		[[ $output == "demo - "@(no|wrong)$'-file\ndemo_lib demo_lib_work ok' ]]
		[[ $file == absent ]] || has "$stderr" "$DEMO"
	done
	ask 0 map module --root root
	same "$(sort -u <<<"$output" | xargs)" "demo_init demo_late demo_lib"
	has "$stderr" "demo: "
}

@test "a bad --load costs only its own answers" {
	mkdir empty
	ask 1 resolve status,module --root empty --load absent.ko@ffffffffc0460000 \
		--load "$OLD_FILES/demo-lib.ko@ffffffffc0459000" "$OLD_SPIN" $IN_DEMO_LIB
	rows "no-file absent" "ok demo_lib"
	has "$stderr" absent.ko
}

@test "compression is told by content, whatever the name" {
	bare_root x86_64-6.1 root
	rm "$DEMO"
	for way in zstd:.xz xz:.gz gzip:.zst cat:.zst gzip:; do
		"${way%:*}" <"$OLD_FILES/demo.ko" >"$DEMO${way#*:}"
		ask 0 resolve symbol --root root "$OLD_SPIN"
		rows demo_spin
		rm "$DEMO${way#*:}"
	done
}

@test "a file without symbols still gives the section" {
	new_root root 6.12.0 'm 4096 0 - Live 0xffffffffc0000000'
	new_module $TREE/m.ko 'section .text code 10'
	ask 1 resolve status,section,section_offset,reason --root root ffffffffc0000004
	has "$output" "no-symbol .text 0x4 " unstripped
}

@test "code that overruns the next module is assumed, and leaves that module its own" {
	new_root root 6.12.0 'a 4096 0 - Live 0xffffffffc0000000' 'b 4096 0 - Live 0xffffffffc0001000' \
		'c 4096 0 - Live 0xffffffffc0002000'
	new_module $TREE/a.ko 'section .text code 1000' 'function f 0 1000' \
		'section .exit.text code 2000' 'function overrun 0 2000'
	new_module $TREE/b.ko 'section .text code 10' 'function g 0 10'
	ask 1 resolve status,module,symbol,basis --root root ffffffffc0000004 ffffffffc0001004 \
		ffffffffc0002004
	rows "ok a f assumed" "ok b g assumed" "no-file c - -"
	has "$stderr" a.ko "has room for 0x1000"
}

@test "a root with several releases and no word on which one runs needs --release" {
	bare_root x86_64-6.1 root
	copy_root x86_64-6.12 root lib
	rm -r root/proc/sys
	ask 2 resolve symbol --root root "$OLD_SPIN"
	has "$stderr" --release "$OLD_RELEASE"
	ask 0 resolve symbol --root root --release "$OLD_RELEASE" "$OLD_SPIN"
	rows demo_spin
}

@test "sysfs wins over a layout that it contradicts, with one warning" {
	new_root root 6.12.0 'm 4096 0 - Live 0xffffffffc0000000'
	new_module $TREE/m.ko 'section .text code 20' 'function f 0 20' 'section .exit.text code 10'
	mkdir -p root/sys/module/m/sections
	echo 0xffffffffc0000000 >root/sys/module/m/sections/.text
	echo 0xffffffffc0000030 >root/sys/module/m/sections/.exit.text
	ask 0 resolve symbol,basis --root root ffffffffc0000014
	rows "f assumed"
	has "$stderr" "m.ko fits the observed addresses in no known layout"
	same "$(wc -l <<<"$stderr")" 1
	ask 0 map start,basis --root root
	rows "0xffffffffc0000000 observed" "0xffffffffc0000030 observed"
}

@test "a file with no vermagic does not take the release of a host that was set aside" {
	printf '%s\n' 'section .text code 20' 'section __jump_table data 10' 'modinfo name m' |
		"$BUILD/tests/tools/make-module" m.ko x86_64
	ask 0 map section,basis --load m.ko@ffffffffc0000000
	rows ".text computed" "__jump_table assumed"
	ask 0 map section,basis --load m.ko@ffffffffc0000000 --release 6.12.0
	rows ".text computed" "__jump_table computed"
}
