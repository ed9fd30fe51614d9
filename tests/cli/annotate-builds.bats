#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# An oops and a .ko: --module-file, rebuilt files, and stripped ones.
# shellcheck disable=SC2153,SC2154 # the loaded files set ROOT and ROOTS, and run $stderr
load common
load annotate
load inputs

DEMO=$OLD/usr/lib/debug/lib/modules/$OLD_RELEASE/extra/demo.ko
CALL='demo_set_action+0x6c/0x80 [demo]'
CALL_LINE='{{ at /usr/src/demo/demo-main.c:106}}'
CPU_LINE="CPU: 1 PID: 308 Comm: sh Not tainted $OLD_RELEASE #1"

# lines_in NAME SED_SCRIPT: how many frames of demo in a recorded log get a line, once it is edited.
lines_in() {
	sed -E "$2" "$ROOTS/$1/dmesg.txt" >log
	"$KMODMAP" annotate --lines --root "$ROOTS/$1" log 2>messages >annotated
	grep -c '\[demo\])\? at /' annotated || :
}

needs_binutils() {
	objdump -i | grep -q elf64-x86-64 || skip "binutils must know the fixture's machine"
}

@test "--module-file is all that an oops needs, and nothing is said of the running kernel" {
	ROOT=/ rewrites --lines --module-file "$DEMO" <<END
$CPU_LINE
 $CALL$CALL_LINE
END
	run ! grep -F -e 'another boot' -e "$(uname -r | sed "s/$OLD_RELEASE/another boot/")" messages
	ask 0 resolve module,source_line,basis --module-file "$DEMO" "lr : $CALL" demo_warn+0xf
	rows 'demo 106 assumed' 'demo 82 assumed'
	mkdir empty
	ask 0 map module,section,state --root empty --module-file "$DEMO"
	has "$output" 'demo .noinstr.text unplaced'
}

