#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Mended recordings, as perf itself reads them. $PERF names another perf.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

: "${PERF:=perf}"
SPIN=$OLD/perf/spin.data

need_perf() {
	"$PERF" version >/dev/null 2>&1 || skip 'perf is not installed'
}

# mend ROOT RECORDING [ARGUMENT]...: into the folder "out".
mend() {
	rm -rf out
	ask 0 mend module,result,samples,basis --root "$1" --perf "$2" --output-dir out "${@:3}"
}

# "ADDRESS SYMBOL+OFFSET" for each frame of perf's text that lies in a fixture's module.
module_frames() {
	awk '/^\t/ && $2 ~ /^demo/ { print $1, $2 }'
}

# The sampled function of each sample in "out", or in that folder.
sampled() {
	"$PERF" script -i "${1:-out}" -G -F ip,sym | awk '{ print $2 }' | xargs
}

# as_in_the_guest NAME RECORDING: perf reads "out" as it read the recording there, with kallsyms.
as_in_the_guest() {
	module_frames <"$ROOTS/$1/perf/$2.script" >expected
	grep -q demo_ expected
	"$PERF" script -i out --no-inline -F ip,sym,symoff | module_frames | cmp expected -
}

# The same after a move. The folder is then put back.
also_when_moved() {
	mv out elsewhere
	"$PERF" script -i elsewhere --no-inline -F ip,sym,symoff | module_frames | cmp expected -
	mv elsewhere out
}

# one_module FUNCTION: a root whose module "a" has it in its first 0x100 of 0x800 bytes.
one_module() {
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 800' "function $1 0 100" \
		'function last 700 100'
}

image_symbols() {
	printf 'ffffffff8100%s\n' '0000 T _text' '0100 t in_image' '0200 T _etext'
}

@test "perf names every module frame on each kernel, from the files and bases alone" {
	need_perf
	for name in "${ALL_ROOTS[@]}"; do
		"$PERF" evlist -f -i "$ROOTS/$name/perf/spin.data" &>/dev/null || continue # too new for it
		copy_root "$name" "$name" lib/modules boot proc/{cpuinfo,cmdline,sys}
		mend "$name" "$ROOTS/$name/perf/spin.data"
		as_in_the_guest "$name" spin
	done
}

@test "each form of recording is mended" {
	need_perf
	for form in pipe zstd threads buildid; do
		mend "$OLD" "$OLD/perf/$form.data"
		as_in_the_guest x86_64-6.1 "$form"
		also_when_moved
	done
}

@test "a compressed file and a pipe give the same copy as the plain file" {
	for form in spin pipe; do
		mend "$OLD" "$OLD/perf/$form.data"
		mv out/data expected
		gzip <"$OLD/perf/$form.data" >packed
		mend "$OLD" packed
		cmp expected out/data
		mend "$OLD" - < <(cat "$OLD/perf/$form.data")
		cmp expected out/data
		same "$(cd out && echo .[!.]* *)" '.[!.]* data kcore_dir modules'
	done
}

@test "the kernel is named, and user space and the samples stay as they were" {
	need_perf
	mend "$OLD" "$SPIN"
	same "$("$PERF" script -i out -F ip,sym,symoff | awk '/link_path_walk/ { print $1, $2; exit }')" \
		"$(awk '/link_path_walk/ { print $1, $2; exit }' "$OLD/perf/spin.script")"
	diff <("$PERF" script -f -i "$SPIN" -F comm,tid,time,period,ip,sym,dso | grep -v '^.ffff') \
		<("$PERF" script -i out -F comm,tid,time,period,ip,sym,dso | grep -v '^.ffff')
}

@test "a module that was loaded late gets a mapping" {
	need_perf
	mend "$OLD" "$OLD/perf/late.data"
	has "$output" 'demo_late mended 48 '
	same "$("$PERF" script -i out --no-inline -F ip,sym | grep -c demo_late_burn)" \
		"$("$KMODMAP" samples --root "$OLD" --perf "$OLD/perf/late.data" | grep -c demo_late_burn)"
}

