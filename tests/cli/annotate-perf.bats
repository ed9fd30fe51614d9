#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2153 # the loaded files set ROOT and ROOTS
load common
load annotate

@test "what perf left unknown or misnamed becomes what it prints with kallsyms" {
	for name in "${ALL_ROOTS[@]}"; do
		"$KMODMAP" annotate --replace --root "$ROOTS/$name" "$ROOTS/$name/perf/spin.unknown" |
			diff - "$ROOTS/$name/perf/spin.script"
	done
}

@test "files and bases are enough, and so is the recording" {
	bare_root x86_64-6.12 bare
	copy_root x86_64-6.12 files lib/modules
	perf=$ROOTS/x86_64-6.12/perf
	"$KMODMAP" annotate --root bare <"$perf/spin.unknown" | diff - "$perf/spin.script"
	"$KMODMAP" annotate --root files --perf "$perf/spin.data" <"$perf/spin.unknown" |
		diff - "$perf/spin.script"
}

@test "without --replace only [unknown] changes" {
	root=$ROOTS/arm64-6.12
	"$KMODMAP" annotate --root "$root" "$root/perf/spin.unknown" >actual
	diff "$root/perf/spin.unknown" actual | grep '^<' >changed
	same "$(grep -c -v -F '[unknown]' changed)" 0
	run ! cmp -s actual "$root/perf/spin.script"
}

@test "right names stay, with any flags" {
	for name in "${ALL_ROOTS[@]}"; do
		script=$ROOTS/$name/perf/spin.script
		"$KMODMAP" annotate --replace --demangle --root "$ROOTS/$name" "$script" | cmp - "$script"
		"$KMODMAP" annotate --inlines --root "$ROOTS/$name" "$script" >once
		grep -q 'demo_spin+0x[0-9a-f]* (.*) at /usr/src/demo/.*:[0-9]* in ' once
		"$KMODMAP" annotate --inlines --replace --root "$ROOTS/$name" once | cmp - once
	done
}

@test "each form of perf script and bcc" {
	LEFT=1 quietly_rewrites <<'END'
my comm  77 [001] 812.345678: 250000 cycles:  ffffffffc04600e4 {-[unknown]-}{{demo_burn+0x4}} ([demo])
demod  77 [001] 812.345678: 250000 cycles:  ffffffffc04600e4 {-[unknown]-}{{demo_burn+0x4}}
demod  77 [001] 812.345678: 250000 cycles:
	ffffffffc04602d4 {-[unknown]-}{{demo_spin+0x4}} ([unknown])
	ffffffffc0459044 {-[unknown]-}{{demo_lib_work+0x4}} (/lib/modules/6.1.0-50-amd64/extra/demo-lib.ko.xz)
	ffffffffc04602d4 {-[unknown]-}{{demo_spin+0x4}} ([demo]+0x2d4)
	ffffffffc04602d4 {-[unknown]-}{{demo_spin+0x4}} ([guest.kernel.kallsyms])
	ffffffff81963f14 {-[unknown]-}{{vfs_write+0x4}} ([kernel.kallsyms])
	ffffffffdead0000 [unknown] ([unknown])
	             2d4 [unknown] ([demo])

> FFFFFFFFC04602D4   {-[unknown]-}{{demo_spin+0x4}}   ([demo])
      ffffffffc04602d4 {-[unknown]-}{{demo_spin+0x4}}
demod;demo_poll;[unknown] 42
END
}

@test "the first frame is the sampled address, and the others are return addresses" {
	quietly_rewrites <<'END'
  ffffffffc04601e0 {-[unknown]-}{{demo_set_action+0x0}} ([demo])
  ffffffffc04600e4 {-[unknown]-}{{demo_burn+0x4}} ([demo])
  ffffffffc04601e0 {-[unknown]-}{{demo_set_action+0x0}} ([demo])
demod  77 [001] 812.345678: 250000 cycles:  ffffffffc04601e0 {-[unknown]-}{{demo_set_action+0x0}} ([demo])
demod  77 [001] 812.345678: 250000 cycles:
	ffffffffc04601e0 {-[unknown]-}{{demo_set_action+0x0}} ([demo])

demod  77 [001] 812.345678: 250000 cycles:
        ffffffff81963f14 vfs_write+0x4 ([kernel.kallsyms])
        ffffffffc04601e0 {-[unknown]-}{{demo_set_spin+0x60}} ([demo])
END
}

