#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Listed sizes as evidence of a trait, on a made-up Cortex-A53 kernel that was built with ThinLTO.
# shellcheck disable=SC2034,SC2154 # inputs.bash reads $ARCH and sets $stderr

load common
load inputs

# Each module has a PLT of 12 bytes and 200 functions of 0x84 bytes, each in its own section. The
# workaround for erratum 843419 aligns them to 128, so the last is at 128 + 199 * 0x100 and not at
# 12 + 199 * 0x84. That makes 13 pages of code instead of 7. The build ID takes 1 more, the data 1
# and the symbols 2.
SIZE=$((17 * 4096))
A_BASE=0xffff800080010000
A_LAST=0xffff80008001c780
FILES=root/lib/modules/6.12.0

thin_lto_root() {
	local name statements base=$A_BASE lines=()
	mapfile -t statements < <(printf '%s\n' {100..299} |
		sed 's/.*/section .text.f& code 84 4\nfunction f& 0 84\nadrp 38/')
	ARCH=arm64
	for name; do
		new_module "$FILES/$name.ko" "modinfo license GPL" unstripped "id 0${name}0${name}0${name}0${name}" \
			"section .data data 1000" "section .plt code 1" "${statements[@]}"
		lines+=("$(printf '%s %d 0 - Live %#x' "$name" $SIZE $base)")
		base=$((base + 0x11000))
	done
	new_root root 6.12.0 "${lines[@]}"
}

@test "the sizes of three modules settle erratum 843419" {
	thin_lto_root a b c
	ask 0 resolve symbol,offset,basis --root root $A_LAST
	rows "f299 0x0 computed"
	same "$stderr" ""
	ask 0 resolve address,basis --root root "f299 [a]"
	rows "$A_LAST computed"
}

@test "that of one gives the right place, and the warning names the value taken" {
	thin_lto_root a
	ask 0 resolve symbol,offset,basis --root root $A_LAST
	rows "f299 0x0 assumed"
	has "$stderr" "assumed erratum-843419=yes"
}

@test "files that nothing vouches for give the right place too, as assumed" {
	thin_lto_root a b c
	ask 0 resolve symbol,offset,basis --proc-modules root/proc/modules --module-dir $FILES $A_LAST
	rows "f299 0x0 assumed"
	rm root/proc/sys/kernel/osrelease
	ask 0 resolve symbol,offset,basis --root root $A_LAST
	rows "f299 0x0 assumed"
}

@test "files of another release lend no certainty to a proven one" {
	RELEASE=6.12.1 thin_lto_root a b c
	thin_lto_root a
	printf '%s %d 0 - Live 0xffff8000800%s000\n' b $SIZE 21 c $SIZE 32 >>root/proc/modules
	ask 0 resolve symbol,basis --root root $A_LAST
	rows "f299 assumed"
}

@test "sizes count when the addresses are hidden" {
	thin_lto_root a b c
	sed -i 's/0x.*/0x0000000000000000/' root/proc/modules
	ask 0 map section,offset,basis --root root a
	has "$output" ".text.f299 0xc780 computed"
}

@test "a snapshot of a recording keeps the modules whose sizes were needed" {
	thin_lto_root a b c
	new_recording perf.data 6.12.0 "module [a] $A_BASE 11000" "module [b] ffff800080021000 11000" \
		"module [c] ffff800080032000 11000" "sample $A_LAST"
	"$KMODMAP" snapshot --root root --perf perf.data saved
	for root in root saved; do
		ask 0 samples symbol,offset,basis --perf perf.data --root $root
		rows "f299 0x0 computed"
	done
}

@test "a size that disputes cpuinfo casts doubt even on the right file" {
	thin_lto_root a
	printf 'processor : 0\nCPU implementer : 0x41\nCPU part : 0xd08\n' >root/proc/cpuinfo
	new_recording perf.data 6.12.0 "module [a] $A_BASE 11000 0a0a0a0a" "sample ffff800080011000"
	ask 0 samples basis --perf perf.data --root root
	rows assumed
	has "$stderr" "fits other traits"
}

@test "what speaks against cpuinfo counts for a module in which only stubs would move" {
	thin_lto_root a b c
	new_module "$FILES/d.ko" "modinfo intree Y" "section .text code 1000 1000" "adrp ff8" \
		"section .plt code 1" "section .text.ftrace_trampoline code 1"
	echo 'd 0 0 - Live 0xffff800080100000' >>root/proc/modules
	printf 'processor : 0\nCPU implementer : 0x41\nCPU part : 0xd08\n' >root/proc/cpuinfo
	ask 0 map section,basis --root root d
	has "$output" ".text assumed" ".text.ftrace_trampoline assumed"

	# Once sysfs shows the erratum, the PLT has a veneer of 12 bytes and one to spare.
	mkdir -p root/sys/module/a/sections
	echo $A_BASE >root/sys/module/a/sections/.plt
	echo $A_LAST >root/sys/module/a/sections/.text.f299
	ask 0 map section,size --root root d
	has "$output" ".plt 0x24"
}

@test "verify compares with what the sizes show" {
	thin_lto_root a b c
	mkdir -p root/sys/module/a/sections
	echo $A_BASE >root/sys/module/a/sections/.plt
	for i in {0..199}; do
		printf '%#x\n' $((A_BASE + 128 + i * 0x100)) >"root/sys/module/a/sections/.text.f$((100 + i))"
	done
	run -0 "$KMODMAP" verify --root root
	has "$output" "erratum-843419=yes (listed sizes)"
}
