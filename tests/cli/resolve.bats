#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# resolve, against what the recorded kernels printed and on files written here.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

# ask_about STATUS COLUMNS [ARGUMENT]...: with m.ko loaded at c0000000, and nothing else.
ask_about() {
	mkdir -p empty
	ask "$1" resolve "$2" --root empty --load m.ko@c0000000 "${@:3}"
}

# A kernel image linked at ffffffff81000000, and a boot that moved it up by 0x600000.
new_kernel() {
	new_module vmlinux linked 'id aa01' 'section .text code 100 10 ffffffff81000000' \
		'function start_kernel ffffffff81000040 20' 'label _text ffffffff81000000' \
		'label _etext ffffffff81000100'
	printf 'ffffffff81000%s\n' '000 T _text' '040 T start_kernel' '060 t rest' '100 T _etext' \
		>System.map
	make_whole System.map ffffffff81000080
	new_recording perf.data 6.12.0 "kernel ffffffff81600000 100 $1"
	new_root root 6.12.0
}

@test "addresses get the names that each kernel gave them" {
	for root in "${ALL_ROOTS[@]}"; do
		sed -n 's/.*address \(.*\) is \(.*\)+\(.*\)\/.* \[\(.*\)\]/\1 \2 \3 \4/p' \
			"$ROOTS/$root/dmesg.txt" >said
		ask 0 resolve input,symbol,offset,module --root "$ROOTS/$root" < <(cut -d' ' -f1 said)
		same "$output" "$(<said)"
		same "${#stderr} $(wc -l <said)" "0 9"
	done
}

@test "the three kinds of query give one answer" {
	bare_root x86_64-6.1 root
	for query in "$OLD_SPIN" FFFFFFFFC04602D4 'demo_spin+0x4 [demo]' demo_spin+0x4 '[demo]+0x2d4'; do
		run -0 "$KMODMAP" resolve --root root --format tsv "$query"
		same "$output" "$(row "$query" "$OLD_SPIN" ok demo .noinstr.text 0x4 demo_spin 0x4 0x2c \
			computed - - -)"
	done
}

@test "what people type: a bare symbol, a line of a log, a section, a comment" {
	bare_root x86_64-6.1 root
	ask 0 resolve address --root root <<-'EOF'
		demo_spin
		demo_spin # hot
		0XFFFFFFFFC04602D0 # hot
		.noinstr.text [demo]
		.noinstr.text+0x4 [demo]
		RIP: 0010:demo_spin+0x4/0xd30 [demo]
		[  812.345678] RIP: 0010:0xffffffffc04602d4
		Mar 03 10:15:02 host1 kernel: pc : demo_spin+0x4/0xd30 [demo]
		#4  0xffffffffc04602d4 in ?? ()
		# RIP: 0010:0xffffffffc04602d4
		me@host ~ # cat queries
	EOF
	rows 0xffffffffc04602d{0,0,0,0,4,4,4,4,4}
}

@test "a word that names no symbol, a cut frame and a line with two frames are invalid" {
	ask 1 resolve status --root "$OLD" hello 'RIP: 0010:demo_spin+0x4/0xd30 [dem' \
		'RIP: 0010:demo_spin+0x4/' 'demo_spin+0x4 [demo] x' "pc : $OLD_SPIN lr : $OLD_SPIN"
	rows invalid invalid invalid invalid invalid
}

@test "a line that puts its address in another module is from another boot, unless it is perf's" {
	ask 1 resolve status,symbol --root "$OLD" \
		' #5 [ffffb00000000e00] demo_spin at ffffffffc04602d4 [demo]' \
		' #5 [ffffb00000000e00] fat_read at ffffffffc04602d4 [fat]' \
		'ffffffffc04602d4 [unknown] ([fat])'
	rows "ok demo_spin" "ambiguous -" "ok demo_spin"
}

