#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Inputs of other boots and builds, filtered, doubled or cut: at random, and then case by case.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

# raised OFFSET [PATTERN]: the recorded kallsyms, with the lines that match so much higher.
raised() {
	local address rest
	while read -r address rest; do
		[[ $rest != *${2:-}* ]] || printf -v address '%016x' $((16#$address + $1))
		echo "$address $rest"
	done <"$OLD/proc/kallsyms"
}

# raise_sysfs OFFSET MODULE...: in ./root.
raise_sysfs() {
	local module file address
	for module in "${@:2}"; do
		for file in "root/sys/module/$module/sections"/{.[a-z],_}*; do
			address=$(<"$file")
			printf '%#x\n' $((address + $1)) >"$file"
		done
	done
}

@test "no mix of the recorded inputs gives a wrong firm answer, or loses a doubt" {
	seed=0
	for root in "${ALL_ROOTS[@]}"; do
		run "$TOP/tests/mix" "$KMODMAP" "$ROOTS/$root" $((seed += 25)) 15
		echo "$root: $output"
		same "$status" 0
		[[ $output == '15 mixes, 0 with faults, '*' answers, '[1-9]*' firm, 0 wrong, '* ]]
	done
}

@test "the mixes catch a program whose names are wrong, and say how to repeat them" {
	printf '#!/bin/sh\n"%s" "$@" | sed s/demo_burn/demo_show/\n' "$KMODMAP" >liar
	chmod +x liar
	run -1 "$TOP/tests/mix" ./liar "$OLD" 0 4 --keep kept
	has "$output" ', wrong: ' 'is demo_burn, not ok demo demo_show' '    kmodmap resolve '
	seed=$(grep -m1 -oP '^seed \K\d+' <<<"$output")
	[[ -s kept/$seed/questions ]]
	first=$(head -n 2 <<<"$output")
	run -1 "$TOP/tests/mix" ./liar "$OLD" "$seed" 1
	same "$(head -n 2 <<<"$output")" "$first"
}

@test "a kallsyms that was saved twice still shows that a file is another build" {
	mkdir empty
	raised 16 demo_burn >once
	cat once once >twice
	ask 0 resolve symbol,offset --root empty --kallsyms twice --module-dir "$OLD_FILES" \
		"$(address_of x86_64-6.1 demo_burn 20)"
	rows "demo_burn 0x4"
	has "$stderr" 'demo.ko is not the build that is loaded'
}

@test "a kallsyms with two loads of a module names nothing, even if it lists only functions" {
	mkdir empty
	grep -i ' t ' "$OLD/proc/kallsyms" >both
	ask 0 resolve symbol --root empty --kallsyms both "$OLD_SPIN"
	rows demo_spin
	raised 0x1000 'demo]' | grep -i ' t ' >>both
	ask 1 resolve symbol --root empty --kallsyms both "$OLD_SPIN"
	rows -
	has "$stderr" 'several boots'
}

@test "a System.map with two kernels in it is not used" {
	mkdir empty
	inputs=(--root empty --perf "$OLD/perf/spin.data" "$(address_of x86_64-6.1 path_openat)")
	grep -v '\[' "$OLD/proc/kallsyms" >map
	ask 0 resolve symbol --vmlinux map "${inputs[@]}"
	rows path_openat
	raised 0x200000 | grep -v '\[' >>map
	ask 1 resolve symbol --vmlinux map "${inputs[@]}"
	rows -
	has "$stderr" 'map is not used: it has the symbols of several kernels'
}

@test "a kallsyms whose only listed module is pages off may be of another boot, all of it" {
	new_root root "$OLD_RELEASE" "$(grep '^demo ' "$OLD/proc/modules")"
	grep -F '[' "$OLD/proc/kallsyms" >root/proc/kallsyms
	ask 0 resolve symbol,basis --root root "$(address_of x86_64-6.1 demo_lib_work 4)"
	rows "demo_lib_work observed"
	raised 0x2000 ']' | grep -F '[' >root/proc/kallsyms
	ask 0 resolve symbol,basis --root root "$(address_of x86_64-6.1 demo_lib_work 0x2004)"
	rows "demo_lib_work assumed"
}

@test "sysfs and kallsyms of one later load do not vouch for each other against the list" {
	copy_root x86_64-6.1 root proc/modules sys
	raised 0x1000 'demo]' >root/proc/kallsyms
	raise_sysfs 0x1000 demo
	ask 0 resolve symbol,basis --root root "$(address_of x86_64-6.1 demo_burn 0x1004)"
	rows "demo_burn assumed"
}

@test "sysfs of another boot does not place a module that has no code" {
	for name in x86_64-6.1 x86_64-6.12; do
		rm -rf root
		copy_root $name root lib proc/modules proc/sys sys
		ask 0 map section,basis --root root demo_init
		has "$output" '.gnu.linkonce.this_module observed'
		raise_sysfs 0x30000 demo demo_init demo_late demo_lib
		ask 0 map section,basis --root root demo_init
		has "$output" '.gnu.linkonce.this_module assumed'
	done
}

@test "a mended folder does not hide what the root's kallsyms says against a file" {
	copy_root x86_64-6.1 root lib proc/modules proc/sys
	raised 16 demo_lib_work >root/proc/kallsyms
	"$KMODMAP" mend --root root --perf "$OLD/perf/pipe.data" --output-dir out
	ask 0 resolve symbol,offset --root root --perf out "$(address_of x86_64-6.1 demo_lib_work 20)"
	rows "demo_lib_work 0x4"
}

@test "a module that a recording's snapshot leaves out is not firm from files found later" {
	"$KMODMAP" snapshot --root "$OLD" --perf "$OLD/perf/late.data" saved
	ask 0 resolve symbol,basis,reason --root saved --perf "$OLD/perf/late.data" \
		--module-dir "$OLD_FILES" "$OLD_SPIN"
	rows "demo_spin assumed the snapshot leaves out modules that have no samples"
}

@test "an export does not confirm the guess that a System.map was not moved" {
	bare_root x86_64-6.1 root
	grep -v '\[' "$OLD/proc/kallsyms" >"System.map-$OLD_RELEASE"
	inputs=(--root root --vmlinux "System.map-$OLD_RELEASE")
	"$KMODMAP" export kallsyms "${inputs[@]}" >exported
	ask 0 resolve symbol,basis "${inputs[@]}" --kallsyms exported \
		"$(address_of x86_64-6.1 path_openat)"
	rows "path_openat assumed"
}

@test "a kallsyms that was saved twice still shows that a text is of another boot" {
	mkdir empty
	cat "$OLD/proc/kallsyms" "$OLD/proc/kallsyms" >twice
	ask 0 resolve address --root empty --kallsyms twice vfs_write
	rows "$(address_of x86_64-6.1 vfs_write)"
	printf ' [<%x>] vfs_write+0x4/0x3f0\n' "$(address_of x86_64-6.1 vfs_write 0x200004)" >text
	run --separate-stderr -0 "$KMODMAP" annotate --root empty --kallsyms twice text
	has "$stderr" 'another boot'
}

@test "a frame whose address is not where the inputs have its name refutes all modules" {
	grep -F '[' "$OLD/proc/kallsyms" | install -Dm644 /dev/stdin symbols/proc/kallsyms
	cp -r symbols short-list
	grep '^demo ' "$OLD/proc/modules" >short-list/proc/modules
	for root in "$OLD" symbols short-list; do
		printf ' [<%s>] demo_burn+0x4/0xa0 [demo]\n [<ffffffffc04602d4>]\n' ffffffffc04600e4 >same
		echo ' [<ffffffffc0459044>]' >>same
		sed s/c04600e4/c0460104/ same >moved
		run --separate-stderr -0 "$KMODMAP" annotate --root "$root" same
		has "$output" 'c04602d4>] demo_spin+0x4' 'c0459044>] demo_lib_work+0x4'
		run --separate-stderr -0 "$KMODMAP" annotate --root "$root" moved
		same "$output" "$(<moved)"
		has "$stderr" 'moved:1: this is another build of demo'
	done
}

@test "sysfs vouches for no file once it has another build of a recorded module" {
	copy_root x86_64-6.1 root lib proc/modules proc/sys sys
	for case in "$(build_id_of "$OLD_FILES/demo-lib.ko"):observed" 0123abcd:assumed; do
		new_recording perf.data "$OLD_RELEASE" "module [demo] ffffffffc0460000 5000" \
			"module [demo_lib] ffffffffc0459000 4000 ${case%:*}" "sample ffffffffc04602d4"
		ask 0 samples symbol,basis --root root --perf perf.data
		rows "demo_spin ${case#*:}"
	done
}
