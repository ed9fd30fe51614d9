#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# The exports for perf, held against the recorded kernels' own files and read by perf itself.
# shellcheck disable=SC2154
load common

X86=x86_64-6.12

# The lines of a kallsyms that name code in modules.
module_code() {
	grep -E ' [tT] [^$.].*\[' | sort
}

need_perf() {
	perf version >/dev/null 2>&1 || skip 'perf is not installed'
}

# guest_recording GUEST MODULE_LIST [BUILD_ID]: the mappings that "perf kvm record" makes of the
# list, and samples in the kernel image and in three module functions.
guest_recording() {
	{
		echo "$1"
		awk '{ printf "module [%s] %s %x\n", $1, $6, $2 }' "$2"
		echo "kernel ffffffff80000000 40000000 $3"
		for symbol in _stext demo_spin demo_late_burn demo_lib_work; do
			echo "sample $(address_of $X86 $symbol 4)"
		done
	} | "$BUILD/tests/tools/make-recording" guest.data 6.1.0 x86_64
}

# perf_kvm_names OPTION...
perf_kvm_names() {
	perf kvm --guest "$@" report -i guest.data --stdio -g none --no-children --sort dso,sym |
		awk '$2 ~ /^\[demo/ { print $2, $4 }' | LC_ALL=C sort | xargs
}

@test "kallsyms from bases alone has the kernel's own lines for all code" {
	for name in "${ALL_ROOTS[@]}"; do
		copy_root "$name" "$name" lib/modules boot proc/{modules,cpuinfo,cmdline,sys}
		"$KMODMAP" export kallsyms --root "$name" >symbols
		diff <(module_code <"$ROOTS/$name/proc/kallsyms") <(module_code <symbols)
		same "$(head -n 1 symbols)" '0000000000000000 A _text'
	done
}

@test "kallsyms with sysfs has the kernel's own lines for data too, each module's together" {
	copy_root $X86 root lib/modules proc/modules proc/sys sys
	"$KMODMAP" export kallsyms --root root >symbols
	diff <(grep -E ' [^a] [^.].*\[' "$ROOTS/$X86/proc/kallsyms" | sort) <(tail -n +2 symbols | sort)
	same "$(cut -s -f 2 symbols | uniq | xargs)" '[demo_late] [demo_init] [demo] [demo_lib]'
}

@test "an exported function is upper case, and one exported to GPL modules only is not" {
	cp "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo-lib.ko gpl.ko
	objcopy --rename-section __ksymtab_gpl=__ksymtab gpl.ko all.ko
	mkdir root
	run -0 "$KMODMAP" export kallsyms --root root --load gpl.ko@ffffffffc0000000
	[[ $output == *' t demo_lib_work'* ]]
	run -0 "$KMODMAP" export kallsyms --root root --load all.ko@ffffffffc0000000
	[[ $output == *' T demo_lib_work'* && $output == *' t demo_step'* ]]
}