@test "a section's offset needs no base, and must lie in it" {
	new_module files/m.ko 'section .text code 20' 'function f 0 10' 'function g 10 10' \
		'section .twin code 10' 'section .twin code 10'
	mkdir empty
	ask 1 resolve status,symbol,offset --root empty --module-dir files '.text+0x14 [m]' \
		'.text+0x20 [m]' '.twin+0x0 [m]' '.symtab+0x0 [m]' '.absent+0x0 [m]'
	rows "ok g 0x4" "invalid - -" "ambiguous - -" "unmapped - -" "no-symbol - -"
	ask 0 resolve symbol,offset --root empty --module-dir files --return-address '.text+0x20 [m]'
	rows "g 0x10"
}

@test "a name as the source has it finds the function that the compiler renamed" {
	new_module m.ko 'section .text code 60' 'function hot.constprop.0.isra.0 0 10' \
		'function hot.constprop.0.isra.0.cold 10 10' 'function two.isra.0 20 10' \
		'function two.isra.1 30 10' 'function piece.part.0 40 10'
	ask 1 resolve status,symbol --module-file m.ko 'hot [m]' 'two [m]' 'piece [m]' 'hot+0x4/0x10 [m]'
	rows 'ok hot.constprop.0.isra.0' 'ambiguous -' 'no-symbol -' 'no-symbol -'
}

@test "a mistyped module is said not to be loaded" {
	ask 1 resolve reason --root "$OLD" 'demo_spin [dmeo]'
	has "$output" 'no module of that name is loaded; check the spelling'
}

@test "a name finds the function that LTO renamed, unless another has that very name" {
	new_module m.ko 'section .text code 60' 'function run.llvm.8412007631 0 10' \
		'function g 10 10' 'function g.llvm.1 20 20' 'function h.llvm.1 40 10' 'function h.llvm.2 50 10'
	ask_about 1 status,symbol,offset run 'run+0x4/0x10 [m]' 'run.llvm.8412007631+0x4' g 'g+0x4/0x20 [m]' \
		'h+0x4 [m]' 'run.llvm.84+0x4 [m]'
	rows "ok run.llvm.8412007631 0x0" "ok run.llvm.8412007631 0x4" "ok run.llvm.8412007631 0x4" \
		"ok g 0x0" "ok g.llvm.1 0x4" "ambiguous - -" "no-symbol - -"
	printf 'ffffffff81000%s\n' '000 T _text' '040 t run.llvm.123' '100 T _etext' >kallsyms
	ask 0 resolve address --root empty --kallsyms kallsyms run+0x4
	rows 0xffffffff81000044
}

@test "every frame that the kernels printed is accepted with its size" {
	for root in "${ALL_ROOTS[@]}"; do
		grep -o '[a-z_]*+0x[0-9a-f]*/0x[0-9a-f]* \[demo[a-z_]*\]' "$ROOTS/$root/dmesg.txt" >frames
		bare_root "$root" "$root"
		for inputs in "$root" "$ROOTS/$root"; do
			ask 0 resolve symbol,offset --root "$inputs" <frames
			same "$output" "$(sed 's/+/ /; s|/.*||' frames)"
		done
	done
}

@test "a size that no kernel would print means another build" {
	ask 1 resolve status,symbol --root "$OLD" 'demo_warn+0xf/0x26 [demo]' \
		'demo_spin+0x4/0xd20 [demo]' 'demo_cold+0x4/0x18 [demo]'
	rows "wrong-file -" "wrong-file -" "wrong-file -"
}

