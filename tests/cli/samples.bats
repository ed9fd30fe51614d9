#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Recordings, against perf's own text and on recordings written here.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

KERNEL='kernel ffffffff81000000 1000000'
IN_KERNEL=ffffffffffffff80
IN_USER=fffffffffffffe00

# frames_in SCRIPT: "SAMPLE ADDRESS SYMBOL OFFSET" for each frame in a fixture module or in BPF.
frames_in() {
	awk -v RS= -F '\n' '{
		for (i = 2; i <= NF; i++)
			if (split($i, word, /[ \t+]+/) && word[3] ~ /^demo_|^bpf_prog_[0-9]/)
				print NR - 1, "0x" word[2], word[3], word[4]
	}' "$1" | sed 's/demo_print_alias/demo_print/'
}

# agrees_with_perf SCRIPT [ARGUMENT]...
agrees_with_perf() {
	ask 0 samples sample,address,symbol,offset "${@:2}"
	frames_in "$1" >expected
	[[ -s expected ]]
	grep -E ' (demo_|bpf_prog_[0-9])' <<<"$output" | diff expected -
}

# A root with the files of modules a and b, and no addresses.
two_modules() {
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'id aa01' 'section .text code 20' 'function a1 0 10' \
		'function a2 10 10'
	new_module root/lib/modules/6.12.0/b.ko 'id bb02' 'section .text code 10' 'function b1 0 10'
}

@test "from the module files alone, frames get the names that perf took from kallsyms" {
	for root in "${ALL_ROOTS[@]}"; do
		copy_root "$root" "$root" lib boot proc/cpuinfo proc/sys
		agrees_with_perf "$ROOTS/$root/perf/spin.script" --root "$root" \
			--perf "$ROOTS/$root/perf/spin.data"
	done
}

@test "every form of recording gives the same as perf" {
	for root in x86_64-6.1 x86_64-6.12; do
		copy_root $root $root lib
		perf=$ROOTS/$root/perf
		for form in zstd pipe threads buildid bpf; do
			agrees_with_perf "$perf/$form.script" --root $root --perf "$perf/$form.data"
		done
		agrees_with_perf "$perf/pipe.script" --root $root --perf - < <(cat "$perf/pipe.data")
	done
}

@test "with the whole root, late modules and the kernel image are named too" {
	for root in x86_64-6.1 x86_64-6.12 arm64-6.12; do
		agrees_with_perf "$ROOTS/$root/perf/late.script" --root "$ROOTS/$root" \
			--perf "$ROOTS/$root/perf/late.data"
		has "$output" demo_late_burn
	done
	for root in "${ALL_ROOTS[@]}"; do
		ask 0 samples status --root "$ROOTS/$root" --perf "$ROOTS/$root/perf/late.data"
		# Only on x86 do the stacks show demo_late calling its leaf function.
		messages=$stderr
		[[ $root == x86* ]] || messages=$(sed "/demo_late, and too few callers/d" <<<"$stderr")
		same "$(sort -u <<<"$output")$(without_trim_warning <<<"$messages")" ok
	done
}

@test "a sample's columns are perf's" {
	ask 0 samples sample,depth,time,cpu,comm,pid,tid,event,period,address,module,symbol,offset \
		--root "$OLD" --perf "$OLD/perf/spin.data"
	# The first lines of spin.script, which has no nanoseconds.
	output=$(sed -n '1,2s/\(\.[0-9]\{6\}\)[0-9]*/\1/p' <<<"$output")
	sample='8.677450 0 perf-exec 96 96 cpu-clock 10309278'
	rows "0 0 $sample 0xffffffff8197777e vmlinux link_path_walk.part.0.constprop.0 0xbe" \
		"0 1 $sample 0xffffffff8197843e vmlinux path_openat 0xae"
}

@test "on s390 a record may start at .text or at the base" {
	copy_root s390x-6.12 root lib boot
	for start in 3ff7e7541a0 3ff7e754000; do
		ARCH=s390x new_recording perf.data 6.12.107+deb13-s390x "module [demo] $start 4000" \
			'sample 3ff7e754010' 'sample 3ff7e75459c' 'sample 3ff7e7541a4'
		ask 0 samples module,symbol,offset --root root --perf perf.data --trait expolines=no
		rows "demo - -" "demo demo_spin 0x4" "demo demo_step 0x4"
	done
}

