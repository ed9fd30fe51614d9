#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Inputs from different boots and releases are never mixed.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

LATE=ffffffffc046e004 # in demo_late, which late.data does not list

# The recorded root as another boot would have it: each module lies 1 MiB higher.
other_boot() {
	copy_root x86_64-6.1 root lib boot proc sys
	sed -i 's/ffffffffc04/ffffffffc05/' root/proc/{modules,kallsyms} \
		root/sys/module/demo*/sections/{.[a-z]*,_*}
}

@test "a module that was loaded late is named from the same boot only" {
	ask 0 resolve module,symbol --root "$OLD" --perf "$OLD/perf/late.data" $LATE
	rows "demo_late demo_late_burn"

	other_boot
	sed -i '/^demo_late/s/c056e/c046e/' root/proc/modules
	ask 1 resolve status --root root --perf "$OLD/perf/late.data" $LATE
	rows unmapped
	has "$stderr" "another boot"
}

@test "a root of another boot lends its files and none of its addresses" {
	other_boot
	for input in --perf="$OLD/perf/spin.data" --proc-modules="$OLD/proc/modules" \
		--kallsyms="$OLD/proc/kallsyms" --load="$OLD_FILES/demo.ko@ffffffffc0460000"; do
		ask 1 resolve section,symbol --root root "$input" "$OLD_SPIN" ffffffffc05602d4
		rows ".noinstr.text demo_spin" "- -"
		same "$(grep -c 'another boot' <<<"$stderr")" 1
	done
}

@test "sysfs or kallsyms alone shows that a root is of another boot" {
	other_boot
	rm root/proc/modules
	cp -r root no-sysfs
	rm -r root/proc/kallsyms no-sysfs/sys
	for root in root no-sysfs; do
		ask 1 resolve symbol,basis --root $root --proc-modules "$OLD/proc/modules" "$OLD_SPIN" \
			ffffffffc05602d4
		rows "demo_spin assumed" "- -"
		has "$stderr" "another boot" "may have been rebuilt"
	done
}

@test "sysfs of another boot is not used beside a saved kallsyms" {
	other_boot
	rm root/proc/{modules,kallsyms}
	ask 1 resolve symbol --root root --kallsyms "$OLD/proc/kallsyms" "$OLD_SPIN" ffffffffc05602d4
	rows demo_spin -
	has "$stderr" "another boot"
}

@test "the kernel's own address tells boots apart where the modules' agree" {
	copy_root x86_64-6.1 root lib proc
	sed -i 's/^ffffffff8/ffffffff9/' root/proc/kallsyms
	ask 1 resolve symbol --root root --perf "$OLD/perf/late.data" $LATE ffffffff9197777e
	rows - -
	has "$stderr" "another boot"
}

@test "a saved file of another boot than the recording is not used" {
	other_boot
	for input in --proc-modules=root/proc/modules --kallsyms=root/proc/kallsyms; do
		ask 1 resolve symbol --root "$OLD" --perf "$OLD/perf/spin.data" $input "$OLD_SPIN" \
			ffffffffc05602d4
		rows demo_spin -
		has "$stderr" "${input#*=} is from another boot"
	done
}

@test "a root of another release gives no names, and --module-dir mends that" {
	new_recording bare.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 5000' "sample $OLD_SPIN"
	for recording in bare.data "$OLD/perf/spin.data"; do
		ask 0 samples symbol --root "$ROOTS/x86_64-6.12" --perf "$recording"
		same "$(grep -v bpf_ <<<"$output" | sort -u)" -
		has "$stderr" "$OLD_RELEASE"
		ask 0 resolve symbol --root "$ROOTS/x86_64-6.12" --perf "$recording" \
			--module-dir "$OLD_FILES" "$OLD_SPIN"
		rows demo_spin
	done
}

@test "a saved list of another kernel gets no sure answer from the root's files" {
	for input in --proc-modules="$OLD/proc/modules" --kallsyms="$OLD/proc/kallsyms"; do
		run "$KMODMAP" resolve --root "$ROOTS/x86_64-6.12" "$input" --format tsv \
			-o symbol,offset,basis "$OLD_SPIN"
		has "$output" "another boot"
		[[ ${lines[-1]} == @(demo_spin$'\t'0x4*|*assumed|-*) ]]
	done
}