@test "each status comes with its cause and what to do next" {
	bare_root x86_64-6.1 root
	rm root/lib/modules/*/extra/demo_late.ko
	while IFS='|' read -r query answer remedy; do
		ask 1 resolve status,module,symbol,reason --root root "$query"
		has "$output" "$answer " "$remedy"
	done <<-EOF
		ffffffffc04602ce|no-symbol demo -|look at the calling frame
		absent+0x0 [demo]|no-symbol demo -|check the spelling
		ffffffffc046e004|no-file demo_late -|--module-dir
		demo_warn+0xf/0x26 [demo]|wrong-file demo -|--module-file
		demo_step+0x4|ambiguous - -|[MODULE]
		ffffffff81000000|unmapped - -|--kallsyms
		[demo]+0x100000|unmapped demo -|kmodmap map demo
		demo_warn+0x100 [demo]|invalid demo -|check the offset
		what?|invalid - -|SYMBOL+0xOFF
	EOF
}

@test "padding in a module's block is its own, and an address far above it is not" {
	ask 1 resolve status,module --root "$OLD" ffffffffc0460ff0 ffffffffdead0000
	rows "no-symbol demo" "unmapped -"
}

@test "a module, or a size, tells two functions of one name apart" {
	ask 0 resolve address --root "$OLD" 'demo_step+0x4 [demo]' 'demo_step+0x4 [demo-lib]'
	rows 0xffffffffc0460004 0xffffffffc0459004
	new_module m.ko 'section .text code 40' 'function twin 0 10' 'function twin 10 20' \
		'function last 30 10'
	ask_about 1 status,address 'twin+0x4 [m]' 'twin+0x4/0x20 [m]'
	rows "ambiguous -" "ok 0xc0000014"
}

@test "a frame's size picks the function before a variable of that name" {
	printf 'ffffffff81000%s\n' '000 T _text' '040 t watchdog' '100 T _etext' '200 b watchdog' \
		'240 B _end' >kallsyms
	mkdir empty
	ask 1 resolve status,address --root empty --kallsyms kallsyms watchdog+0x4/0xc0 watchdog+0x4
	rows "ok 0xffffffff81000044" "ambiguous -"
}

@test "among aliases the first is chosen, but never init_module or cleanup_module" {
	new_module m.ko 'section .text code 20' 'function zulu 0 10' 'function alpha 0 10' \
		'function cleanup_module 10 10' 'function m_exit 10 10'
	ask_about 0 symbol c0000004 c0000014 'alpha+0x4 [m]'
	rows zulu m_exit zulu
}

@test "an inner label names the rest of its function; mapping symbols name nothing" {
	# shellcheck disable=SC2016 # these are the symbols' names
	new_module m.ko 'section .text code 80' 'label $x 0' 'function run 0 40' 'label .L1 8' \
		'label $d.1 c' 'label vmexit 20' 'label $x 50'
	ask_about 1 status,symbol,offset c0000000 c0000010 c0000024 c0000040 c0000054 'run+0x24 [m]'
	rows "ok run 0x0" "ok run 0x10" "ok vmexit 0x4" "no-symbol - -" "no-symbol - -" "ok vmexit 0x4"
}

@test "the Thumb bit is no part of an address" {
	ARCH=arm new_module m.ko 'section .text code 20 4' 'function first 1 10' 'function second 11 10'
	ask_about 0 address,symbol,offset c0000000 c0000010 'second+0x2 [m]'
	rows "0xc0000000 first 0x0" "0xc0000010 second 0x0" "0xc0000012 second 0x2"
}

@test "a ppc64 descriptor names the code that it points at" {
	ARCH=ppc64 new_module m.ko 'section .text code 40 4' 'label .Lcode 0' \
		'section .opd data 30 8' 'function first 0 20' 'function second 18 18' \
		'pointer 0 1 0' 'pointer 18 1 20' 'section .stubs code 0 8' 'section .toc data 8 8'
	ask_about 0 address,section,symbol,offset c0000004 c000003c 'second+0x4 [m]'
	rows "0xc0000004 .text first 0x4" "0xc000003c .text second 0x1c" "0xc0000024 .text second 0x4"
}

@test "a return address belongs to the call before it" {
	new_module m.ko 'section .text code 60' 'function dies 0 10' 'function next 10 8' \
		'function after_gap 20 10' 'function __pfx_padded 30 10' 'function padded 40 20'
	add_calls m.ko .text 10:20 60:20
	ask_about 0 symbol,offset,size --return-address c0000010 c0000014 c0000020 c0000000 \
		c0000060 c0000040 '[m]+0x10' '[m]+0x40'
	rows "dies 0x10 0x10" "next 0x4 0x8" "after_gap 0x0 0x10" "dies 0x0 0x10" \
		"padded 0x20 0x20" "padded 0x0 0x20" "dies 0x10 0x10" "padded 0x0 0x20"
	ask_about 0 symbol,offset c0000010 'dies+0x10/0x10 [m]' '__pfx_padded+0x10/0x10 [m]'
	rows "next 0x0" "dies 0x10" "__pfx_padded 0x10"
}

@test "a signed arm64 return address is assumed if it is code once unsigned" {
	ask 1 resolve status,symbol,offset,basis --root "$ROOTS/arm64-6.12" --return-address \
		3bd2a8732b527644 3bd2a8732b529060 3b52a8732b527644
	rows "ok demo_spin 0x4 assumed" "unmapped - - -" "unmapped - - -"
	ask 1 resolve status --root "$ROOTS/arm64-6.12" 3bd2a8732b527644
	rows unmapped
	ask 1 resolve status --root "$OLD" --return-address 3bd2ffffc04602d4
	rows unmapped
}

@test "freed init memory is unmapped, but its functions are still known by name" {
	for unused in x86_64-6.1/demo x86_64-6.12/demo_init arm64-6.12/demo_init; do
		root=$ROOTS/${unused%/*}
		ask 1 resolve status,module --root "$root" \
			"$(<"$root/sys/module/${unused#*/}/sections/.init.text")"
		rows "unmapped -"
	done
	ask 0 resolve address,section,offset --root "$OLD" 'init_module+0x4 [demo]'
	rows "- .init.text 0x4"
}