@test "kallsyms keeps the kernel's symbols, and those of a module with no file" {
	copy_root $X86 root lib/modules proc
	rm root/lib/modules/*/extra/demo.ko.zst
	printf 'ffffffffc0400000 t bpf_prog_0123_probe\t[bpf]\n' >>root/proc/kallsyms
	"$KMODMAP" export kallsyms --root root >symbols
	diff <(grep ' [tT] ' root/proc/kallsyms | sort) <(grep ' [tT] ' symbols | sort)
	run ! grep ' A _text' symbols
}

@test "kallsyms has the generated code of a recording" {
	local program

	program=$(grep -o -m 1 'bpf_prog_[0-9a-f]\{16\}[^+]*' "$ROOTS/$X86/perf/bpf.script")
	"$KMODMAP" export kallsyms --root "$ROOTS/$X86" --perf "$ROOTS/$X86/perf/bpf.data" >symbols
	grep -F " t $program"$'\t[bpf]' symbols
}

@test "a 32-bit kernel gets addresses of eight digits" {
	printf '.text\nnop\n.globl f\nf: ret\n' | as --32 -o m.ko || skip 'no assembler for i386'
	mkdir root
	run -0 --separate-stderr "$KMODMAP" export kallsyms --root root --load m.ko@f8000000
	same "$output" $'00000000 A _text\n00000001 a __kmodmap_partial\t[m]\nf8000001 t f\t[m]'
	run -0 --separate-stderr "$KMODMAP" export proc-modules --root root --load m.ko@f8000000
	same "$output" 'm 4096 - - Live 0xf8000000'
}

@test "blanks and control characters in names break no line" {
	copy_root x86_64-6.1 root lib/modules
	objcopy --redefine-sym demo_spin=$'a b\n\e[2J' -R .modinfo \
		--rename-section .gnu.linkonce.this_module=.nameless \
		root/lib/modules/*/extra/demo.ko 'x y.ko'
	run -0 "$KMODMAP" export kallsyms --root root --load 'x y.ko@ffffffffc0000000'
	[[ $output == *' t a\x20b\x0a\x1b[2J'$'\t''[x\x20y]'* ]]
	run -0 "$KMODMAP" export proc-modules --root root --load 'x y.ko@ffffffffc0000000'
	[[ $output == *'x\x20y 4096 - - Live 0xffffffffc0000000'* ]]
}

@test "proc-modules gives the true bases from a recording, from sysfs and from kallsyms" {
	bases() { awk '$1 == "demo" || $1 == "demo_lib" { print $1, $6 }' | sort; }

	for name in "${ALL_ROOTS[@]}"; do
		root=$ROOTS/$name
		copy_root "$name" "$name" lib/modules boot proc/{cpuinfo,cmdline,sys}
		copy_root "$name" "$name-sysfs" lib/modules sys
		for inputs in "--root $name-sysfs" "--root $name --kallsyms $root/proc/kallsyms" \
			"--root $name --perf $root/perf/spin.data"; do
			# shellcheck disable=SC2086 # several words
			diff <(bases <"$root/proc/modules") <("$KMODMAP" export proc-modules $inputs | bases)
		done
	done
}

@test "proc-modules cuts a size at the next base, and kmodmap reads it back" {
	bare_root $X86 root
	"$KMODMAP" export proc-modules --root root >modules
	# The kernel says 12288, and demo follows after two pages.
	grep -x 'demo_late 8192 - - Live 0xffffffffc0279000' modules
	"$KMODMAP" map --root root >expected
	rm root/proc/modules
	"$KMODMAP" map --root root --proc-modules modules | diff expected -
}

@test "with hidden addresses nothing is exported, and the remedy is named" {
	bare_root $X86 root
	sed -i 's/0xffff[0-9a-f]*/0x0000000000000000/' root/proc/modules
	for format in gdb kallsyms proc-modules guestmount; do
		run -2 --separate-stderr "$KMODMAP" export $format --root root --output-dir out --guest=1
		same "$output" ''
		[[ $stderr == *kptr_restrict*'nothing to export'* && ! -e out ]]
	done
}

@test "with no file, or no module, nothing is exported" {
	copy_root $X86 root proc/modules
	run -2 --separate-stderr "$KMODMAP" export kallsyms --root root
	[[ ! $output && $stderr == *'no module has both an address and a usable file' ]]
	: >root/proc/modules
	run -2 --separate-stderr "$KMODMAP" export proc-modules --root root
	[[ ! $output && $stderr == *'no module is loaded' ]]
}

@test "a named module that is not loaded fails, and costs no other" {
	bare_root $X86 root
	sed -i /^demo_late/d root/proc/modules
	run -2 --separate-stderr "$KMODMAP" export proc-modules --root root demo demo_late
	same "$output" 'demo 16384 - - Live 0xffffffffc027b000'
	[[ $stderr == *'demo_late is left out: it is not loaded'* ]]
}