@test "the sampled address comes once, recursion stays, and markers are no frames" {
	two_modules
	add_calls root/lib/modules/6.12.0/a.ko .text 10:10
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 1000' \
		"sample ffffffffc0000010 $IN_KERNEL $(echo ffffffffc00000{10,10,14}) $IN_USER 401000"
	ask 0 samples depth,symbol,offset --root root --perf perf.data
	rows "0 a2 0x0" "1 a1 0x10" "2 a2 0x4"
}

@test "columns of the sample, the depth and the answer may come in any order, in every format" {
	two_modules
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 1000' \
		"sample ffffffffc0000014 $IN_KERNEL ffffffffc0000014 ffffffffc0000004" \
		"sample ffffffffc0000004 $IN_KERNEL ffffffffc0000004 ffffffffc0000014"
	options=('symbol,sample,offset,depth,module' --root root --perf perf.data)
	ask 0 samples "${options[@]}"
	rows "a2 0 0x4 0 a" "a1 0 0x4 1 a" "a1 1 0x4 0 a" "a2 1 0x4 1 a"
	same "$("$KMODMAP" samples --format json -o "${options[@]}" | tail -n 1)" \
		'{"symbol":"a2","sample":1,"offset":"0x4","depth":1,"module":"a"}'
	same "$("$KMODMAP" samples -o "${options[@]}" | sed -n '1p;$p')" "\
SYMBOL  SAMPLE  OFFSET  DEPTH  MODULE
a2           1  0x4         1  a"
}

@test "frames keep their own answers when there are more than can be remembered" {
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 20000' 'function a1 0 20000'
	awk 'BEGIN { for (i = 0; i < 2 * 2^17; i++) printf "%05x\n", i % 2^17 }' >offsets
	sed 's/^/sample ffffffffc00/; 1i module [a] ffffffffc0000000 20000' offsets |
		"$BUILD/tests/tools/make-recording" perf.data 6.12.0 x86_64
	"$KMODMAP" samples --root root --perf perf.data --format tsv -o offset |
		cmp - <(sed -E 's/^0{0,4}/0x/' offsets)
	ask 0 report symbol,self_samples --root root --perf perf.data
	rows "a1 $((2 * 2 ** 17))"
}

@test "one build ID on several modules counts as unknown" {
	two_modules
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 1000 aa01' \
		'module [b] ffffffffc0002000 1000 aa01' 'sample ffffffffc0000004' 'sample ffffffffc0002004'
	ask 0 samples symbol --root root --perf perf.data
	rows a1 b1
}

@test "a record that runs to the top of memory ends where the layout does" {
	two_modules
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 3fffffff' \
		'sample ffffffffc000001f' 'sample ffffffffc0001000' 'sample ffffffffff600000'
	ask 0 samples status --root root --perf perf.data
	rows ok unmapped unmapped
}

@test "a frame in a module's data gets no name, though a query does" {
	seed=$(address_of x86_64-6.1 demo_seed)
	new_recording perf.data "$OLD_RELEASE" 'module [demo] ffffffffc0460000 4000' "sample $seed"
	ask 0 samples status,symbol --root "$OLD" --perf perf.data
	rows "unmapped -"
	ask 0 resolve status,symbol --root "$OLD" --perf perf.data "$seed"
	rows "ok demo_seed"
}

@test "two BPF programs hold one address in turn" {
	mkdir root
	new_recording perf.data 6.12.0 "$KERNEL" 'sample ffffffffc0000014' \
		'bpf first ffffffffc0000010 40' 'sample ffffffffc0000014' \
		'unload first ffffffffc0000010 40' 'sample ffffffffc0000014' \
		'bpf second ffffffffc0000008 40' 'sample ffffffffc0000014' 'sample ffffffffc0000048'
	ask 0 samples module,symbol,offset --root root --perf perf.data
	rows "- - -" "bpf first 0x4" "- - -" "bpf second 0xc" "- - -"
	ask 0 report symbol,self_samples --root root --perf perf.data
	rows "- 3" "first 1" "second 1"
	ask 1 resolve status,symbol --root root --perf perf.data ffffffffc0000014 ffffffffc000004c \
		ffffffffc000000c
	rows "ambiguous -" "ok first" "ok second"
}

