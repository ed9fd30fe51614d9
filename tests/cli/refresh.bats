#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Inputs and files that change while a co-process runs.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS

load common
load inputs

DEMO=root/lib/modules/$OLD_RELEASE/extra/demo.ko

start() {
	coproc KMODMAP_JOB { exec "$KMODMAP" "$@" --root root 2>messages 3>&-; }
	job=$KMODMAP_JOB_PID
}

start_resolve() {
	start resolve --format tsv -o "$@"
}

# answers LINE EXPECTED
answers() {
	local reply
	echo "$1" >&"${KMODMAP_JOB[1]}"
	IFS= read -r -t 60 reply <&"${KMODMAP_JOB[0]}"
	same "${reply//$'\t'/ }" "$2"
}

teardown() {
	[[ -z ${job:-} ]] || kill "$job" 2>/dev/null || true
}

@test "resolve follows an unload, another module in that place, and a reload elsewhere" {
	bare_root x86_64-6.1 root
	start_resolve module,symbol,basis
	answers ffffffffc0460044 "demo demo_show computed"
	echo 'demo_late 16384 0 - Live 0xffffffffc046e000' >root/proc/modules
	answers ffffffffc0460044 "- - -"
	echo 'demo_lib 16384 0 - Live 0xffffffffc0460000' >root/proc/modules
	answers ffffffffc0460044 "demo_lib demo_lib_work computed"
	echo 'demo 20480 0 - Live 0xffffffffc0a00000' >root/proc/modules
	answers ffffffffc0a00044 "demo demo_show computed"
}

@test "annotate follows them too, and takes no reload for another boot" {
	bare_root x86_64-6.1 root
	start annotate
	answers 'pc : 0xffffffffc04600e4' 'pc : 0xffffffffc04600e4 demo_burn+0x4/0xa0 [demo]'
	echo 'demo 20480 0 - Live 0xffffffffc0a00000' >root/proc/modules
	answers 'pc : 0xffffffffc04600e4' 'pc : 0xffffffffc04600e4'
	answers ' [<ffffffffc0a002d4>] demo_spin+0x4/0xd30 [demo]' \
		' [<ffffffffc0a002d4>] demo_spin+0x4/0xd30 [demo]'
	answers 'pc : 0xffffffffc0a000e4' 'pc : 0xffffffffc0a000e4 demo_burn+0x4/0xa0 [demo]'
	run ! grep -v '1 frame is left as it was: standard input:2: ' messages
}

@test "a module that is rebuilt and loaded at its old base shows in its build ID" {
	new_root root 6.12.0 'm 12288 0 - Live 0xffffffffc0000000'
	notes=root/sys/module/m/notes
	mkdir -p $notes
	start_resolve symbol,basis
	for build in 0a:old 0b:new; do
		new_module root/lib/modules/6.12.0/m.ko "id ${build%:*}000000" 'section .text code 10' \
			"function ${build#*:} 0 10"
		printf '\4\0\0\0\4\0\0\0\3\0\0\0GNU\0%b\0\0\0' "\\x${build%:*}" >note
		mv note $notes/.note.gnu.build-id
		answers ffffffffc0000004 "${build#*:} computed"
	done
}

@test "a new kallsyms is read" {
	new_root root 6.1.0
	printf 'ffffffffc0000000 t f\t[m]\n' >root/proc/kallsyms
	start_resolve module,symbol
	answers ffffffffc0000004 "m f"
	printf 'ffffffffc0000000 t gg\t[n]\n' >root/proc/kallsyms
	answers ffffffffc0000004 "n gg"
}

@test "a file that is overwritten or emptied keeps giving the old answers" {
	for content in "$OLD_FILES/demo-lib.ko" /dev/null; do
		rm -rf root
		bare_root x86_64-6.1 root
		start_resolve symbol,basis
		answers ffffffffc0460044 "demo_show computed"
		cat "$content" >"$DEMO"
		answers "$OLD_SPIN" "demo_spin computed"
		sed -i /demo_late/d root/proc/modules
		answers ffffffffc04600e4 "demo_burn computed"
		kill "$job"
		wait "$job" || true
	done
}

@test "lines do not come from a file that has changed since its symbols were read" {
	mkdir root
	for name in f g; do
		echo "int datum = 1; int $name(void) { return 1; }" >$name.c
		cc -g -c $name.c -o $name.o
	done
	cp f.o m.ko
	start_resolve symbol,source_line --lines --load m.ko@10000000
	answers 'datum+0x0 [m]' "datum -"
	cat g.o >m.ko
	answers 'f+0x1 [m]' "f -"
	has "$(<messages)" "has changed"
}

@test "a kernel image that is cut short loses only the lines that were not yet read" {
	mkdir root
	for name in f g; do
		seq -f "int $name%g(int n) { return n; }" 300 >$name.c
		cc -g -fno-pic -c $name.c
	done
	ld -e f1 -Ttext=0x81000000 --defsym _text=0x81000000 --build-id f.o g.o -o vmlinux
	start_resolve symbol,source_line --lines --vmlinux vmlinux
	answers f7+0x1 "f7 7"
	truncate -s 100 vmlinux
	answers f9+0x1 "f9 9"
	answers g7+0x1 "g7 -"
	has "$(<messages)" "vmlinux: the file changed while it was read"
}

@test "after a rebuild and a reload at the same base, kallsyms picks the new file" {
	new_root root 6.12.0 'm 0 0 - Live 0xffffffffc0000000'
	start_resolve section,symbol,offset,basis
	for size in 20 40; do
		new_module root/lib/modules/6.12.0/m.ko 'section .text code 60' "function one 0 $size" \
			"function two $size 20"
		printf 'ffffffffc00000%s\t[m]\n' '00 t one' "$size t two" >root/proc/kallsyms
		answers "ffffffffc00000${size%0}4" ".text two 0x4 observed"
	done
}

@test "an input that is half written or gone costs only the answers meanwhile" {
	copy_root x86_64-6.1 root "${FILES[@]}"
	cp "$OLD/proc/modules" list
	grep -v '\[' "$OLD/proc/kallsyms" >System.map
	start_resolve status,symbol --proc-modules list --vmlinux System.map
	answers "$OLD_SPIN" "ok demo_spin"
	head -c 10 "$OLD/proc/modules" >list
	answers "$OLD_SPIN" "no-base -"
	mv System.map away
	cp "$OLD/proc/modules" list
	answers "$OLD_SPIN" "no-base -"
	mv away System.map
	answers "$OLD_SPIN" "ok demo_spin"
	has "$(<messages)" list System.map
}

@test "annotate passes lines through while its list is half written" {
	copy_root x86_64-6.1 root "${FILES[@]}"
	cp "$OLD/proc/modules" list
	start annotate --proc-modules list
	answers 'pc : 0xffffffffc04600e4' 'pc : 0xffffffffc04600e4 demo_burn+0x4/0xa0 [demo]'
	head -c 10 "$OLD/proc/modules" >list
	answers 'pc : 0xffffffffc04600e4' 'pc : 0xffffffffc04600e4'
	cp "$OLD/proc/modules" list
	answers 'pc : 0xffffffffc04600e4' 'pc : 0xffffffffc04600e4 demo_burn+0x4/0xa0 [demo]'
}