@test "assumed addresses get one warning" {
	bare_root arm64-6.12 root
	run -0 --separate-stderr "$KMODMAP" export kallsyms --root root
	[[ ${#stderr_lines[@]} == 1 && $stderr == *843419* ]]
}

@test "a full disk is an error" {
	to_full_disk() { "$KMODMAP" export kallsyms --root "$ROOTS/$X86" >/dev/full; }

	run -2 to_full_disk
	[[ ${#lines[@]} == 1 && $output == *'No space left'* ]]
}

@test "guestmount needs a folder and a PID" {
	run -2 "$KMODMAP" export guestmount --root "$ROOTS/$X86" --guest=7
	[[ $output == *--output-dir* ]]
	run -2 "$KMODMAP" export guestmount --root "$ROOTS/$X86" --output-dir out --guest
	[[ $output == *--guest=* && ! -e out ]]
}

@test "guestmount can be repeated, but replaces nothing and follows no link" {
	guestmount() { "$KMODMAP" export guestmount --root "$ROOTS/$X86" --guest=7 --output-dir "$1"; }
	local note=sys/module/demo/notes/.note.gnu.build-id

	guestmount out
	guestmount out
	cmp out/7/$note "$ROOTS/$X86/$note"

	echo mine >out/7/proc/kallsyms
	run -2 guestmount out
	[[ $output == *'out/7/proc/kallsyms: something else has that name'* ]]
	same "$(<out/7/proc/kallsyms)" mine

	mkdir -p elsewhere linked-folder linked-file/7/proc
	ln -s ../elsewhere linked-folder/7
	ln -s ../../../elsewhere/kallsyms linked-file/7/proc/kallsyms
	run -2 guestmount linked-folder
	run -2 guestmount linked-file
	same "$(ls -A elsewhere)" ''
}

@test "an export removes the file that a killed one left" {
	mkdir out
	echo half >out/.kmodmap-unfinished-1-0
	"$KMODMAP" export elf demo --root "$ROOTS/$X86" --output-dir out
	same "$(ls -A out)" demo.elf
}

@test "a format that has no files says that it ignores --output-dir" {
	run -0 --separate-stderr "$KMODMAP" export proc-modules --root "$ROOTS/$X86" --output-dir out
	[[ $output == *'demo '* && $stderr == *'standard output'* && ! -e out ]]
}

@test "a file that does not fit leaves nothing behind" {
	cramped() (
		trap '' XFSZ
		ulimit -f 4
		"$KMODMAP" export guestmount --root "$ROOTS/$X86" --guest=7 --output-dir out
	)

	run -2 cramped
	[[ $output == *'out/7/proc/kallsyms: File too large' ]]
	same "$(find out -type f)" ''
}

@test "perf script names every module frame with the export" {
	local root=$ROOTS/x86_64-6.1
	frames() { awk '$1 ~ /^ffffffffc0/ { print $1, $2 }'; }

	need_perf
	bare_root x86_64-6.1 root
	"$KMODMAP" export kallsyms --root root >symbols
	mkdir empty
	perf script -f -i "$root/perf/spin.data" --kallsyms symbols --symfs empty | frames >ours
	grep -q demo_spin ours
	diff <(frames <"$root/perf/spin.script") ours
}

@test "perf kvm names a guest's samples with --guestkallsyms and --guestmodules" {
	need_perf
	bare_root $X86 root
	"$KMODMAP" export kallsyms --root root >symbols
	"$KMODMAP" export proc-modules --root root >modules
	guest_recording default-guest modules
	same "$(perf_kvm_names --guestkallsyms symbols --guestmodules modules)" \
		'[demo] demo_spin [demo_late] demo_late_burn [demo_lib] demo_lib_work'
}

@test "perf kvm names a guest's samples with --guestmount" {
	need_perf
	bare_root $X86 root
	"$KMODMAP" export guestmount --root root --guest=4242 --output-dir guests
	# perf report knows a guest by its PID only if that has a build ID.
	guest_recording "guest $(printf %x 4242)" guests/4242/proc/modules 01
	same "$(perf_kvm_names --guestmount "$PWD/guests")" \
		'[demo] demo_spin [demo_late] demo_late_burn [demo_lib] demo_lib_work'
}