@test "a program inside a trampoline's page splits it, whichever came first" {
	mkdir root
	code=('bpf trampoline c0147640 1000' 'bpf program c0147a2c 132')
	for first in 0 1; do
		new_recording perf.data 6.12.0 "${code[first]}" "${code[!first]}" 'sample c0147a2b' \
			'sample c0147a2c' 'sample c0147b5e' 'unload program c0147a2c 132' 'sample c0147a2c'
		ask 0 samples symbol --root root --perf perf.data
		rows trampoline program trampoline trampoline
	done
}

@test "a module that is recorded in another's place takes its addresses from then on" {
	two_modules
	new_recording perf.data 6.12.0 'module [b] ffffffffc0000000 1000 bb02' 'sample ffffffffc0000004' \
		settle 'module [a] ffffffffc0000000 1000 aa01' 'sample ffffffffc0000004'
	ask 0 samples symbol --root root --perf perf.data
	rows b1 a1

	ask 1 resolve status --root root --perf perf.data ffffffffc0000004
	rows ambiguous
	ask 0 map module,basis --root root --perf perf.data
	same "$(sort -u <<<"$output")" 'a computed'
}

@test "perf record --tail-synthesize lists the modules last" {
	two_modules
	new_recording perf.data 6.12.0 'sample ffffffffc0000004' settle 'sample ffffffffc0000014' \
		settle "$KERNEL" 'module [a] ffffffffc0000000 3000'
	ask 0 samples symbol --root root --perf perf.data
	rows a1 a2
	same "$stderr" ""

	truncate -s -1 perf.data
	ask 0 samples symbol --root root --perf perf.data
	rows a1 a2
	same "$(grep -c 'cut off' <<<"$stderr")" 1
}

@test "module files are found in perf's build ID cache" {
	mkdir root
	id=$(build_id_of "$OLD_FILES/demo.ko")
	ask 1 resolve status --root root --perf "$OLD/perf/buildid.data" "$OLD_SPIN"
	rows no-file
	install -D "$OLD_FILES/demo.ko" ".debug/.build-id/${id:0:2}/${id:2}/elf"
	ask 0 resolve symbol --root root --perf "$OLD/perf/buildid.data" "$OLD_SPIN"
	rows demo_spin
}

@test "--guest picks a guest's samples and modules" {
	two_modules
	new_recording perf.data 5.10.0 "$KERNEL" 'module [host] ffffffffc0000000 1000' \
		'guest 64' 'module [a] ffffffffc0000000 1000' 'guest c8' 'module [b] ffffffffc0000000 1000' \
		'guest 0' 'sample ffffffffc0000004' 'guest 64' 'sample ffffffffc0000004' \
		'guest c8' 'sample ffffffffc0000004'
	ask 0 samples pid,module,symbol --root root --perf perf.data --guest=100
	rows "100 a a1"
	ask 0 samples pid,module,symbol --root root --perf perf.data --guest=200
	rows "200 b b1"
	ask 0 samples pid,module --root root --perf perf.data
	rows "1 host"
}

@test "a guest's modules may come from its root alone" {
	new_recording perf.data 5.10.0 "$KERNEL" 'module [host] ffffffffc0460000 1000' 'guest 64' \
		"sample $OLD_SPIN"
	ask 0 samples symbol,basis --root "$OLD" --perf perf.data --guest
	rows "demo_spin observed"
}

@test "a recording that was cut off yields its whole samples, and a warning" {
	for form in spin pipe; do
		ask 0 samples time,address,symbol --root "$OLD" --perf "$OLD/perf/$form.data"
		sort <<<"$output" >whole
		head -c $(($(wc -c <"$OLD/perf/$form.data") * 3 / 4 + 1)) "$OLD/perf/$form.data" >cut.data
		ask 0 samples time,address,symbol --root "$OLD" --perf cut.data
		has "$output" demo_spin
		has "$stderr" cut.data
		same "$(sort <<<"$output" | comm -13 whole -)" ""
	done
}

