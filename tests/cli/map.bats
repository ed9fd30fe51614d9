#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# The mapping table, against the recorded kernels' sysfs and readelf.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

ARM=$ROOTS/arm64-6.12
ARM_SPIN=0xffffa8732b527644 # demo_spin+0x4 in dmesg.txt
REVIDR=sys/devices/system/cpu/cpu0/regs/identification/revidr_el1

# without_addresses NAME DIR: all but sysfs and kallsyms.
without_addresses() {
	copy_files "$1" "$2" boot proc
	rm "$2/proc/kallsyms"
}

@test "from the bases alone, all resident code is where the kernel put it, and is computed" {
	for root in "${ALL_ROOTS[@]}"; do
		without_addresses "$root" "$root"
		[[ $root != arm64-6.12 ]] || install -Dm644 <(echo 0x0000000000000000) "$root/$REVIDR"
		ask 0 map region,module,section,start,basis --root "$root"
		same "$(sed -n 's/^text //p' <<<"$output" | sort)" "$(sysfs_of "$root" |
			awk '$2 ~ /text|plt|altinstr_repl/ && $2 !~ /^\.init/ { print $0, "computed" }')"
		same "$stderr" ""
	done
}

@test "with less evidence, no section is both computed and wrong" {
	for root in "${ALL_ROOTS[@]}"; do
		bare_root "$root" "$root"
		ask 0 map state,basis,module,section,start --root "$root"
		sed -n 's/^resident computed //p' <<<"$output" | sort >computed
		[[ -s computed || $root == s390x* ]]
		same "$(sysfs_of "$root" | comm -13 - computed)" ""
	done
}

@test "with sysfs, every section that it lists and that stays loaded is observed" {
	for root in "${ALL_ROOTS[@]}"; do
		ask 0 map state,module,section,start,basis --root "$ROOTS/$root"
		same "$(sed -n 's/^resident //p' <<<"$output" | sort)" "$(sysfs_of "$root" |
			awk '$2 !~ /^\.(init|symtab|strtab)/ { print $0, "observed" }')"
	done
}

@test "every column, in its order" {
	without_addresses x86_64-6.1 root
	run -0 "$KMODMAP" map --root root --format tsv demo
	output=$(grep -E 'text|percpu|\.bss' <<<"$output" | tr '\t' ' ')
	file=root/lib/modules/$OLD_RELEASE/extra/demo.ko
	rows "demo .text 0xffffffffc0460000 0xffffffffc0460276 0x276 text 0x0 0xa0 yes resident computed $file" \
		"demo .exit.text 0xffffffffc0460276 0xffffffffc0460287 0x11 text 0x276 0x316 yes resident computed $file" \
		"demo .text.unlikely 0xffffffffc0460287 0xffffffffc04602ce 0x47 text 0x287 0x327 yes resident computed $file" \
		"demo .noinstr.text 0xffffffffc04602d0 0xffffffffc04602fc 0x2c text 0x2d0 0x3c0 no resident computed $file" \
		"demo .bss 0xffffffffc04633c0 0xffffffffc04633c8 0x8 data 0x3c0 0x1000 no resident computed $file" \
		"demo .init.text - - 0x4d init_text 0x0 0x36e no freed computed $file" \
		"demo .data..percpu - - 0x8 percpu 0x0 0xc68 no unplaced computed $file"
}

@test "since 6.4 a base locates only the code; other regions still have their offsets" {
	without_addresses x86_64-6.12 root
	ask 0 map section,region,start,offset,state --root root demo
	has "$output" ".rodata rodata - 0xa0 unplaced" ".data data - 0x70 unplaced" \
		".data..ro_after_init ro_after_init - 0x0 unplaced" ".init.data init_data - 0x0 freed"
}

@test "sysfs wins over the computed address" {
	copy_root x86_64-6.1 root lib proc sys
	echo 0xffffffffc0460800 >root/sys/module/demo/sections/.noinstr.text
	ask 0 map section,start,basis --root root demo
	has "$output" ".noinstr.text 0xffffffffc0460800 observed"
	has "$stderr" "kmodmap verify"
	ask 0 resolve symbol,offset,basis --root root ffffffffc0460804
	rows "demo_spin 0x4 observed"
}

