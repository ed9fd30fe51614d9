#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2153 # the loaded files set ROOT and ROOTS
load common
load annotate

BURN='{{ demo_burn+0x4/0xa0 [demo]}}'

# Each of these lines puts demo at ffffffffc0a12000.
BASES=(
	'demo 20480 0 - Live 0xffffffffc0a12000 (OE)'
	' [<ffffffffc0a122d4>] demo_spin+0x4/0xd30 [demo]'
	' => demo_spin+0x4/0xd30 [demo] <ffffffffc0a122d4>'
	" 0xffffffffc0a120e4 [demo@ffffffffc0a12000+0x5000]$BURN"
	'swapper 0 [000] 0.000000: PERF_RECORD_MMAP -1/0: [0xffffffffc0a12000(0x5000) @ 0]: x [demo]'
	'PERF_RECORD_MMAP2 -1/0: [0xffffffffc0a12000(0x5000) @ 0 <0123abcd>]: r-xp /lib/demo.ko'
)

@test "a base that differs rules out the root's addresses, for the earlier lines too" {
	for base in "${BASES[@]}"; do
		rewrites <<END
pc : 0xffffffffc04600e4
$base
pc : 0xffffffffc0a120e4$BURN
pc : 0xffffffffc04600e4
pc : 0xffffffffc0459044
pc : 0xffffffff81963f14
demo_lib 16384 1 demo, Live 0xffffffffc0a02000 (OE)
pc : 0xffffffffc0a02044{{ demo_lib_work+0x4/0x20 [demo_lib]}}
END
		warned_once 'given:2: .*another boot: demo is at 0xffffffffc0a12000, not 0xffffffffc0460000'
	done
}

@test "a root with no bases, or hidden ones, takes the text's" {
	copy_files x86_64-6.1 files proc/sys
	bare_root x86_64-6.1 hidden
	sed -i 's/0x[0-9a-f]*/0x0000000000000000/' hidden/proc/modules
	for root in files hidden; do
		for base in "${BASES[@]}"; do
			ROOT=$root quietly_rewrites < <(printf '%s\n' "$base" "pc : 0xffffffffc0a120e4$BURN")
		done
	done
}

@test "bases that agree change nothing, and outlive one that does not" {
	quietly_rewrites <<END
demo 20480 0 - Live 0xffffffffc0460000 (OE)
 [<ffffffffc0459044>] demo_lib_work+0x4/0x20 [demo_lib]
pc : 0xffffffff81963f14{{ vfs_write+0x4/0x3f0}}
END
	rewrites <<END
pc : 0xffffffffc0a02044{{ demo_lib_work+0x4/0x20 [demo_lib]}}
demo 20480 0 - Live 0xffffffffc0460000 (OE)
pc : 0xffffffff81963f14
demo_lib 16384 1 demo, Live 0xffffffffc0a02000 (OE)
pc : 0xffffffffc04600e4$BURN
END
	warned_once 'given:4: .*another boot'
}

@test "a text that spans two boots keeps no base of the first" {
	rewrites <<END
demo 20480 0 - Live 0xffffffffc0a12000 (OE)
demo_lib 16384 1 demo, Live 0xffffffffc0a02000 (OE)
demo 20480 0 - Live 0xffffffffc0b12000 (OE)
pc : 0xffffffffc0b120e4$BURN
pc : 0xffffffffc0a02044
END
	warned_once 'another boot'
}

@test "other contradictions" {
	for line in '	ffffffffc0459044 [unknown] ([demo])' \
		'	ffffffffc0a12044 demo_show+0x4 (/lib/modules/6.1.0-50-amd64/extra/demo.ko)' \
		'	ffffffffc0459044 [unknown] ([not_loaded])' \
		'not_loaded 16384 0 - Live 0xffffffffc0459000' \
		' [<ffffffff95963f14>] vfs_write+0x4/0x3f0' \
		'PERF_RECORD_MMAP -1/0: [0xffffffff95600000(0xe00000) @ 0xffffffff95600000]: x [kernel.kallsyms]_text' \
		'CPU: 1 PID: 308 Comm: sh Tainted: G           OE      6.1.0-49-amd64 #1  Debian' \
		'CPU: 1 PID: 308 Comm: sh Not tainted 6.1.0-49-amd64 #1'; do
		rewrites < <(printf '%s\n' "$line" 'pc : 0xffffffffc04600e4' "$line")
		warned_once 'given:1: .*another boot'
	done
}