@test "each stay of a reloaded module has its own mapping, at its own time" {
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 100' 'function in_a 0 100'
	new_module root/lib/modules/6.12.0/b.ko 'section .text code 2000' 'function in_b 0 2000'
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' \
		'module [a] ffffffffc0000000 1000' 'sample ffffffffc0000010' settle \
		'module [b] ffffffffc0000000 2000' 'sample ffffffffc0000010' settle \
		'module [a] ffffffffc0100000 1000' 'sample ffffffffc0100010' 'sample ffffffffc0000010'

	ask 0 report symbol,self_samples --root root --perf perf.data
	rows 'in_a 2' 'in_b 2'

	need_perf
	mend root perf.data
	same "$(sampled)" 'in_a in_b in_a in_b'
	mv out moved
	same "$(sampled moved)" 'in_a in_b in_a in_b'
}

@test "a module that cannot be named keeps its record, and the row says why" {
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 100' 'function in_a 0 100'
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' \
		'module [lost] ffffffffc0000000 9000' 'module [a] ffffffffc0002000 1000' \
		'sample ffffffffc0000010' 'sample ffffffffc0002010' 'sample ffffffffd0000000'
	ask 0 mend module,result,samples,reason --root root --perf perf.data --output-dir out
	has "$output" 'a mended 1 ' 'lost left-alone 1 ' '- left-alone 1 ' --module-dir

	need_perf
	same "$("$PERF" script -i out -G -F ip,sym,dso | awk '{ print $2, $3 }' | xargs)" \
		'[unknown] ([lost]) in_a ([a]) [unknown] ([unknown])'
}

@test "kallsyms is enough where a module's file is missing" {
	need_perf
	copy_root x86_64-6.1 root proc
	mend root "$SPIN"
	as_in_the_guest x86_64-6.1 spin
}

