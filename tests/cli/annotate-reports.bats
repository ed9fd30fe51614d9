#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# The reports in scan/labels.c, written after the formats in the kernel's source and the tools'.
# shellcheck disable=SC2153 # the loaded files set ROOT and ROOTS
load common
load annotate
load inputs

# In these texts CALL is a return address and EXACT is an address to be taken as it is. Nothing is
# loaded at the last frame of the eight headlines.
reports() {
	cat <<'END'
BUG: KASAN: slab-out-of-bounds in CALL
BUG: KASAN: double-free or invalid-free in CALL
Allocated by task 88 on cpu 1 at 52.100000s:
 CALL
 CALL

Last potentially related work creation:
 CALL

 and is located at offset 32 in frame:
 EXACT

BUG: KMSAN: uninit-value in CALL
 CALL

Uninit was stored to memory at:
 CALL

BUG: KCSAN: data-race in CALL
BUG: KCSAN: data-race in CALL / CALL
write to 0xffff888104aa5000 of 4 bytes by interrupt on cpu 1:
 CALL
  +-> reordered to: CALL

BUG: KFENCE: invalid free in CALL
BUG: KFENCE: memory corruption in CALL
freed by task 88 on cpu 0 at 52.100000s (0.000123s ago):
 CALL

INFO: Allocated in CALL age=41 cpu=0 pid=88
	CALL
Freed in CALL age=41 cpu=0 pid=88
     12 CALL waste=96/8 age=1/20/41 pid=88 cpus=0
        CALL
      1 CALL age=41 pid=88 cpus=0
 slab kmalloc-8 start ffff888104aa5000 pointer offset 0 size 8 allocated at CALL
    CALL

  backtrace (crc 5d1e20aa):
    CALL
  backtrace:
    [<0000000071c0ffee>] CALL
    [<(____ptrval____)>] CALL
    [<        (ptrval)>] CALL

PFN 0x1267 type Movable Block 9 type Movable Flags 0x0()
 CALL

page last free pid 88 tgid 88 stack trace:
 CALL

ref_tracker: eth0@ffff888104aa5000 has 1/2 users at
     CALL

0xffffc900001a0000-0xffffc900001a5000   20480 CALL pages=4 vmalloc N0=4
0x(____ptrval____)-0x(____ptrval____)   20480 CALL pages=4 vmalloc N0=4
Kernel panic - not syncing: stack-protector: Kernel stack is corrupted in: CALL

-> #2 (&t->lock){+.+.}-{3:3}:
       CALL
   HARDIRQ-ON-W at:
                    CALL
 #1: ffff888104aa51c0 (&t->lock){+.+.}-{3:3}, at: CALL
   &t->lock     12     [<000000005e1f37a9>] CALL
caller is CALL
Stopper: multi_cpu_stop+0x0/0x110 <- CALL
XFS (sda1): Metadata CRC error detected at CALL, xfs_agf block 0x1
XFS (sda1): Internal error at line 9 of file a.c.  Caller CALL
  0)     4088      64   CALL

cat-201 [001] ..... 52.100: kmalloc: call_site=CALL ptr=00000000c0ffee00 bytes_req=8
cat-201 [001] ..... 52.100: kfree_skb: skbaddr=00000000c0ffee00 protocol=2048 location=CALL reason: NOT_SPECIFIED
cat-201 [001] d.... 52.100: irq_disable: caller=CALL parent=CALL
cat-201 [001] d.... 52.100: ipi_send_cpu: cpu=0 callsite=CALL callback=0x0
cat-201 [001] ..... 52.100: ext4_mark_inode_dirty: dev 8,1 ino 12 caller CALL
cat-201 [001] ..... 52.100: myretprobe: (CALL <- demo_lib_call)
cat-201 [001] ..... 52.100: rwmmio_read: CALL -> CALL width=32 addr=0xffffc900001a0000
3 drops at location CALL [software]
drop at: CALL

#7  CALL
#8  CALL in ?? ()
 #9 [ffffb00c4013bd10] (null) at CALL
 kthread from CALL
 demo_burn [demo] from CALL
 RP(r2): CALL
PR is at CALL

cat-201 [001] d.... 52.100: page_fault_kernel: address=0x10 ip=EXACT error_code=0x0
handlers:
[<0000000071c0ffee>] EXACT
[<0000000071c0ffef>] EXACT threaded [<0000000071c0fff0>] EXACT

 IAOQ[1]: EXACT