@test "another release's frames get no lines from this one's files" {
	rewrites --lines <<'END'
CPU: 1 PID: 308 Comm: sh Not tainted 6.1.0-49-amd64 #1
RIP: 0010:demo_warn+0xf/0x16 [demo]
END
	warned_once 'the release is 6.1.0-49-amd64, not 6.1.0-50-amd64'
}

@test "a hashed base or address is not used" {
	quietly_rewrites <<END
 0xffffffffc04600e4 [demo@000000005e1f37a9+0x5000]$BURN
 0xffffffffc04600e4 [demo@000000005e1f3000+0x5000]$BURN
    [<000000005e1f30e4>] demo_burn+0x4/0xa0 [demo]
 0xffffffffc04600e4$BURN
END
}

@test "an over-long map may put its module's name on another's code" {
	# demo_late's size counts its data too, and so reaches past demo's base. Then comes data.
	ROOT=$ROOTS/x86_64-6.12 LEFT=1 quietly_rewrites <<'END'
	ffffffffc027b3f4 {-[unknown]-}{{demo_spin+0x4}} ([demo_late])
	ffffffffc027f122 [unknown] ([demo])
	ffffffffc027b3f4 {-[unknown]-}{{demo_spin+0x4}} ([demo])
END
}

@test "on s390 a mapping starts at .text" {
	text=$(cat "$ROOTS/s390x-6.12/sys/module/demo/sections/.text")
	copy_files s390x-6.12 files boot proc/sys
	for root in "$ROOTS/s390x-6.12" files; do
		ROOT=$root quietly_rewrites <<END
PERF_RECORD_MMAP -1/0: [$text(0x3000) @ 0]: x [demo]
	     3ff7e7544de {-[unknown]-}{{demo_warn+0x6}} ([demo])
END
	done
}

@test "the file of a --load outlives its base" {
	mkdir empty
	ROOT=empty rewrites --load "$ROOTS/x86_64-6.1/lib/modules/6.1.0-50-amd64/extra/demo.ko@0x1000000" <<END
${BASES[0]}
pc : 0xffffffffc0a120e4$BURN
END
	warned_once 'another boot'
}

@test "unnamed frames get one hint if nothing gives a base" {
	copy_root x86_64-6.1 files lib/modules
	for frame in 'pc : 0xffffffffc04600e4' $'\tffffffffc04600e4 [unknown] ([unknown])'; do
		ROOT=files rewrites < <(printf '%s\n' "$frame" "$frame")
		warned_once 'given:1: .*--perf.*--proc-modules'
		same "$(wc -l <messages)" 1
	done
}

@test "user space, and the tag that bcc gives the kernel, draw no hint" {
	copy_root x86_64-6.1 files lib/modules
	ROOT=files LEFT=1 quietly_rewrites --lines <<'END'
RIP: 0033:0x7f31c0a4e829
EIP: 0xb7f3a549
pc : 0000ffff8a2c41f0
#1  0x00007f31c0a4e829 in ?? ()
	    7f31c0a4e829 [unknown] ([unknown])
        vfs_write+0x6c [kernel]
END
}

@test "an oops's own release picks the tree, also for the headline above it" {
	copy_root x86_64-6.12 root lib/modules proc/modules proc/sys
	copy_root x86_64-6.1 root lib/modules usr
	ROOT=root rewrites --lines <<'END'
WARNING: CPU: 1 PID: 308 at demo-main.c:82 demo_warn+0xf/0x16 [demo]{{ at /usr/src/demo/demo-main.c:82}}
CPU: 1 PID: 308 Comm: sh Not tainted 6.1.0-50-amd64 #1
END
	same "$(grep -vc rebuilt messages) $(grep -c 'the release is 6.1.0-50-amd64' messages)" '1 1'
	# One write, so that both lines have arrived when the first is read.
	dd if=given status=none | "$KMODMAP" annotate --root root --lines | diff expected -
}

# A root with nothing but a System.map, in which start_kernel is at ffffffff81000040.
new_packaged_kernel() {
	mkdir -p root/boot root/lib/modules/6.12.0
	printf 'ffffffff81000%s\n' '000 T _text' '040 T start_kernel' '060 t rest' '100 T _etext' \
		>root/boot/System.map-6.12.0
}

START='{{ start_kernel+0x4/0x20}}'
REPORT='Oops: CPU: 1 PID: 308 Comm: sh Not tainted 6.12.0 #1'