@test "--module-file serves any release and machine, and is firm only with evidence" {
	copy_root x86_64-6.1 root proc/modules
	cp "$OLD_FILES/demo.ko" renamed
	ask 0 resolve symbol,basis --root root --release 6.1.0-51-amd64 --module-file renamed "$OLD_SPIN"
	rows 'demo_spin assumed'
	copy_root x86_64-6.1 root sys proc/sys
	ask 0 resolve symbol,basis --root root --module-file renamed "$OLD_SPIN"
	rows 'demo_spin observed'

	for name in arm64-6.12 s390x-6.12; do
		ask 0 resolve symbol --module-file "$ROOTS/$name"/lib/modules/*/extra/demo.ko.xz 'demo_spin+4 [demo]'
		rows demo_spin
	done
}

@test "a --module-file that is no module is bad usage" {
	for file in missing.ko "$OLD/dmesg.txt"; do
		run -2 "$KMODMAP" resolve --module-file "$file" 0
		has "$output" "$file"
	done
}

@test "one frame of another build takes the file from all frames of its module and boot" {
	copy_root x86_64-6.1 root lib/modules usr proc/sys
	for tail in '0x90 [demo]' '0x80 [demo 0123456789abcdef0123456789abcdef01234567]'; do
		ROOT=root rewrites --lines <<END
demo 20480 0 - Live 0xffffffffc0460000 (OE)
 $CALL
pc : 0xffffffffc04600e4
 demo_set_action+0x6c/$tail
 demo_lib_work+0x4/0x20 [demo_lib]{{ at $(addr2line -j .text -e "${DEMO%.ko}-lib.ko" 43 | cut -d' ' -f1)}}
Linux version $OLD_RELEASE (me@host) #1
 $CALL$CALL_LINE
END
		warned_once 'frames are left.* given:4: this is another build of demo'
	done
}

@test "a real kernel's Code: lines and WARNINGs refute none of its own files" {
	for name in "${ALL_ROOTS[@]}"; do
		(($(lines_in "$name" '') >= 5))
		run ! grep 'another build' messages
	done
}

@test "the line that a WARNING prints refutes a file" {
	for name in "${ALL_ROOTS[@]}"; do
		for edit in 's/main.c:82 /main.c:87 /' 's/main.c:82 /other.c:82 /'; do
			same "$(lines_in "$name" "$edit")" 0
			warned_once 'another build of demo: the kernel printed demo-.* has line 82'
		done
	done
}

@test "the bytes of Code: refute a file" {
	same "$(lines_in x86_64-6.1 '/Code: /s/ [0-9a-f]([0-9a-f])\b/ a\1/g')" 0
	warned_once 'another build of demo: .* has other code'
	same "$(lines_in arm64-6.12 '/Code: /s/([ (])[0-9a-f]([0-9a-f]{7})/\10\2/g')" 0
	warned_once 'another build of demo: .* has other code'
}

# A kernel with debug data and build ID 11..., in which work has 0x140 bytes on line 20.
new_debug_kernel() {
	needs_binutils
	mkdir -p root/usr/lib/debug/boot
	printf '%s\n' '.file 1 "a.c"' '.globl _text, _stext, _etext' '_text: _stext: .fill 64' \
		'.type work, @function' '.loc 1 20 0' 'work: nop' '.fill 0x13f' '.size work, 0x140' '_etext:' |
		as --64 --debug-prefix-map "$PWD=/src" -o v.o
	ld -m elf_x86_64 -e _text -Ttext=0xffffffff81000000 --build-id=0x"$(printf '1%.0s' {1..40})" \
		-o "root/usr/lib/debug/boot/vmlinux-$OLD_RELEASE" v.o
}

@test "a frame's size, or the build ID on the CPU line, refutes the kernel image" {
	new_debug_kernel
	ROOT=root quietly_rewrites --lines <<END
$CPU_LINE $(printf '1%.0s' {1..40})
 work+0x8/0x140{{ at /src/a.c:20}}
END
	ROOT=root rewrites --lines <<END
$CPU_LINE $(printf '2%.0s' {1..40})
 work+0x8/0x140
END
	has "$(<messages)" 'build ID 2222'
	ROOT=root LEFT=2 quietly_rewrites --lines <<END
$CPU_LINE
 work+0x8/0x140
 work+0x8/0x150
END
	warned_once 'another build of vmlinux: work has size 0x140'
}

@test "a size that may have lost its last digit refutes nothing" {
	new_debug_kernel
	ROOT=root LEFT=1 quietly_rewrites --lines <<END
$CPU_LINE
 work+0x8/0x140{{ at /src/a.c:20}}
 work+0x8/0x14
END
}

@test "a debugger's frame with a size may be a module's" {
	quietly_rewrites --lines <<<"#1  demo_set_action+0x6c/0x80$CALL_LINE"
}

# strip leaves the one global function, at the start of .text, and takes the static one.
new_stripped_module() {
	needs_binutils
	mkdir -p debug empty
	printf '%s\n' '.file 1 "m.c"' '.globl first, last' \
		'.type first, @function' '.loc 1 10 0' 'first: nop' '.fill 15' '.size first, 16' \
		'.type hidden, @function' '.loc 1 20 0' 'hidden: nop' '.fill 31' '.size hidden, 32' \
		'.type last, @function' '.loc 1 30 0' 'last: nop' '.size last, 1' \
		'.section .modinfo, "a"' '.asciz "name=m"' '.asciz "vermagic=6.12.0 SMP"' \
		'.section .gnu.linkonce.this_module, "aw"' '.zero 896' |
		as --64 --debug-prefix-map "$PWD=/src" -o m.o
	ld -m elf_x86_64 -r --build-id -o debug/m.ko m.o
	strip --strip-unneeded -o m.ko debug/m.ko
}

@test "a stripped module gets its static functions from its debug file" {
	new_stripped_module
	ask 1 resolve status --root empty --load m.ko@ffffffffc0000000 ffffffffc0000014
	rows no-symbol
	ask 0 resolve symbol,offset,source_line --root empty --load m.ko@ffffffffc0000000 --debug-dir debug \
		ffffffffc0000014 'first+0x14/0x30 [m]' 'hidden+0x4/0x20 [m]' 'first+0x4/0x10 [m]'
	rows 'hidden 0x4 20' 'hidden 0x4 20' 'hidden 0x4 20' 'first 0x4 10'
}

@test "a frame of a module that was loaded stripped is read against the file of its build ID" {
	new_stripped_module
	ROOT=empty quietly_rewrites --lines --module-file debug/m.ko \
		<<<"RIP: 0010:first+0x14/0x30 [m $(build_id_of m.ko)]{{ at /src/m.c:20}}"
	ROOT=empty rewrites --lines --module-file debug/m.ko <<<'RIP: 0010:first+0x14/0x30 [m]'
	warned_once 'another build of m'
}

@test "a function that the file lacks refutes it" {
	ROOT=/ rewrites --lines --module-file "$DEMO" <<END
 demo_renamed+0x4/0x20 [demo]
 $CALL
END
	grep 'another build of demo.*has no function demo_renamed' messages
}

@test "kallsyms verifies a driver's names, and only a build ID its lines" {
	copy_root x86_64-6.1 root proc/modules proc/kallsyms proc/sys
	ask 0 resolve source_line,basis --root root --lines --module-file "$DEMO" demo_warn+0xf
	rows '82 observed'
	has "$stderr" 'source lines are assumed'
	copy_root x86_64-6.1 root sys
	ask 0 resolve source_line,basis --root root --lines --module-file "$DEMO" demo_warn+0xf
	rows '82 observed'
	same "$stderr" ''
}
