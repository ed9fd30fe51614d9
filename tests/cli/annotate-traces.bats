#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2153 # the loaded files set ROOT and ROOTS
load common
load annotate

BURN='{{ demo_burn+0x4/0xa0 [demo]}}'
# The byte before demo_show is the last of demo_oops.
EXACT='{{ demo_set_action+0x0/0x80 [demo]}}'
RETURN='{{ demo_set_spin+0x60/0x60 [demo]}}'

shapes() {
	cat <<END
WARNING: CPU: 1 PID: 77 at drivers/demo/rx.c:88 0xffffffffc04601e0$EXACT
WARNING: drivers/demo/rx.c:88 at 0xffffffffc04601e0$EXACT, CPU#1: demod/77
BUG: unable to handle page fault for address: ffffffffc0463010{{ demo_seed+0x0/0x8 [demo]}}
BUG: unable to handle page fault for address: ffffffff81963f14
Unable to handle kernel paging request at virtual address ffffffffc04601e0$EXACT
Workqueue: events 0xffffffffc04601e0$EXACT
RIP: 0010:0xffffffffc04600e4$BURN
RIP: 0010:[<ffffffffc04601e0>]  [<ffffffffc04601e0>]$EXACT
EIP is at 0xffffffffc04601e0$EXACT
pc : 0xffffffffc04600e4$BURN
lr : 0xffffffffc04601e0$RETURN
Call Trace:
 <TASK>
 0xffffffffc04601e0$RETURN
 ? 0xffffffffc04601e0$RETURN
 0xffffffff81963f14{{ vfs_write+0x4/0x3f0}}
 0xffffffffc04601e0$EXACT (P)
 [<ffffffffc04601e0>]$RETURN
 [<ffffffffc04601e0>] ? 0xffffffffc04601e0$RETURN
([<ffffffffc04601e0>] 0xffffffffc04601e0$RETURN)
[c000000012343a00] [ffffffffc04601e0] 0xffffffffc04601e0$RETURN (unreliable)
 </TASK>
---[ end trace ffffffffc04600e4 ]---
Function entered at [<ffffffffc04600e4>]$BURN from [<ffffffffc04601e0>]$RETURN
Function entered at [<ffffffffc04601e0>]$RETURN from [<ffffffffc04600e4>]$BURN
Function entered at [<ffffffffc04601e0>]$EXACT from [<ffffffffc04600e4>]$BURN
PC is at 0xffffffffc04601e0$EXACT
pc : [<ffffffffc04601e0>]$EXACT    lr : [<ffffffffc04601e0>]$RETURN    psr: 60000013
NIP [ffffffffc04601e0] 0xffffffffc04601e0$EXACT
LR [ffffffffc04601e0] 0xffffffffc04601e0$RETURN
epc : ffffffffc04601e0$EXACT ra : ffffffffc04601e0$RETURN sp : ffffffffc04601e0
epc   : ffffffffc04601e0 0xffffffffc04601e0$EXACT
Krnl PSW : ffffffffc04600e4 ffffffffc04601e0 (0xffffffffc04601e0$EXACT)
 [<ffffffffc04601e0>] 0xffffffffc04601e0$EXACT
@[
    0xffffffffc04601e0$EXACT
    demo_burn+76
    0xffffffffc04601e0$RETURN
]: 42
@[
    ffffffffc04601e0$EXACT
    ffffffffc04601e0$RETURN
]: 1
modprobe-90  [000] ....  812.345678: 0xffffffffc04601e0$EXACT <-0xffffffffc04601e0$RETURN
 1)   0.412 us    |    0xffffffffc04601e0$EXACT();
 1)               |    0xffffffffc04601e0$EXACT() {
 => 0xffffffffc04600e4$BURN
[<0>] 0xffffffffc04600e4$BURN
END
}