@test "perf shows instructions and source lines, and does not hang without DWARF" {
	need_perf
	[[ $(uname -m) == x86_64 ]] || skip "binutils must know the fixture's machine"
	new_recording perf.data "$OLD_RELEASE" "module [demo] $(awk '$1 == "demo" { print $6 }' \
		"$OLD/proc/modules") 4000" "sample $OLD_SPIN"
	line=$(addr2line -s -j .noinstr.text -e "$OLD"/usr/lib/debug/lib/modules/*/extra/demo.ko 4)

	mend "$OLD" perf.data
	has "$(timeout 60 "$PERF" script -i out -F ip,sym,srcline)" demo_spin "${line%% *}"
	has "$(timeout 60 "$PERF" annotate -i out --stdio -s demo_spin)" \
		"100.00 :   $(address_of x86_64-6.1 demo_spin 3 | cut -c3-):"

	bare_root x86_64-6.1 bare
	mend bare perf.data
	has "$(timeout 60 "$PERF" script -i out -F ip,sym,srcline)" demo_spin
}

@test "kmodmap reads a mended recording as it read the original, and mends it again once moved" {
	mend "$OLD" "$SPIN"
	frames=(samples --root "$OLD" --format tsv -o 'address,module,section,symbol,offset' --perf)
	diff <("$KMODMAP" "${frames[@]}" "$SPIN") <("$KMODMAP" "${frames[@]}" out)

	need_perf
	mv out moved
	mend "$OLD" moved
	rm -r moved
	as_in_the_guest x86_64-6.1 spin
	also_when_moved
}

@test "kmodmap takes nothing from the made-up addresses in a mended folder" {
	mend "$OLD" "$SPIN"
	ask 1 resolve status --perf out 0x4000000000000010
	rows unmapped
	ask 1 resolve status --kallsyms out/kcore_dir/kallsyms 0x4000000000000010
	rows unmapped
}

@test "a moved folder names the frames before the image's first, and gives a gap to no function" {
	need_perf
	one_module first
	image_symbols >root/proc/kallsyms
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 200' 'module [a] ffffffffc0000000 1000' \
		'sample ffffffffc0000010' 'sample ffffffffc0000400' 'sample ffffffff81000110' \
		'sample ffffffffc0000710'
	mend root perf.data
	same "$(sampled)" 'first [unknown] in_image last'
	tar -cf - out | tar -xf - --transform 's/^out/unpacked/'
	rm -r out
	same "$(sampled unpacked)" 'first (unknown) in_image last'

	# Another build, mended under the old name, lends it nothing.
	one_module other
	mend root perf.data
	same "$(sampled) $(sampled unpacked)" 'other [unknown] in_image last first (unknown) in_image last'
}

@test "without the kernel's symbols perf finds its own, and the advice for a move works" {
	need_perf
	local id=0123456789012345678901234567890123456789
	one_module first
	mkdir -p ".debug/[kernel.kallsyms]/$id"
	image_symbols >".debug/[kernel.kallsyms]/$id/kallsyms"
	new_recording perf.data 6.12.0 "kernel ffffffff81000000 200 $id" \
		'module [a] ffffffffc0000000 1000' 'sample ffffffffc0000010' 'sample ffffffff81000110'
	HOME=/nonexistent mend root perf.data
	has "$stderr" 'stays where it is'
	has "$stderr" 'perf buildid-cache -a'
	expected=$(sampled perf.data | sed 's/^[^ ]*/first/')
	same "$(sampled)" "$expected"

	mv out moved
	"$PERF" buildid-cache -a moved/modules/*/a.ko
	same "$(sampled moved)" "$expected"
}

@test "a file's build ID follows from its contents alone" {
	new_recording perf.data 6.12.0 'module [a] ffffffffc0000000 1000' 'sample ffffffffc0000010'
	for folder in one:first same:first other:other; do
		one_module "${folder#*:}"
		ask 0 mend file --root root --perf perf.data --output-dir "${folder%:*}"
		build_id_of "$output" >"${folder%:*}.id"
	done
	grep -qx '[0-9a-f]\{40\}' one.id
	cmp one.id same.id
	run -1 cmp one.id other.id
}

@test "a folder in use is refused, and a failure leaves nothing" {
	mkdir -p place/used
	echo mine >place/used/data
	ask 2 mend module --root "$OLD" --perf "$SPIN" --output-dir place/used
	has "$stderr" 'not empty'
	ask 2 mend module --root "$OLD" --perf "$OLD/proc/modules" --output-dir place/new
	has "$stderr" 'not a perf recording'
	run -2 bash -c 'ulimit -f 16 && "$@"' - "$KMODMAP" mend --root "$OLD" --perf "$SPIN" \
		--output-dir place/new
	has "$output" 'File too large'
	same "$(find place | paste -sd " ") $(<place/used/data)" 'place place/used place/used/data mine'
}

# start_mending DIR: leaves $! waiting for the rest of a pipe, with its hidden folder in "place".
start_mending() {
	mkdir -p place
	[[ -p live ]] || mkfifo live
	"$KMODMAP" mend --root "$OLD" --perf live --output-dir "$1" 3>&- &
	exec 8<>live
	head -c 1000 "$OLD/perf/pipe.data" >&8
	timeout 60 sh -c 'until [ -e place/.kmodmap-*/pipe ]; do sleep 0.1; done'
}

@test "a path that perf would cut short is refused" {
	need_perf
	local here longest file=/modules/0123456789abcdef/demo_lib.ko

	here=$(pwd -P)/
	longest=$(printf "%0$((255 - ${#here} - ${#file}))d" 0)
	ask 2 mend module --root "$OLD" --perf "$SPIN" --output-dir "${longest}0"
	has "$stderr" "perf's limit of 255 bytes"
	[[ ! -e ${longest}0 ]]

	ask 0 mend module --root "$OLD" --perf "$SPIN" --output-dir "$longest"
	ln -s "$longest" out
	as_in_the_guest x86_64-6.1 spin
}

@test "the next run removes what a killed one left, but not the work of a live one or the user" {
	for target in place/out place; do
		start_mending $target
		"$KMODMAP" snapshot --root "$OLD" place/beside
		ls place/.kmodmap-*/pipe
		rm -r place/beside
		kill -KILL $!
		wait $! || true
		exec 8>&-

		ln -s "$PWD" place/.kmodmap-*/ # which the removal must not follow
		"$KMODMAP" mend --root "$OLD" --perf "$SPIN" --output-dir $target
		same "$(find . -name '.kmodmap*')" ''
		rm -r place
	done

	mkdir .kmodmap-backup
	mend "$OLD" "$SPIN"
	rmdir .kmodmap-backup
}