@test "Kernel Offset holds for the earlier lines of its boot, and for no other" {
	new_packaged_kernel
	ROOT=root rewrites <<END
[ 50.1] $REPORT
[ 50.1] RIP: 0010:0xffffffff81200044
[  9.0] $REPORT
[  9.0] RIP: 0010:0xffffffff81200044$START
[  9.1] Kernel Offset: 0x200000 from 0xffffffff81000000 (relocation range: 0xffffffff80000000-0xffffffffbfffffff)
[  0.0] Linux version 6.12.0 (me@host) #1
[ 20.0] RIP: 0010:0xffffffff81200044
[ 20.0] RIP: 0010:0xffffffff81000044$START
[ 20.1] Kernel Offset: disabled
[ 30.0] $REPORT
[ 30.0] RIP: 0010:0xffffffff81000044
END
	run ! grep 'another boot' messages
	xz <given >given.xz
	"$KMODMAP" annotate --root root given.xz | diff expected -
	"$KMODMAP" annotate --root root <given | diff expected -
}

@test "from a pipe Kernel Offset names only later frames, and a message says so" {
	new_packaged_kernel
	printf '%s\n' "$REPORT" ' 0xffffffff81200044' 'Kernel Offset: 0x200000 from 0xffffffff81000000' \
		' 0xffffffff81200044' | "$KMODMAP" annotate --root root >actual 2>messages
	same "$(grep -n start_kernel actual)" '4: 0xffffffff81200044 start_kernel+0x4/0x20'
	warned_once 'input:3: .*above this line stay unnamed.*as a file'
}

@test "a Kernel Offset that is not the root's shows another boot, from its first line" {
	text=$(address_of x86_64-6.1 _text)
	offset=$(printf '%#x' $((text - 0xffffffff81000000)))
	quietly_rewrites < <(printf '%s\n' "pc : 0xffffffffc04600e4$BURN" \
		"Kernel Offset: $offset from 0xffffffff81000000")
	rewrites < <(printf '%s\n' 'pc : 0xffffffffc04600e4' 'Kernel Offset: 0x2a000000 from 0xffffffff81000000')
	warned_once 'given:2: .*another boot'
}

CPU_LINE='CPU: 1 PID: 308 Comm: sh Not tainted 6.1.0-50-amd64 #1'