RPC: <EXACT>
#3  <signal handler called>
#4  EXACT in ?? ()
EXACT in ?? ()
 => demo_spin
WARNING: at EXACT, CPU#1: demod/77
END
	local headline
	for headline in 'BUG: KFENCE: use-after-free read in' ' IAOQ[0]:' '#0 ' 'CFI failure at' \
		'kernel BUG at' '--- interrupt: 300 at' 'NMI backtrace for cpu 1 skipped: idling at' \
		'watchdog: CPU 1 self-detected hard LOCKUP @'; do
		printf '%s EXACT\nIts stack:\n EXACT\npc : 0xffffffffdead0000\n' "$headline"
	done
}

# addr2line has the call that ends at this frame on line 106, and the next instruction on 111.
FRAME='demo_set_action+0x6c/0x80 [demo]'
CALL_LINE='{{ at /usr/src/demo/demo-main.c:106}}'
NEXT_LINE='{{ at /usr/src/demo/demo-main.c:111}}'

bare_reports() {
	reports | sed "s|CALL|0xffffffffc046024c{{ $FRAME}}$CALL_LINE|g
		s|EXACT|0xffffffffc046024c{{ $FRAME}}$NEXT_LINE|g"
}

@test "a bare address in a report gets the name and line of its call" {
	LEFT=8 quietly_rewrites --lines < <(bare_reports)
}

@test "a named one gets the line of its call" {
	LEFT=8 quietly_rewrites --lines < <(reports | sed "s|CALL|$FRAME$CALL_LINE|g; s|EXACT|$FRAME$NEXT_LINE|g")
}

@test "reports after the prefixes of dmesg and logcat" {
	for prefix in '[  812.345678][ T1234] ' '12-25 10:11:12.345     0     0 W         : ' \
		'2025-12-25 10:11:12.345     0     0 I kernel  : ' 'E/        (    0): ' \
		'12-25 10:11:12.345 W/kernel  (  412): ' 'Mar  3 10:15:02 host1 kernel: #011' \
		'kern: warning: [2025-03-03T10:15:02.123456789Z]: '; do
		LEFT=8 quietly_rewrites --lines < <(bare_reports | sed "s|^|$prefix|")
	done
}

@test "logcat makes a padded tag of a message's first words" {
	quietly_rewrites --lines <<END
12-25 10:11:12.345     0     0 E BUG     : KASAN: use-after-free in 0xffffffffc046024c{{ $FRAME}}$CALL_LINE
12-25 10:11:12.345     0     0 W RIP     : 0010:$FRAME$NEXT_LINE
END
}

