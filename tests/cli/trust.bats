#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# A firm answer needs evidence for it, and no answer depends on the questions before it.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

BARE=(lib/modules proc/modules proc/sys)

# shuffled SEED <LINES
shuffled() {
	awk -v seed="$1" 'BEGIN { srand(seed) } { print rand() "\t" $0 }' | sort -n | cut -f 2-
}

# queries_for NAME: addresses in, before and far after module symbols, the symbols, and offsets.
queries_for() {
	local address name module
	while read -r address _ name module; do
		printf '%x\n' $((16#$address - 1)) $((16#$address + 8)) $((16#$address + 0x1000))
		echo "$name+0x0 $module"
		echo "$name+0x0"
		printf '%s+%#x\n' "$module" $((16#$address & 0x3fff))
	done < <(grep '\[demo' "$ROOTS/$1/proc/kallsyms") | sort -u
}

@test "any order of queries gives the same answers, with each subset of the evidence" {
	evidence=(lib/modules proc/modules proc/kallsyms sys boot)
	for name in "${ALL_ROOTS[@]}"; do
		queries_for "$name" >forward
		tac forward >backward
		copy_root "$name" "$name" "${evidence[@]}" proc/sys
		for ((subset = 1; subset < 1 << ${#evidence[@]}; subset++)); do
			rm -rf root
			cp -rl "$name" root
			for i in "${!evidence[@]}"; do
				((subset >> i & 1)) || rm -r "root/${evidence[i]}"
			done
			shuffled $subset <forward >random
			for order in forward backward random; do
				"$KMODMAP" resolve --root root --format tsv <$order 2>/dev/null |
					sort >$order.out
			done
			same "$(wc -l <forward.out)" "$(wc -l <forward)"
			diff forward.out backward.out
			diff forward.out random.out
		done
	done
}

@test "a driver is firm only if kallsyms, a build ID or the user vouches for it" {
	mkdir empty
	list=(--proc-modules "$OLD/proc/modules" --module-dir "$OLD_FILES")
	ask 0 resolve symbol,basis --root empty "${list[@]}" "$OLD_SPIN" 'demo_spin+0x4 [demo]' \
		'[demo]+0x2d4'
	rows "demo_spin assumed" "demo_spin assumed" "demo_spin assumed"
	same "$(grep -c -- --kallsyms <<<"$stderr")" 1

	ask 0 resolve basis --root empty "${list[@]}" --release "$OLD_RELEASE" "$OLD_SPIN"
	rows assumed
	ask 0 resolve basis --root empty "${list[@]}" --kallsyms "$OLD/proc/kallsyms" "$OLD_SPIN"
	rows observed
	ask 0 resolve basis --root empty --load "$OLD_FILES/demo.ko@ffffffffc0460000" "$OLD_SPIN"
	rows computed
	ask 0 resolve basis --root empty "${list[@]}" \
		"demo_spin+0x4 [demo $(build_id_of "$OLD_FILES/demo.ko")]"
	rows computed
	copy_root x86_64-6.1 notes sys/module/demo/notes
	ask 0 resolve basis --root notes "${list[@]}" "$OLD_SPIN"
	rows computed
}

@test "the only tree of a root is no word on the release, and a part of kallsyms no proof" {
	copy_root x86_64-6.1 root lib/modules proc/modules
	ask 0 resolve symbol,basis --root root "$OLD_SPIN"
	rows "demo_spin assumed"
	grep -v demo_burn "$OLD/proc/kallsyms" >root/proc/kallsyms
	ask 0 resolve symbol,basis --root root "$OLD_SPIN"
	rows "demo_spin assumed"
}

@test "kallsyms gives another build away beside sysfs too" {
	new_root root 6.12.0 'm 12288 0 - Live 0xffffffffc0000000'
	new_module files/m.ko 'section .text code 40' 'function first 0 30' 'function second 30 10'
	printf 'ffffffffc00000%s\t[m]\n' '00 t first' '20 t second' >root/proc/kallsyms
	mkdir -p root/sys/module/m/sections
	echo 0xffffffffc0000000 >root/sys/module/m/sections/.text
	ask 0 resolve symbol,offset --root root --module-dir files ffffffffc0000024
	rows "second 0x4"
	has "$stderr" "is not the build that is loaded"
}

@test "doubt about a file reaches map FILE and a snapshot" {
	copy_root x86_64-6.1 root "${BARE[@]}"
	sed -i 's/^demo 20480/demo 28672/' root/proc/modules
	ask 0 map basis --root root "$OLD_FILES/demo.ko"
	same "$(sort -u <<<"$output")" assumed
	has "$stderr" "20480, not 28672"
	"$KMODMAP" snapshot --root root saved
	ask 0 resolve symbol,basis --root saved "$OLD_SPIN" ffffffffc0459044
	rows "demo_spin assumed" "demo_lib_work assumed"
}

@test "a damaged line of kallsyms leaves the same doubt in a snapshot" {
	new_root root 6.1.0 'a 8192 0 - Live 0xffffffffc0000000' 'b 8192 0 - Live 0xffffffffc0004000'
	printf '%s\n' 'ffffffff81000000 T _stext' 'ffffffff81000100 T one' 'ffffffff81000200' \
		'ffffffff81000300 T three' 'ffffffff81000400 T _etext' $'ffffffffc0000000 t f\t[a]' \
		'ffffffffc0000100' $'ffffffffc0000200 t g\t[a]' $'ffffffffc0004000 t h\t[b]' \
		>root/proc/kallsyms
	make_whole root/proc/kallsyms ffffffff81000380
	"$KMODMAP" snapshot --root root saved
	for root in root saved; do
		ask 0 resolve symbol,basis --root $root ffffffff81000{204,300} ffffffffc000{0104,4000}
		rows "one assumed" "three observed" "f assumed" "h observed"
	done
}

@test "a recording with no release of its own names it in its modules' paths" {
	new_recording perf.data '' 'module /lib/modules/5.4.0-10/demo.ko ffffffffc0460000 5000'
	copy_root x86_64-6.1 root lib/modules
	ask 1 resolve status,reason --root root --perf perf.data "$OLD_SPIN"
	has "$output" no-file lib/modules/5.4.0-10
}

@test "the recorded length of the kernel vouches for a System.map, or speaks against it" {
	mkdir empty
	printf 'ffffffff81000%s\n' '000 T _text' '100 T f' '400 T _etext' '800 D _edata' >System.map
	make_whole System.map ffffffff81000300
	for case in 400:computed 800:computed 440:assumed; do
		new_recording perf.data 6.1.0 "kernel ffffffff85000000 ${case%:*}"
		ask 0 resolve symbol,basis --root empty --perf perf.data --vmlinux System.map \
			ffffffff85000104
		rows "f ${case#*:}"
	done
}

@test "a root's kallsyms of another boot than its list names nothing" {
	copy_root x86_64-6.1 root proc
	sed -i 's/ffffffffc04/ffffffffc05/' root/proc/kallsyms
	ask 1 resolve symbol --root root ffffffffc05602d4 "$(address_of x86_64-6.1 vfs_write)"
	rows - -
	has "$stderr" "kallsyms, which is from another boot"
}

@test "a --release that the recording contradicts picks the files, and vouches for none" {
	mkdir empty
	new_recording perf.data 6.1.0-51-amd64 'module [demo] ffffffffc0460000 5000'
	ask 0 resolve symbol,basis --root empty --perf perf.data --release "$OLD_RELEASE" \
		--module-dir "$OLD_FILES" "$OLD_SPIN"
	rows "demo_spin assumed"
	has "$stderr" "is of release 6.1.0-51-amd64"
}

@test "a list that has another module at that place outranks kallsyms and the root" {
	copy_root x86_64-6.1 root lib proc
	echo 'other 20480 0 - Live 0xffffffffc0460000' >list
	ask 1 resolve status,module --root root --proc-modules list "$OLD_SPIN"
	rows "no-file other"
	has "$stderr" "demo is at 0xffffffffc0460000, in place of other"

	sed -i 's/^demo /other /' root/proc/modules
	ask 1 resolve status,module --root root "$OLD_SPIN" ffffffffc0459044
	rows "no-file other" "ok demo_lib"
	has "$stderr" "in place of other"
}

@test "a root with hidden addresses and other sizes is no word on a saved list's release" {
	bare_root x86_64-6.1 root
	sed -i 's/0x[0-9a-f]*/0x0000000000000000/' root/proc/modules
	ask 0 resolve basis --root root --proc-modules "$OLD/proc/modules" "$OLD_SPIN"
	rows computed
	sed -i 's/^demo_lib 16384/demo_lib 20480/' root/proc/modules
	ask 0 resolve basis --root root --proc-modules "$OLD/proc/modules" "$OLD_SPIN"
	rows assumed
	has "$stderr" "demo_lib has the size 20480, not 16384"
}

@test "on s390 a list does not move a recorded module that was reloaded close by" {
	s390=$ROOTS/s390x-6.12
	bare_root s390x-6.12 root
	sed -i 's/7e754000/7e752000/' root/proc/modules
	ask 0 resolve symbol,offset,basis --root root --perf "$s390/perf/spin.data" \
		"$(address_of s390x-6.12 demo_spin 4)"
	rows "demo_spin 0x4 assumed"
	has "$stderr" "demo was reloaded"
}

@test "frames that refute a file reach every form of query, the map and a snapshot" {
	mkdir empty
	new_module m.ko 'id 0bad' 'section .text code 100' 'function f 0 100'
	add_calls m.ko .text 18:0
	new_recording perf.data 6.12.0 'module [m] ffffffffc0000000 3000' \
		"sample ffffffffc0000004 ffffffffffffff80 $(echo ffffffffc00000{04,20,30,40,50})"
	inputs=(--root empty --perf perf.data --load m.ko@ffffffffc0000000)
	ask 0 resolve basis "${inputs[@]}" ffffffffc0000004 'f+0x4 [m]' '.text+0x4 [m]'
	rows assumed assumed assumed
	ask 0 map basis "${inputs[@]}" m
	same "$(sort -u <<<"$output")" assumed
	"$KMODMAP" snapshot "${inputs[@]}" saved
	ask 0 resolve basis --root saved ffffffffc0000004
	rows assumed
}