@test "a signal leaves nothing" {
	start_mending place/out
	kill -TERM $!
	wait $! || status=$?
	exec 8>&-
	same "$status $(ls -A place)" '143 '
}

@test "modules that --infer finds at one place get a mapping each" {
	new_root root 6.12.0
	for name in a b; do
		new_module root/lib/modules/6.12.0/$name.ko 'section .text code 80' \
			"function ${name}0 0 20" "function ${name}1 20 20" \
			"function ${name}2 40 20" "function ${name}3 60 20"
	done
	add_calls root/lib/modules/6.12.0/a.ko .text 10:20 30:40 50:60
	add_calls root/lib/modules/6.12.0/b.ko .text 18:20 38:40 58:60
	at=ffffffffc00100
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' \
		'module [other] ffffffffc0000000 1000' \
		"sample ${at}64 ffffffffffffff80 ${at}64 ${at}50 ${at}30 ${at}10" \
		"sample ${at}64 ffffffffffffff80 ${at}64 ${at}58 ${at}38 ${at}18"
	mend root perf.data --infer
	rows 'a mended 1 inferred' 'b mended 1 inferred'

	need_perf
	same "$(sampled)" 'a3 b3'
}

@test "a guest's modules are mended for perf kvm" {
	need_perf
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 100' \
		'section .init.text code 100' 'section .noinstr.text code 100' 'function in_a 0 100'
	new_recording perf.data 6.12.0 default-guest 'module [a] ffffffffc0000000 1000' \
		'kernel ffffffff81000000 1000000' 'sample ffffffffc0000110'
	mend root perf.data --guest
	echo 'ffffffff81000000 T _text' >kallsyms
	has "$("$PERF" kvm --guest --guestkallsyms kallsyms report -i out --stdio -g none)" in_a
}

@test "a module that comes back to its address does not take the samples of the one between" {
	need_perf
	new_root root 6.12.0
	new_module root/lib/modules/6.12.0/a.ko 'section .text code 100' 'function in_a 0 100'
	new_module root/lib/modules/6.12.0/b.ko 'section .text code 100' 'function in_b 0 100'
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' \
		'module [a] ffffffffc0000000 1000' 'sample ffffffffd0000000' settle \
		'module [b] ffffffffc0000000 1000' 'sample ffffffffc0000010' settle \
		'module [a] ffffffffc0000000 1000' 'sample ffffffffc0000010' settle \
		'module [idle] ffffffffc0000000 1000' settle \
		'module [a] ffffffffc0000000 1000' 'sample ffffffffc0000010'
	mend root perf.data
	same "$(sampled)" '[unknown] in_b in_a in_a'
}

@test "a module that was rebuilt and loaded at its old address gets its new names" {
	need_perf
	new_root root 6.12.0
	new_module root/old/a.ko 'id 11111111' 'section .text code 100' 'function before 0 100'
	new_module root/new/a.ko 'id 22222222' 'section .text code 100' 'function after 0 100'
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' \
		'module /old/a.ko ffffffffc0000000 1000 11111111' 'sample ffffffffc0000010' settle \
		'module /new/a.ko ffffffffc0000000 1000 22222222' 'sample ffffffffc0000010'
	mend root perf.data
	same "$(sampled)" 'before after'
	mv out moved
	same "$(sampled moved)" 'before after'
}

@test "of the kernel's aliases, perf shows the one that the kernel prints" {
	need_perf
	new_root root 6.12.0
	printf 'ffffffff8100%s\n' '0000 T _text' '0100 T entry' '0100 T __irqentry_text_end' \
		'0200 T _etext' >root/proc/kallsyms
	new_recording perf.data 6.12.0 'kernel ffffffff81000000 1000000' 'sample ffffffff81000110'
	mend root perf.data
	same "$(sampled)" entry
}

@test "a debug file alone gives names, and a message says that there is no code" {
	need_perf
	copy_root x86_64-6.1 root usr/lib/debug proc/sys
	mend root "$SPIN"
	has "$stderr" 'no code to disassemble'
	as_in_the_guest x86_64-6.1 spin
}