@test "an unknown CPU makes what it would move assumed, with one message" {
	without_addresses arm64-6.12 root
	rm root/proc/cpuinfo
	ask 0 map module,section,basis --root root
	has "$output" "demo .noinstr.text assumed" "demo_lib .text computed"
	same "$(wc -l <<<"$stderr")" 1
	has "$stderr" proc/cpuinfo "--trait erratum-843419"

	ask 0 resolve basis --root root 'demo_spin+0x4 [demo]' 'demo_cold+0x4 [demo]'
	rows assumed assumed
	same "$(wc -l <<<"$stderr")" 1
}

@test "a Cortex-A53 r0p4 may be mended, so its name alone settles nothing" {
	without_addresses arm64-6.12 root
	ask 0 resolve symbol,offset,basis --root root $ARM_SPIN
	rows "demo_spin 0x4 assumed"
	has "$stderr" $REVIDR
}

@test "--trait settles the CPU, and a mistyped one is refused" {
	without_addresses arm64-6.12 root
	rm root/proc/cpuinfo
	ask 0 resolve symbol,offset,basis --root root --trait erratum-843419=yes $ARM_SPIN
	rows "demo_spin 0x4 computed"
	same "$stderr" ""
	ask 2 map section --root root --trait erratum=yes
	has "$stderr" erratum-843419
}

@test "another module's sysfs settles the CPU" {
	without_addresses arm64-6.12 root
	rm root/proc/cpuinfo
	copy_root arm64-6.12 root sys/module/demo_late
	ask 0 resolve symbol,offset,basis --root root $ARM_SPIN
	rows "demo_spin 0x4 computed"
}

@test "another module's kallsyms settles the CPU" {
	without_addresses arm64-6.12 root
	rm root/proc/cpuinfo
	grep -F '[demo]' "$ARM/proc/kallsyms" >root/proc/kallsyms
	ask 0 map section,start,basis --root root demo_late
	has "$output" ".text.ftrace_trampoline $(<"$ARM/sys/module/demo_late/sections/.text.ftrace_trampoline") computed"
}

@test "a file that is not loaded has offsets and no addresses" {
	mkdir empty
	ask 0 map section,start,offset,state --root empty "$OLD_FILES/demo.ko"
	has "$output" ".noinstr.text - 0x2d0 unplaced" ".init.text - 0x0 unplaced"
	ask 0 map section,start --root empty --load "$OLD_FILES/demo.ko@ffffffffa0000000"
	has "$output" ".noinstr.text 0xffffffffa00002d0"
}

@test "a module is named with dashes or underscores, or by its file" {
	for name in demo_lib demo-lib "$OLD_FILES/demo-lib.ko"; do
		ask 0 map module,section,start --root "$OLD" "$name"
		has "$output" "demo_lib .text 0xffffffffc0459000"
	done
}

@test "an unknown name is an error that costs no other module its rows" {
	ask 2 map module --root "$OLD" absent demo_lib
	same "$(sort -u <<<"$output")" demo_lib
	has "$stderr" absent
}

@test "a file built for another release gets no sure answer from that release's rules" {
	new_root root 6.12.0 'm 8192 0 - Live 0xffffffffc0000000'
	RELEASE=6.1.0 new_module root/lib/modules/6.12.0/m.ko 'section .text code 10' \
		'section .data data 8 8'
	ask 0 map section,start --root root
	rows ".text 0xffffffffc0000000" ".data -"

	new_root old 6.1.0 'm 8192 0 - Live 0xffffffffc0000000'
	new_module old/lib/modules/6.1.0/m.ko 'section .text code 10' 'section .data data 8 8'
	ask 0 map section,start,basis --root old
	rows ".text 0xffffffffc0000000 assumed" ".data 0xffffffffc0001000 assumed"
}

@test "a file in the current folder may have any suffix" {
	cp "$OLD_FILES/demo-lib.ko" saved.bak
	ask 0 map module,section,start --root "$OLD" saved.bak
	has "$output" "demo_lib .text 0xffffffffc0459000"
}