lookalikes() {
	cat <<'END'
RAX: ffffffffc04600e4 RBX: ffffffffc04600e4 RCX: 0000000000000005
RSP: 0018:ffffffffc04600e4 EFLAGS: 00000246
CR2: ffffffffc04600e4
PC: 0xffffffffc04600e4:
LR (0xffffffffc04600e4 to 0xffffffffc04601e4):
x29: ffffffffc04600e4 x28: ffffffffc04600e4 x27:
 ffffffffc04600e4
Stack:
 ffffffffc04600e4 ffffffffc04600e4 ffffffffc04600e4
 ffffffffc04600e4
Code: Unable to access opcode bytes at 0xffffffffc04600e4.
Krnl Code: ffffffffc04600e4: ec280004007c	cgij	%r2,0,8,ffffffffc04600e4
           >ffffffffc04600e4: 07fe		bcr	15,%r14
watchdog: BUG: soft lockup - CPU#1 stuck for 26s! [demod:77]
Modules linked in: demo(OE+) demo_lib(O) demo_old(-) [last unloaded: demo_x(O)]
demo 20480 0 - Live 0xffffffffc0460000 (OE)
demo 20480 0 - Live 0x0000000000000000
demo_lib               16384  2 demo,demo_old
ffffffffc04600e0 t demo_burn	[demo]
0xffffffffc0460000-0xffffffffc0466000   24576 pages=5 vmalloc N0=5
demod-77  [001] ....  812.345678: demo_burn <-demo_set_spin
END
}

@test "each shape of a trace" {
	quietly_rewrites < <(shapes)
}

@test "what only looks like a frame passes through" {
	quietly_rewrites --lines --replace --demangle < <(lookalikes)
}

@test "any stack of prefixes" {
	for prefix in '[  812.345678] ' '<4>[  812.345678][ T1234] ' '4,1021,812345678,-;' \
		'> > Mar 03 10:15:02 host1 kernel: ' '[Mon Mar  3 10:15:02 2025] ' '	' \
		'Mon Mar  3 10:15:02 2025 kern.warn kernel: [  812.345678][    C3] ' \
		'kern  :warn  : ' '2025-03-03T10:15:02,345678+00:00 ' '2025-03-03 10:15:02.345Z ' \
		'JD> ' '| ' ': ' '# ' '+' 'vm-1  | ' 'boot.log:1021:[  812.345678] ' \
		"[$(printf %60s 812.345678)] "; do
		quietly_rewrites < <({ shapes && lookalikes; } | sed "s/^/$prefix/")
	done
}