@test "a module that was rebuilt and reloaded after the recording is not taken for it" {
	new_recording perf.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 5000 0bad'
	ask 1 resolve status,symbol --root "$OLD" --perf perf.data "$OLD_SPIN" 'demo_spin+0x4 [demo]'
	rows "wrong-file -" "wrong-file -"
}

@test "sysfs that was copied after two modules changed places names no sample" {
	copy_root x86_64-6.1 root lib boot proc sys
	for file in root/sys/module/demo/sections/{.[a-z]*,_*}; do
		printf '%#x\n' $(($(<"$file") + 0xe000)) >"$file"
	done
	for file in root/sys/module/demo_late/sections/{.[a-z]*,_*}; do
		printf '%#x\n' $(($(<"$file") - 0xe000)) >"$file"
	done
	ask 0 resolve module,symbol,basis --root root --perf "$OLD/perf/spin.data" "$OLD_SPIN" $LATE
	rows "demo demo_spin assumed" "demo_late demo_late_burn assumed"
	has "$stderr" "sysfs has it at 0xffffffffc046e000, not at 0xffffffffc0460000"
}

@test "kallsyms that was copied after a module moved by a page is not believed" {
	new_module files/m.ko 'section .text code 2000' 'function f 0 1000' 'function g 1000 1000'
	new_root root 6.12.0 'm 16384 0 - Live 0xffffffffc0001000'
	printf 'ffffffffc000%s\t[m]\n' '0000 t f' '1000 t g' >root/proc/kallsyms
	ask 0 resolve symbol,basis --root root --module-dir files ffffffffc0001004
	rows "f assumed"
	has "$stderr" reloaded
}

@test "a module that took the place of a recorded one is assumed" {
	new_module files/gone.ko 'section .text code 10' 'function f 0 10'
	new_recording perf.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 5000' \
		'module [gone] ffffffffc046e000 4000'
	ask 0 resolve basis --root "$OLD" --perf perf.data --module-dir files $LATE
	rows assumed
	has "$stderr" "gone was unloaded"
}

@test "an address that a program held before a late module has no answer without a time" {
	new_recording perf.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 5000' "sample $OLD_SPIN" \
		'bpf bpf_prog_a ffffffffc046e002 8' "sample $LATE" \
		'unload bpf_prog_a ffffffffc046e002 8' "sample $LATE"
	ask 1 resolve status --root "$OLD" --perf perf.data $LATE ffffffff8197777e $LATE
	rows ambiguous ok ambiguous
	ask 0 samples symbol --root "$OLD" --perf perf.data
	rows demo_spin bpf_prog_a demo_late_burn
}

@test "a module that only kallsyms knows takes no address from a recorded one" {
	new_module files/gone.ko 'section .text code 20' 'function f 0 20'
	new_module files/next.ko 'section .text code 10' 'function g 0 10' \
		'section .noinstr.text code 2000' 'function h 0 2000'
	new_root root 6.12.0
	printf 'ffffffffc00000%s\t[next]\n' '00 t g' '10 t h' >root/proc/kallsyms
	new_recording perf.data 6.12.0 'module [gone] ffffffffc0000000 1000'
	ask 0 resolve symbol --root root --perf perf.data --module-dir files ffffffffc0001800 \
		ffffffffc0000014
	rows h f
}

@test "a kernel at the same address as the running one is not taken for it" {
	grep -m 1 '^f.* _text$' /proc/kallsyms >kallsyms || skip "the running kernel shows no _text"
	printf 'ffffffffc0000000 t f\t[made_up]\n' >>kallsyms
	RELEASE=6.12.0-elsewhere new_module files/made_up.ko 'section .text code 10' 'function f 0 10'
	ask 0 resolve section,symbol --kallsyms kallsyms --module-dir files ffffffffc0000004
	rows ".text f"
}