@test "a frame in a module that its report does not list shows another boot" {
	for list in 'demo_lib(OE)' '' $'demo_late\n demo_lib' \
		"demo_late $(seq -s ' ' -f 'mod%g' 20) demo_lib" "$(seq -s ' ' -f 'mod%g' 20)"; do
		rewrites <<END
WARNING: CPU: 1 PID: 308 at 0xffffffffc04600e4
Modules linked in: $list
$CPU_LINE
RIP: 0010:0xffffffffc04600e4
END
		warned_once 'given:1: .*another boot.* demo at .* in line 2 lacks it'
	done
	rewrites <<END
Oops: 0002 [#1] SMP
$CPU_LINE
RIP: 0010:0xffffffffc04600e4
 </TASK>
Modules linked in: demo_lib(OE)
CR2: 0000000000000000
END
	warned_once 'given:3: .*another boot'
}

@test "a list that may have been shortened contradicts nothing" {
	for list in 'demo_late ...' 'demo_late de>' 'demo_late [snip] demo_lib' $'demo_late\n[...]' \
		$'demo_late\neth0: link up' "demo_late $(seq -s ' ' -f 'mod%g' 20) de" $'demo_late\n\n demo(OE)' \
		$'demo_late de\nmo demo_lib' 'ext4 [last unloaded: demo(OE)]'; do
		quietly_rewrites <<END
Modules linked in: $list
$CPU_LINE
RIP: 0010:0xffffffffc04600e4$BURN
END
	done
}

@test "once a module was unloaded, a frame in an unlisted one is no sign of another boot" {
	rewrites <<END
Modules linked in: demo_lib(OE) [last unloaded: other]
$CPU_LINE
RIP: 0010:0xffffffffc04600e4
lr : 0xffffffffc0459044{{ demo_lib_work+0x4/0x20 [demo_lib]}}
END
	run ! grep 'another boot' messages
}

@test "a list says nothing of other reports, as modules come and go" {
	for between in '---[ end trace 0000000000000000 ]---' ' </TASK>' "$CPU_LINE" '[ 90.1] x' \
		'BUG: KASAN: use-after-free' 'INFO: task sh:308 blocked for more than 120 seconds.'; do
		quietly_rewrites <<END
pc : 0xffffffffc04600e4$BURN
[ 10.1] watchdog: BUG: soft lockup - CPU#1 stuck for 22s!
[ 10.1] Modules linked in: demo_lib(OE)
[ 10.1] $CPU_LINE
$between
pc : 0xffffffffc04600e4$BURN
END
	done
}

@test "a stale word that points into an unlisted module stays unnamed, with no alarm" {
	quietly_rewrites --all <<END
Modules linked in: demo_lib(OE)
$CPU_LINE
RAX: ffffffffc04600e4 RBX: ffffffffc0459044{{ demo_lib_work+0x4/0x20 [demo_lib]}}
END
}

BANNER='Linux version 6.1.0-50-amd64 (me@host) #1'

@test "a base holds for its own boot alone" {
	copy_root x86_64-6.1 files lib/modules proc/sys
	for end in "$BANNER" '-- Reboot --' '-- Boot 5f0c2a7d9b3e4c18a6d1e0f2b4c69788 --' '[ 2.0] up'; do
		ROOT=files rewrites <<END
[ 90.0] pc : 0xffffffffc0a120e4$BURN
[ 90.0] ${BASES[1]}
$end
pc : 0xffffffffc0a120e4
END
		warned_once '1 frame is left.* given:4: nothing says where'
	done
}

@test "the inputs describe the last boot of a log, unless an earlier one agrees with them" {
	LEFT=1 quietly_rewrites <<END
pc : 0xffffffffc04600e4
$BANNER
pc : 0xffffffffc04600e4$BURN
END
	warned_once 'several boots.* line 2;'
	for sign in ' [<ffffffffc0459044>] demo_lib_work+0x4/0x20 [demo_lib]' \
		'Kernel Offset: 0x600000 from 0xffffffff81000000'; do
		LEFT=1 quietly_rewrites <<END
pc : 0xffffffffc04600e4$BURN
$sign
$BANNER
pc : 0xffffffffc04600e4
END
		warned_once 'several boots.* line 1;'
	done
}

@test "in a pipe the inputs serve no boot after the one that they have named" {
	coproc FILTER { "$KMODMAP" annotate --root "$ROOT" 2>messages 3>&-; }
	pid=$FILTER_PID input=${FILTER[1]}
	for expected in 'pc : 0xffffffffc04600e4 demo_burn+0x4/0xa0 [demo]' "$BANNER" 'pc : 0xffffffffc04600e4'; do
		echo "${expected% demo_burn*}" >&"$input"
		read -r -t 60 line <&"${FILTER[0]}"
		same "$line" "$expected"
	done
	exec {input}>&-
	wait "$pid"
	warned_once 'several boots'
}

@test "the kernel's clock is found behind other brackets, and in /dev/kmsg" {
	for form in '[2024-01-01 10:00:00] [%d.000000] ' 'kernel[0]: [%d.000000] ' '4,900,%d000000,-;'; do
		# shellcheck disable=SC2059 # it is a format
		printf "$form [<ffffffffc04602d4>]\n" 100 10 >log
		"$KMODMAP" annotate --root "$ROOTS/x86_64-6.1" log >annotated
		same "$(grep -n demo_spin annotated | cut -d: -f1)" 2
	done
}

@test "--load vouches for its file in one boot of a log alone" {
	mkdir empty
	frame=' [<ffffffffc04600e4>] demo_burn+0x4/0xa0 [demo]'
	load=(--load "$ROOTS"/x86_64-6.1/lib/modules/6.1.0-50-amd64/extra/demo.ko@ffffffffc0460000)
	printf '%s\n' "$frame" ' [<ffffffffc04602d4>]' >one
	{ cat one && echo '-- Reboot --' && cat one; } >two
	for case in one:0 two:1; do
		"$KMODMAP" annotate --root empty "${load[@]}" "${case%:*}" >annotated 2>messages
		same "$(sed -n 2p annotated)" ' [<ffffffffc04602d4>] demo_spin+0x4/0xd30 [demo]'
		same "$(grep -c 'answers are assumed' messages)" "${case#*:}"
	done
}

@test "a file that the inputs refute names nothing in the other boots of a log" {
	copy_root x86_64-6.1 root lib/modules proc
	printf '%s\n' "${BASES[1]}" 'pc : 0xffffffffc0a120e4' '-- Reboot --' 'pc : 0xffffffffc04600e4' >log
	"$KMODMAP" annotate --root root log >annotated
	same "$(grep -n demo_burn annotated | cut -d: -f1 | xargs)" '2 4'
	sed -i 's/^ffffffffc0460\(.\)\(.. . demo_set_action\)/ffffffffc0460f\2/' root/proc/kallsyms
	"$KMODMAP" annotate --root root log >annotated
	same "$(grep -n demo_burn annotated | cut -d: -f1 | xargs)" 4
}