@test "a prompt or mail quoting does not turn a list of samples into a call chain" {
	for quote in '' '> ' '>> ' '| ' '# ' '2025-03-03T10:15:02Z ' $'12\t'; do
		quietly_rewrites <<END
${quote}me@host:~$ perf script -F ip,sym
$quote ffffffffc04600e4 {-[unknown]-}{{demo_burn+0x4}}
$quote ffffffffc04601e0 {-[unknown]-}{{demo_set_action+0x0}}
END
	done
}

@test "a call chain stays one after any prefix" {
	for prefix in '| ' '+' '2025-03-03T10:15:02Z ' 'out.txt:'; do
		quietly_rewrites <<END
${prefix}sh 317 [000] 21.832665: 10309278 cpu-clock:
$prefix	ffffffffc04600e4 {-[unknown]-}{{demo_burn+0x4}} ([demo])
$prefix	ffffffffc04601e0 {-[unknown]-}{{demo_set_spin+0x60}} ([demo])
END
	done
}

@test "user-space frames stay, even at an address that the kernel uses too" {
	ROOT=$ROOTS/s390x-6.12 quietly_rewrites --replace <<'END'
sh 317 [000] 21.832665: 10309278 cpu-clock:
	     3ff7e7544de {-[unknown]-}{{demo_warn+0x6}} ([unknown])
	     3ff7e7544de std::vector<int>::at(long) const+0x4 (/usr/bin/app)
	     3ff7e7544de [unknown] ([unknown])
	     3ff7e7544de [unknown] (/usr/lib/libc.so.6)
	     3ff7e7544de [unknown] ([vdso])
	     3ff7e7544de main+0x10 (/usr/bin/app)
     3.10%  sh  [unknown]  [.] 0x000003ff7e7544de
END
}

@test "a guest's frames are not named from its host's recording" {
	quietly_rewrites --perf "$ROOT/perf/spin.data" <<'END'
	ffffffffc04602d4 [unknown] ([guest.kernel.kallsyms])
     3.10%  qemu  [unknown]  [g] 0xffffffffc04602d4
END
}

@test "--replace mends wrong names and offsets, but not aliases" {
	quietly_rewrites --replace <<'END'
	ffffffffc04602d4 {-demo_start+0x14-}{{demo_spin+0x4}} ([demo])
	ffffffffc04602d4 {-demo_spin+0x24-}{{demo_spin+0x4}} ([demo])
	ffffffffc04602d4 {-demo_burn-}{{demo_spin+0x4}}
	ffffffffc04602d4 {-demo_start+0x14-}{{demo_spin+0x4}} (/lib/modules/6.1
	ffffffffc04602d4 demo_spin ([demo])
	ffffffffc04602b3 demo_print_alias+0x4 ([demo])
	ffffffffc046027a cleanup_module+0x4 ([demo])
	ffffffffc04601e0 demo_set_action+0x0 ([demo])
	ffffffff81963f14 ksys_write+0x4 ([kernel.kallsyms])
	ffffffffc04602d4 demo_mix+0x4 (inlined)
END
}

@test "perf report: a relative value is named if only one reading of it is code" {
	# .text is at 0xa0 in the file, and the code ends at 0x2fc in memory.
	LEFT=1 quietly_rewrites <<'END'
     3.10%  demod  [unknown]  [k] 0xffffffffc04602d4{{ demo_spin+0x4/0xd30 [demo]}}
    12.50%  demod  [demo]     [k] 0x0000000000000034{{ demo_oops+0x4/0x10 [demo]}}
    12.50%  demod  [demo]     [k] 0x0000000000000374{{ demo_spin+0x4/0xd30 [demo]}}
    12.50%  demod  [demo]     [k] 0x00000000000001ec
    12.50%  demod  [demo]     [k] demo_burn
END
}

@test "a frame that was interrupted at its first instruction is not given to the padding" {
	address=$(address_of x86_64-6.12 demo_burn)
	ROOT=$ROOTS/x86_64-6.12 quietly_rewrites <<END
	ffffffffbbf79f8e vm_normal_page+0x1e ([kernel.kallsyms])
	${address#0x} {-[unknown]-}{{demo_burn+0x0}} ([demo])
END
}