@test "what a trace's heading has before it is a prefix, whatever its numbers" {
	for prefix in '[  650.2] (@)[47@:mount]' 'node@/tty: ' '[650.2] [@:   mount: 4711] '; do
		quietly_rewrites <<END
${prefix//@/1}Call trace:
${prefix//@/12} 0xffffffffc04601e0$RETURN
${prefix//@/3} ? 0xffffffffc04601e0$RETURN
END
	done
}

@test "a frame that was cut or wrapped gets no line" {
	for end in '0x6>' '0x6c/0x8>' '0x6c/0x80 [de' $'0x6\nc/0x80 [demo]' '0x6...'; do
		LEFT=1 quietly_rewrites --lines <<<"[  1.0]  demo_set_action+$end"
		warned_once 'cut or wrapped'
	done
}

@test "code in a line of no known shape draws a hint, and data does not" {
	LEFT=2 quietly_rewrites <<'END'
the handler was 0xffffffffc04600e4, I think
handler ffffffffc04600e4 is stuck
its buffer is 0xffffffffc0463011
END
	warned_once 'given:1: 0xffffffffc04600e4 .*--all'
}

@test "the kernel's frames name the debug package that their lines need" {
	mkdir empty
	for pair in 6.1.0-50-amd64:linux-image-6.1.0-50-amd64-dbg 6.8.0-9-generic:generic-dbgsym \
		5.14.0-70.el9.x86_64:kernel-debuginfo-5.14.0-70.el9.x86_64 '7.0.0:debug package of 7.0.0'; do
		ROOT=empty LEFT=2 quietly_rewrites --lines <<END
CPU: 1 PID: 308 Comm: sh Not tainted ${pair%:*} #1
 vfs_write+0x4/0x3f0
 ksys_write+0x4/0xf0
END
		warned_once "${pair#*:}, or"
	done
}

@test "one cause gives one line, however many modules it touches" {
	bare_root x86_64-6.1 root
	frames=$' demo_burn+0x4/0xa0 [demo]\n demo_lib_work+0x4/0x20 [demo_lib]\n demo_warn+0xf/0x16 [demo]'
	ROOT=root LEFT=3 quietly_rewrites --lines <<<"$frames"
	warned_once 'demo: no debug data.*(likewise for demo_lib)$'
	rm -r root/lib
	ROOT=root LEFT=3 quietly_rewrites --lines <<<"$frames"
	warned_once 'no file for demo.*--module-file.*(likewise for demo_lib)$'
	"$KMODMAP" map --root root 2>messages || :
	warned_once 'no file for'
	warned_once 'likewise for [a-z_]*, '
}

@test "a live filter says why frames stay bare before its input ends" {
	coproc FILTER { "$KMODMAP" annotate --root "$ROOT" 2>&1 >/dev/null 3>&-; }
	pid=$FILTER_PID input=${FILTER[1]}
	echo 'pc : 0xffffffffdead0000' >&"$input"
	until [[ ${line-} == *'1 frame is left'* ]]; do
		read -r -t 60 line <&"${FILTER[0]}"
	done
	exec {input}>&-
	wait "$pid"
}

@test "dropwatch's address is named where its own name is far off" {
	quietly_rewrites <<<"2 drops at _end+1ffc02b8990 (0xffffffffc04601e0$RETURN) [software]"
}

@test "the colours of dmesg" {
	quietly_rewrites < <({ shapes && lookalikes; } | sed -E 's/^([^:]*)(: .*)/\x1b[33m\1\x1b[0m\2/
		s/.*/\x1b[32m[  812.345678] \x1b[0m\x1b[1m&\x1b[0m/')
}

@test "CRLF, a byte order mark, upper-case hex and spaces for tabs" {
	quietly_rewrites < <(printf '\xef\xbb\xbf' && { shapes && lookalikes; } | expand |
		sed -E 's/ffffffff[0-9a-f]{8}/\U&/g; s/$/\r/')
}

@test "a blank line after every line" {
	quietly_rewrites < <({ shapes && lookalikes; } | sed G)
}

@test "no-break spaces, as from a web page" {
	quietly_rewrites < <(shapes | sed -E ':again; s/^(([^{]|\{\{[^}]*\}\})*) /\1\xc2\xa0/; t again')
}

@test "an address that has its name, or has none, is left alone" {
	LEFT=2 quietly_rewrites <<END
 [<ffffffffc04600e4>] demo_burn+0x4/0xa0 [demo]
 [<ffffffffc04600e4>] ? :demo:demo_burn+0x4/0xa0
[<ffffffffc04600e4>] (demo_burn [demo]) from [<ffffffffc0460184>] (demo_set_spin+0x4/0x60 [demo])
NIP [ffffffffc04600e4] demo_burn+0x4/0xa0 [demo]
    ffffffffc04600e4 demo_burn+4
 0xffffffffdead0000
modprobe-90  [000] ....  812.345678: $(cat "$ROOT/sys/module/demo/sections/.init.text") <-do_one_initcall
END
}

@test "a real warning and oops, stripped back to addresses, get the kernel's own words" {
	frame='(demo_[a-z_]+)\+(0x[0-9a-f]+)/0x[0-9a-f]+ \[demo[a-z_]*\]'
	for name in "${ALL_ROOTS[@]}"; do
		sed -n '/cut here/,$p' "$ROOTS/$name/dmesg.txt" | while IFS= read -r line; do
			if [[ $line =~ $frame ]]; then
				said=${BASH_REMATCH[0]}
				address=$(address_of "$name" "${BASH_REMATCH[@]:1}")
				line=${line/"$said"/"$address{{ $said}}"}
			fi
			echo "$line"
		done >stripped
		[ "$(grep -c '{{' stripped)" -ge 7 ]
		ROOT=$ROOTS/$name quietly_rewrites <stripped
	done
}

@test "a real log stays as it is, and --lines agrees with its own headline" {
	for name in "${ALL_ROOTS[@]}"; do
		root=$ROOTS/$name
		"$KMODMAP" annotate --root "$root" "$root/dmesg.txt" 2>messages | cmp - "$root/dmesg.txt"
		same "$(grep -c . messages) $(grep -c -- --lines messages)" "1 1"
		"$KMODMAP" annotate --lines --root "$root" "$root/dmesg.txt" >once
		grep -q 'WARNING: .* at \([^ ]*\) demo_warn[^ ]* \[demo\] at \1$' once
		"$KMODMAP" annotate --lines --root "$root" once | cmp - once
	done
}

@test "--lines gives a caller the line of its call" {
	call='{{ at /usr/src/demo/demo-main.c:106}}'
	warn='{{ at /usr/src/demo/demo-main.c:82}}'
	LEFT=2 quietly_rewrites --lines <<END
RIP: 0010:demo_warn+0xf/0x16 [demo]$warn
 ? demo_set_action+0x6c/0x80 [demo]$call
 demo_set_action+0x6c/0x80 [demo 389e4eb3cc69a4dd4e7c5992d9bbf1125b5c149c]$call
 [<ffffffffc046024c>] :demo:demo_set_action+0x6c/0x80$call
 0xffffffffc046024c{{ demo_set_action+0x6c/0x80 [demo]}}$call
[<ffffffffc046026f>] (demo_warn+0xf/0x16 [demo]$warn) from [<ffffffffc046024c>] (demo_set_action+0x6c/0x80 [demo]$call)
 demo_warn [demo] from demo_set_action+0x6c/0x80 [demo]$call
 => demo_set_action+0x6c/0x80 [demo] <ffffffffc046024c>$call
 vfs_write+0x4/0x3f0
@[
    demo_warn+15$warn
    demo_set_action+108$call
    demo_step+4
]: 42
unknown prefix/Call Trace:
unknown prefix/ demo_set_action+0x6c/0x80 [demo]$call
unknown prefix/RIP: 0010:demo_warn+0xf/0x16 [demo]$warn
END
}

@test "--inlines puts the chain on the same line" {
	run -0 --separate-stderr "$KMODMAP" annotate --inlines --root "$ROOT" "$ROOT/perf/spin.script"
	same "${#lines[@]}" "$(grep -c . "$ROOT/perf/spin.script")"
	grep -Eq ' at [^ ]+:[0-9]+ in [a-z_]+, inlined at [^ ]+:[0-9]+ in demo_spin$' <<<"$output"
}

@test "a frame of another build gets no line, and one warning" {
	for tail in '0x90 [demo]' '0x80 [demo 0123456789abcdef0123456789abcdef01234567]'; do
		rewrites --lines < <(printf ' demo_set_action+0x6c/%s\n' "$tail" "$tail")
		warned_once 'given:.*another build of demo'
	done
}

@test "a log in a format that is not unpacked gets a message" {
	printf 'BZh91AY&SY\1\2\n' >bzip2
	printf '\4"M\30\1\2\n' >lz4
	printf 'PK\3\4\1\2\n' >zip
	for packer in bzip2 lz4 zip; do
		run -2 "$KMODMAP" annotate --root "$ROOT" $packer
		same "$output" "kmodmap: $packer: packed with $packer; unpack it first, as only gzip, xz and zstd are read"
	done
}

@test "a signed arm64 return address" {
	address=$(address_of arm64-6.12 demo_lib_call 0x20)
	ROOT=$ROOTS/arm64-6.12 rewrites <<<"lr : 0x5a9c${address:6}{{ demo_lib_call+0x20/0xf88 [demo_lib]}}"
	warned_once "pointer authentication"
}

@test "--demangle" {
	name='{-_RNvCs1a2b3c_4demo7receive-}{{demo::receive}}'
	rewrites --demangle --lines <<END
 $name+0x20/0xe0 [demo]
 [<ffffffffc04600e4>] $name+0x20/0xe0 [demo]
	ffffffffc04600e4 $name+0x4 ([demo])
demod-77  [001] ....  812.345678: $name <-_Rest
 <demo::Port as core::Drop>::demo_burn+0x4/0xa0 [demo]
	    aaaaea93dd34 _RNvCs1a2b3c_4demo7receive+0x4 (/usr/bin/app)
END
}

@test "control characters in a file's names are escaped" {
	bare_root x86_64-6.1 root
	LC_ALL=C sed -i 's/demo_burn/de\x1b[ \n\x9brn/g' root/lib/modules/*/extra/demo.ko
	ROOT=root quietly_rewrites <<'END'
 0xffffffffc04600e4{{ de\x1b\x5b\x20\x0a\x9brn+0x4/0xa0 [demo]}}
 [<ffffffffc04600e4>]{{ de\x1b\x5b\x20\x0a\x9brn+0x4/0xa0 [demo]}}
END
}

@test "NULs, lone CRs, invalid UTF-8, over-long lines and a missing last newline pass through" {
	quietly_rewrites < <(
		printf 'a\0b \xff\xfe\n\0 0xffffffffc04600e4%s\n' "$BURN"
		printf '\r 0xffffffffc04600e4%s\r 0xffffffffc04600e4%s\r\r\n' "$BURN" "$BURN"
		head -c 3000000 /dev/zero | tr '\0' x
		printf ' RIP: 0xffffffffc04600e4\n 0xffffffffc04600e4%s' "$BURN"
	)
}

@test "a long line with no blanks, or with many prefixes, takes no time to speak of" {
	for piece in '[<ffffffffdead0000>]' '00000000,' 'kernel: 1 1 ' 'a[1.1]' '[1.1]a-'; do
		yes "$piece" | tr -d '\n' | head -c 1000000
		echo ')'
	done >given
	# When each word searched the rest of its line, this took minutes.
	(ulimit -t 60 && "$KMODMAP" annotate --root "$ROOT" given) | cmp - given
}

@test "UTF-16 comes out as UTF-8" {
	printf 'pc : 0xffffffffc04600e4\r\n' | iconv -t UTF-16 >given
	same "$("$KMODMAP" annotate --root "$ROOT" given)" \
		$'pc : 0xffffffffc04600e4 demo_burn+0x4/0xa0 [demo]\r'
}

@test "it answers each line before it waits for the next" {
	coproc FILTER { "$KMODMAP" annotate --root "$ROOT" 3>&-; }
	pid=$FILTER_PID input=${FILTER[1]}
	for offset in 4 8; do
		echo "pc : 0xffffffffc04600e$offset" >&"$input"
		read -r -t 60 line <&"${FILTER[0]}"
		same "$line" "pc : 0xffffffffc04600e$offset demo_burn+0x$offset/0xa0 [demo]"
	done
	exec {input}>&-
	wait "$pid"
}

@test "messages that ran together get a source line once, and never a longer number" {
	quietly_rewrites --lines <<END
RIP: 0010:demo_warn+0xf/0x16 [demo]{{ at /usr/src/demo/demo-main.c:82}}/CR2: 0
RIP: 0010:demo_warn+0xf/0x16 [demo]17 more
END
}

@test "an added function name never takes on an offset from garbled text" {
	quietly_rewrites --inlines <<<'address ffffffffc046028b is demo_cold+0x4+0x28 [demo]'
}

@test "only a faulting address is named as a module's data" {
	LEFT=4 quietly_rewrites <<'END'
BUG: unable to handle page fault for address: ffffffffc0463011{{ demo_seed+0x1/0x8 [demo]}}
 ? 0xffffffffc0463011
modprobe-90  [000] ....  812.345678: 0xffffffffc0463011 <-do_one_initcall
     3.10%  sh  [unknown]  [k] 0xffffffffc0463011
	ffffffffc0463011 [unknown] ([demo])
END
}