@test "each line that is not blank gets one row, in order" {
	ask 1 resolve status,symbol --root "$OLD" < <(printf '%s\n\n%s\r\n%s\n%s\n%s' "$OLD_SPIN" \
		'  demo_cold+0x4 [demo]' 10000000000000000 ffffffffffffff80 "$OLD_SPIN")
	rows "ok demo_spin" "ok demo_cold" "invalid -" "unmapped -" "ok demo_spin"
}

@test "no answer depends on the questions before it" {
	printf '%s\n' ffffffffc027d070 'demo_step+0x4/0x40' ffffffffc0283000 '[demo_init]+0x0' \
		ffffffffc027b3f4 ffffffffc0274000 'absent+0x0 [absent]' ffffffffc027bf00 >queries
	for part in sys proc/kallsyms; do
		copy_root x86_64-6.12 "${part#*/}" lib proc/modules proc/sys $part
		ask 1 resolve input,status,module,symbol,basis,reason --root "${part#*/}" <queries
		forwards=$output
		ask 1 resolve input,status,module,symbol,basis,reason --root "${part#*/}" < <(tac queries)
		same "$(tac <<<"$output")" "$forwards"
	done
}

@test "queries may be quoted, or come from a terminal's log" {
	ask 0 resolve symbol --root "$OLD" < <(printf '%s\n' "| $OLD_SPIN" "JD> > $OLD_SPIN" \
		$'\e[?2004l\r'"$OLD_SPIN" $'\e[01;31m'"$OLD_SPIN"$'\e[m')
	rows demo_spin demo_spin demo_spin demo_spin
}

@test "it answers each line before it waits for the next" {
	coproc "$KMODMAP" resolve --root "$OLD" --format tsv -o symbol 3>&-
	pid=$COPROC_PID
	to=${COPROC[1]}
	for symbol in demo_spin demo_cold; do
		address_of x86_64-6.1 $symbol >&"$to"
		read -r -t 60 answer <&"${COPROC[0]}"
		same "$answer" $symbol
	done
	exec {to}>&-
	wait "$pid"
}