@test "reports in colour" {
	LEFT=8 quietly_rewrites --lines < <(bare_reports | sed -E 's/^([^:{]*)(: .*)/\x1b[33m\1\x1b[0m\2/
		s/.*/\x1b[32m[  812.345678] \x1b[0m\x1b[1m&\x1b[0m/')
}

@test "what the kernel names without a label is a return address, but for probes and trace_printk" {
	quietly_rewrites --lines <<END
my_driver: reset requested by $FRAME$CALL_LINE on port 2
any prefix/ $FRAME$CALL_LINE
cat-201 [001] ..... 52.100: myprobe: ($FRAME$NEXT_LINE) arg1=0x0
cat-201 [001] ..... 52.100: $FRAME$NEXT_LINE: hello
cat-201 [001] ..... 52.100: $FRAME$NEXT_LINE <-$FRAME$CALL_LINE
cat-201 [001] 52.100: kmalloc: (demo_set_action+0x6c$CALL_LINE) call_site=0 ptr=0
END
}

@test "the frame below an interrupt's entry is where the CPU was" {
	LEFT=2 quietly_rewrites --lines <<END
Allocated by task 88:
 asm_sysvec_apic_timer_interrupt+0x16/0x20
 $FRAME$NEXT_LINE
 $FRAME$CALL_LINE

sh 317 [000] 21.832665: 10309278 cpu-clock:
	ffffffff82000e86 el1h_64_irq+0x64
	ffffffffc046024c demo_set_action+0x6c ([demo])$NEXT_LINE
END
}

@test "where one report's PC was, the next may have a return address" {
	for between in '---[ end trace 0000000000000000 ]---' \
		'CPU: 1 PID: 308 Comm: sh Not tainted 6.1.0-50-amd64 #1'; do
		quietly_rewrites --lines <<END
pc : $FRAME$NEXT_LINE
Call trace:
 $FRAME$NEXT_LINE
$between
Call trace:
 $FRAME$CALL_LINE
END
	done
}

@test "a machine check names its PC" {
	quietly_rewrites --lines <<END
mce: [Hardware Error]: RIP 10:<ffffffffc046024c> {$FRAME$NEXT_LINE}
mce: [Hardware Error]: RIP !INEXACT! 10:<ffffffffc046024c> {$FRAME$NEXT_LINE}
END
}

@test "resolve gives a whole line's return address the line of its call too" {
	run -0 --separate-stderr "$KMODMAP" resolve --root "$ROOT" --lines --format tsv -o source_line \
		"lr : $FRAME" 'lr : 0xffffffffc046024c' "[  812.345678]  $FRAME" \
		'#6 [ffffb00c4013bd10] demo_set_action at ffffffffc046024c [demo]' \
		"RIP: 0010:$FRAME" "$FRAME" '[  812.345678] 0xffffffffc046024c'
	same "${lines[*]}" '106 106 106 106 111 111 111'
}

@test "function pointers are named as they are" {
	name='{{ demo_set_action+0x0/0x80 [demo]}}'
	quietly_rewrites <<END
ODEBUG: free active (active state 0) object: 00000000c0ffee00 object type: timer_list hint: 0xffffffffc04601e0$name
kworker-9 [001] ..... 52.100: workqueue_execute_start: work struct 00000000c0ffee00: function 0xffffffffc04601e0$name
cat-201 [001] ..... 52.100: myretprobe: (vfs_write+0x4/0x3f0 <- 0xffffffffc04601e0$name)
 0xffffffffc04601e0$name from 0xffffffffc04600e4{{ demo_burn+0x4/0xa0 [demo]}}
END
}

@test "a name that a debugger or dropwatch gave gets its line, if it is the right one" {
	LEFT=2 quietly_rewrites --lines <<END
 #6 [ffffb00c4013bd10] demo_set_action at ffffffffc046024c [demo]$CALL_LINE
 #6 [ffffb00c4013bd10] demo_set_action+108 at ffffffffc046024c [demo]$CALL_LINE
 #7 [ffffb00c4013bd10] demo_burn at ffffffffc046024c [demo]
#10 [ffffb00c4013bd10] _MODULE_START_demo at ffffffffc046024c{{ $FRAME}}$CALL_LINE [demo]
    [exception RIP: demo_set_action+108$NEXT_LINE]
    RIP: ffffffffdead0000  RSP: ffffb00c4013bd10  RFLAGS: 00010246
#4  0xffffffffc046024c in demo_set_action ()$CALL_LINE
#4  0xffffffffc046024c in demo_set_action (value=0x0, param=0x0) at demo-main.c:106
#3 ffffffffc046024c ($FRAME$CALL_LINE)
#3 at 0xffffffffc046024c (demo_set_action+0x6c/0x80) in demo_set_action at demo-main.c:106:3
#5 at 0xffffffffc046024c{{ $FRAME}}$CALL_LINE
3 drops at demo_set_action+6c (0xffffffffc046024c)$CALL_LINE [software]
END
}

@test "a frame of crash may show another boot" {
	rewrites <<<' #6 [ffffb00c4013bd10] demo_set_action at ffffffffc0a1224c [demo]'
	warned_once 'another boot'
}

@test "a hashed pointer is not named, though on 32 bits it may point into a module" {
	ARCH=arm new_module m.ko 'section .text code 40 4' 'function decoy 0 20' 'function real 20 20'
	mkdir empty
	ROOT=empty rewrites --load m.ko@bf000000 <<'END'
  backtrace:
    [<bf000008>] 0xbf000028{{ real+0x8/0xfe0 [m]}}
    [<bf000008>] kmalloc_trace+0x8/0x20
    [<bf000008>]
   &t->lock     12     [<bf000008>] 0xbf000028{{ real+0x8/0xfe0 [m]}}
Backtrace:
 [<bf000028>] 0xbf000028{{ real+0x8/0xfe0 [m]}}
END
}

@test "the registers of user space are left alone" {
	quietly_rewrites <<'END'
RIP: 0033:0xffffffffc04600e4
EIP: 0073:[<ffffffffc04600e4>] EFLAGS: 00000246
END
}