@test "a recording made with hidden addresses says so" {
	two_modules
	new_recording perf.data 6.12.0 'kernel 0 0' 'module [a] 0 1000' 'sample ffffffffc0000004'
	ask 0 samples status --root root --perf perf.data
	rows no-base
	has "$stderr" "record again as root" kptr_restrict
}

@test "a recording that lists only BPF programs is not taken for one with hidden addresses" {
	mkdir root
	new_recording perf.data 6.12.0 'bpf program c0147a2c 132' 'sample c0147b5d' 'sample c0147b5e'
	ask 0 samples status --root root --perf perf.data
	rows ok unmapped
	same "$stderr" ""
}

@test "a recording that lacks only its last bytes yields every sample, and a warning" {
	ask 0 samples time,address --root "$OLD" --perf "$OLD/perf/spin.data"
	whole=$output
	head -c -1 "$OLD/perf/spin.data" >cut.data
	ask 0 samples time,address --root "$OLD" --perf cut.data
	same "$output" "$whole"
	has "$stderr" "cut.data: the recording is cut off"
}

@test "a later record changes no answer with the order of the questions" {
	two_modules
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 5000 aa01' \
		'sample ffffffffc0000004' settle 'module [b] ffffffffc0003000 1000 bb02' \
		'sample ffffffffc0003004'
	echo 'b 4096 0 - Live 0xffffffffc0003000' >list
	inputs=(--root root --perf perf.data --proc-modules list)
	ask 0 resolve symbol,basis "${inputs[@]}" ffffffffc000{0,3}004
	rows 'a1 computed' 'b1 computed'
	ask 0 resolve symbol,basis "${inputs[@]}" ffffffffc000{3,0}004
	rows 'b1 computed' 'a1 computed'
}

@test "a module that is recorded over a part of another ends that one's certainty" {
	two_modules
	new_module root/lib/modules/6.12.0/big.ko 'id cc03' 'section .text code 2000' \
		'function big 0 2000'
	new_recording perf.data 6.12.0 'module [a] ffffffffc0001000 1000 aa01' \
		'sample ffffffffc0001004' 'module [big] ffffffffc0000000 2000 cc03' \
		'sample ffffffffc0001004' 'module [b] ffffffffc0001000 1000 bb02' \
		'sample ffffffffc0001004' 'sample ffffffffc0000004'
	ask 0 samples symbol,basis --root root --perf perf.data
	rows 'a1 computed' 'big computed' 'b1 computed' 'big assumed'
}

@test "every command has the module that only kallsyms shows beside a recording" {
	copy_root x86_64-6.1 root "${FILES[@]}"
	inputs=(--root root --perf "$OLD/perf/late.data" --kallsyms "$OLD/proc/kallsyms")
	ask 0 map module "${inputs[@]}"
	has "$output" demo_late
	has "$("$KMODMAP" export gdb "${inputs[@]}")" demo_late.ko
	has "$("$KMODMAP" export kallsyms "${inputs[@]}")" '[demo_late]'
}

@test "each of 40,000 programs gets its own sample, from a file and from a pipe" {
	mkdir empty
	awk 'BEGIN {
		print "pipe"
		for (i = 40000; i; i--)
			printf "bpf p%d ffffffffc%07x 80\nsample ffffffffc%07x\n", i, i * 256, i * 256 + 4
	}' | "$BUILD/tests/tools/make-recording" perf.data 6.12.0 x86_64
	seq -f p%.0f 40000 -1 1 >expected
	"$KMODMAP" samples --format tsv -o symbol --root empty --perf perf.data | cmp - expected
	# shellcheck disable=SC2002 # a pipe is the point
	cat perf.data | "$KMODMAP" samples --format tsv -o symbol --root empty --perf - | cmp - expected
}

@test "a recording is not appended to" {
	install -m644 "$ROOTS/x86_64-6.1/perf/spin.data" perf.data
	status=0
	# shellcheck disable=SC2094 # that is the mistake
	"$KMODMAP" samples --root "$ROOTS/x86_64-6.1" --perf perf.data >>perf.data || status=$?
	same $status 2
	cmp perf.data "$ROOTS/x86_64-6.1/perf/spin.data"
}