@test "Rust names are demangled on request" {
	new_module m.ko 'section .text code 10' 'function _RNvCs1a2b3c_4demo7receive 0 10'
	ask_about 0 symbol c0000004
	rows _RNvCs1a2b3c_4demo7receive
	ask_about 0 symbol --demangle c0000004 '_RNvCs1a2b3c_4demo7receive+0x4 [m]'
	rows demo::receive demo::receive
}

@test "--vmlinux is moved by the KASLR offset, as ELF and as System.map" {
	new_kernel aa01
	printf 'ffffffff81600%s\n' '000 T _text' '040 T start_kernel' '100 T _etext' >kallsyms
	for file in vmlinux System.map; do
		# Three lines of kallsyms give the offset, but prove no file.
		for case in --perf=perf.data:computed --kallsyms=kallsyms:assumed; do
			ask 1 resolve address,module,symbol,offset,basis --root root --vmlinux $file \
				"${case%:*}" ffffffff81600044 start_kernel+0x4 ffffffff81000044
			rows "0xffffffff81600044 vmlinux start_kernel 0x4 ${case#*:}" \
				"0xffffffff81600044 vmlinux start_kernel 0x4 ${case#*:}" \
				"0xffffffff81000044 - - - -"
		done
	done
}

@test "--vmlinux is assumed to be unmoved if nothing shows the offset" {
	new_kernel
	for file in vmlinux System.map; do
		ask 0 resolve symbol,basis --root root --vmlinux $file ffffffff81000044
		rows "start_kernel assumed"
		has "$stderr" KASLR
	done
}

@test "a --vmlinux of another build, or that is no kernel, is not used" {
	new_kernel bb02
	ask 1 resolve status,symbol --root root --vmlinux vmlinux --perf perf.data ffffffff81600044
	rows "no-file -"
	has "$stderr" aa01 bb02
	for file in "$OLD_FILES/demo.ko" "$OLD/proc/cpuinfo" absent; do
		ask 2 resolve status --root root --vmlinux "$file" ffffffff81600044
		has "$stderr" "$file"
	done
}

@test "an image whose mapping runs to the top of memory has its code, and no more" {
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 7effffff'
	new_root root 6.12.0
	ask 1 resolve status,module --root root --perf perf.data ffffffff81600044 ffffffffc0000000
	rows "no-file vmlinux" "unmapped -"
}

@test "a missing file is told of once, and so is its module's name" {
	copy_root x86_64-6.1 root proc/modules proc/sys
	ask 1 resolve status --root root ffffffffc046e004 ffffffffc046e008
	same "$(grep -o demo_late <<<"$stderr")" demo_late
}

@test "the root's System.map names the kernel of a recording" {
	new_kernel
	mkdir root/boot
	cp System.map root/boot/System.map-6.12.0
	ask 0 resolve symbol,offset --root root --perf perf.data ffffffff81600044
	rows "start_kernel 0x4"
}

@test "a named file is compared with the build ID in sysfs, not with the installed file" {
	strace -o /dev/null true || skip "strace cannot run here"
	cp "$OLD_FILES/demo.ko" named.ko
	ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=open,openat \
		"$KMODMAP" map --root "$OLD" named.ko >table
	grep -q 0xffffffffc04602d0 table
	same "$(grep -o '[a-z_-]*\.ko[.a-z]*' trace)" named.ko
}

@test "one address opens one module file, once, where sysfs or kallsyms places it" {
	strace -o /dev/null true || skip "strace cannot run here"
	copy_root arm64-6.12 with-kallsyms lib proc
	for root in with-kallsyms "$ROOTS/arm64-6.12"; do
		ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=open,openat \
			"$KMODMAP" resolve --root "$root" ffffa8732b51d04c ffffa8732b51d050
		same "$(grep -o '[a-z_-]*\.ko[.a-z]*' trace)" demo-lib.ko.xz
	done
}
