#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# What /proc/modules and sysfs may say.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

hide_addresses() {
	copy_root x86_64-6.1 root lib proc sys
	sed -i 's/0xffff[0-9a-f]*/0x0000000000000000/; s/^[0-9a-f]\{16\} /0000000000000000 /' \
		root/proc/{modules,kallsyms} root/sys/module/demo*/sections/{.[a-z]*,_*}
}

@test "every shape of line gives its base" {
	new_module root/lib/modules/6.12.0/m.ko 'section .text code 10' 'function f 0 10'
	for line in 'm 4096 - - Live 0xffffffffc0000000' 'm 4096 - - Live 0xffffffffc0000000 (POE)' \
		'm 4096 2 a,b, Live 0xffffffffc0000000' 'm 4096 -1 - Unloading 0xffffffffc0000000 (OE-)'; do
		new_root root 6.12.0 "$line"
		ask 0 resolve symbol,offset,basis --root root ffffffffc0000004
		rows "f 0x4 computed"
	done
}

@test "a size that passes the next base takes nothing from that module" {
	# demo_late's three pages would end inside demo.
	bare_root x86_64-6.12 root
	ask 0 resolve module,symbol --root root ffffffffc0279014 ffffffffc027b014
	rows "demo_late demo_late_burn" "demo demo_step"
	rm root/lib/modules/*/extra/demo_late.ko.zst
	ask 1 resolve module,symbol --root root ffffffffc0279014 ffffffffc027b014
	rows "demo_late -" "demo demo_step"
}

@test "an init section that now lies inside another module is freed" {
	same "$(<"$OLD/sys/module/demo_init/sections/.init.text")" 0xffffffffc046e000
	ask 0 map section,start,state --root "$OLD" demo_init
	has "$output" ".init.text - freed"
	ask 0 resolve module --root "$OLD" ffffffffc046b000 ffffffffc046e004
	rows demo_init demo_late
}

@test "the init code of a module that is still loading is resident" {
	copy_root x86_64-6.12 root lib proc/modules proc/sys sys
	sed -i '/^demo /s/Live/Loading/' root/proc/modules
	ask 0 resolve module,section,section_offset,basis --root root ffffffffc0283014
	rows "demo .init.text 0x14 observed"
}

@test "hidden addresses give no-base and the remedy, once" {
	hide_addresses
	ask 1 resolve status --root root "$OLD_SPIN" ffffffff81600000 0
	rows no-base no-base no-base
	same "$(grep -c kptr_restrict <<<"$stderr")" 1
	ask 0 map section,start,offset,state --root root demo
	has "$output" ".noinstr.text - 0x2d0 unplaced"
	has "$stderr" kptr_restrict
	ask 2 verify section --root root
}

@test "symbols and offsets need no base" {
	hide_addresses
	ask 0 resolve address,section,symbol,offset --root root 'demo_spin+0x4/0xd30 [demo]' \
		demo_spin+0x4 '[demo]+0x2d4'
	same "$(uniq -c <<<"$output" | xargs)" "3 - .noinstr.text demo_spin 0x4"
}

@test "a base from --load leaves the other modules hidden, not unmapped" {
	hide_addresses
	ask 1 resolve status,symbol --root root --load "$OLD_FILES/demo.ko@ffffffffc0460000" \
		"$OLD_SPIN" ffffffffc0459044
	rows "ok demo_spin" "no-base -"
}

@test "a base that is off a page boundary, or shared, makes answers assumed" {
	mkdir empty
	ask 0 resolve basis --root empty --load "$OLD_FILES/demo.ko@c0000010" c0000014
	rows assumed
	has "$stderr" "page boundary"
	ask 0 resolve basis --root empty --load "$OLD_FILES/demo.ko@c0000000" \
		--load "$OLD_FILES/demo-lib.ko@c0000000" c0000004 'demo_spin+0x4 [demo]'
	rows assumed assumed
	has "$stderr" "same base"
}

@test "a base of zero means no code, not hidden addresses" {
	bare_root x86_64-6.12 root
	ask 1 resolve status --root root 10
	rows unmapped
}

@test "a saved list may be a pipe, and a bad line in it costs only itself" {
	copy_root x86_64-6.1 root lib
	ask 0 resolve symbol --root root --proc-modules <(echo 'bad line' && cat "$OLD/proc/modules") \
		"$OLD_SPIN"
	rows demo_spin
	ask 2 resolve symbol --root root --proc-modules absent "$OLD_SPIN"
	has "$stderr" absent
}

@test "sysfs or kallsyms says what is loaded where there is no list" {
	for part in sys proc/kallsyms; do
		copy_root x86_64-6.1 "${part#*/}" lib $part
		ask 0 resolve symbol,basis --root "${part#*/}" "$OLD_SPIN" '[demo]+0x2d4'
		same "${output%%$'\n'*}" "demo_spin observed"
		ask 0 map module --root "${part#*/}"
		same "$(sort -u <<<"$output" | xargs)" "demo demo_init demo_late demo_lib"
	done
}

@test "with nothing that says what is loaded, it names the options that would" {
	copy_root x86_64-6.1 root lib
	ask 1 resolve status,reason --root root "$OLD_SPIN"
	has "$output" no-base --proc-modules
	ask 2 map module --root root
	has "$stderr" --proc-modules
}

@test "an address that only an assumed layout leaves unmapped says what settles it" {
	bare_root arm64-6.12 bare
	ask 1 resolve status,reason --root bare 0xffffa8732b527640
	has "$output" "unmapped " "layout is assumed" config cpuinfo --trait
	has "$stderr" --trait
}

@test "an empty saved list or kallsyms gets a warning that names it" {
	touch saved
	for option in --proc-modules --kallsyms; do
		ask 1 resolve status --root "$OLD" $option saved 0x1000
		has "$stderr" "saved lists no "
	done
}

@test "a reason does not ask for an input that was given" {
	copy_root x86_64-6.1 shown lib proc/modules proc/sys sys
	ask 1 resolve status,reason --root shown 0x1000
	has "$output" "unmapped " --kallsyms
	[[ $output != *sysfs* ]]

	mkdir empty
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000'
	ask 1 resolve reason --root empty --perf perf.data ffffffffc0000004
	has "$output" --proc-modules
	[[ $output != *--perf* ]]
}
