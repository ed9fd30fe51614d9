#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Return addresses as evidence: --infer, modules that are listed later, and interrupted frames.
# shellcheck disable=SC2154 # ask sets $stderr
load common
load inputs

FILES=root/lib/modules/6.12.0
RECORDED=('kernel ffffffff81000000 1000000' 'module [other] ffffffffc0000000 1000')
AT=ffffffffc0010

# calling NAME [SECTION [RETURN:TARGET]...]: NAME0 to NAME4, of 0x20 bytes. Each calls the next.
calling() {
	local section=${2:-.text} calls=("${@:3}") functions=() i
	((${#calls[@]})) || calls=(10:20 30:40 50:60 70:80)
	for i in 0 1 2 3 4; do
		functions+=("$(printf 'function %s%d %x 20' "$1" "$i" $((i * 32)))")
	done
	new_module "$FILES/$1.ko" "section $section code a0" "${functions[@]}"
	add_calls "$FILES/$1.ko" "$section" "${calls[@]}"
}

# stack OFFSET...: a sample in the page at $AT, innermost frame first.
stack() {
	echo "sample $AT$1 ffffffffffffff80 ${*/#/$AT}"
}

# record STATEMENT...
record() {
	new_root root 6.12.0
	new_recording perf.data 6.12.0 "${RECORDED[@]}" "$@"
}

frames() {
	ask 0 samples symbol,offset,basis --root root --perf perf.data "$@"
}

A_STACK=$(stack 064 050 030 010)
A_INFERRED=("a3 0x4 inferred" "a2 0x10 inferred" "a1 0x10 inferred" "a0 0x10 inferred")
B_CALLS=(18:20 38:40 58:60)
B_STACK=$(stack 064 058 038 018)
B_INFERRED=("b3 0x4 inferred" "b2 0x18 inferred" "b1 0x18 inferred" "b0 0x18 inferred")
UNNAMED=("- - -" "- - -" "- - -" "- - -")

@test "--infer names a module that no input places, and gives its evidence" {
	calling a
	calling b .text "${B_CALLS[@]}"
	record "$A_STACK"
	frames --infer
	rows "${A_INFERRED[@]}"
	has "$stderr" "inferred a at 0x${AT}000: 3 return addresses" a.ko
	same "$(wc -l <<<"$stderr")" 1
	ask 0 report module,symbol,self_samples --infer --root root --perf perf.data
	has "$output" "a a3 1"
	ask 0 resolve symbol,basis --infer --root root --perf perf.data "${AT}084"
	rows "a4 inferred"
}

@test "without the option nothing is inferred, and the reason suggests it" {
	calling a
	record "$A_STACK"
	frames
	rows "${UNNAMED[@]}"
	ask 0 samples reason --root root --perf perf.data
	has "$output" --infer
}

@test "from a real kernel's stacks, what is inferred is what perf took from kallsyms" {
	local name release stacks
	for name in "${ALL_ROOTS[@]}"; do
		copy_root "$name" "$name" lib boot proc/cpuinfo
		release=$(<"$ROOTS/$name/proc/sys/kernel/osrelease")
		# The same stacks, in a recording that has no record of any module.
		mapfile -t stacks < <(awk -v RS= -F '\n' '/demo_burn/ {
			chain = ""
			for (i = 2; i <= NF; i++)
				if (split($i, word, /[ \t+]+/) && word[3] ~ /^demo_/) {
					chain = chain " " word[2]
					print "0x" word[2], word[3], word[4] >"truth"
				}
			split(chain, word, " ")
			print "sample", word[1], "ffffffffffffff80" chain
		}' "$ROOTS/$name/perf/spin.script")
		ARCH=${name%-*} new_recording perf.data "$release" "${stacks[@]}"
		ask 0 samples address,symbol,offset --infer --root "$name" --perf perf.data
		same "$(grep -v ' - -$' <<<"$output" | grep -vxFf truth)" ""
		[[ $name != x86* ]] || has "$output" "demo_spin 0x" "demo_set_spin 0x"
	done
}

@test "two files that fit equally give no name, but two copies of one do" {
	calling a
	record "$A_STACK"
	mkdir copies
	cp "$FILES/a.ko" copies
	frames --infer --module-dir copies
	rows "${A_INFERRED[@]}"
	calling twin
	frames --infer
	rows "${UNNAMED[@]}"
	has "$stderr" "fits both" a.ko twin.ko
	same "$(wc -l <<<"$stderr")" 1
	ask 0 samples reason --infer --root root --perf perf.data
	has "$output" "no one file"
}

@test "too few calls give no name" {
	calling a
	record "$(stack 044 030 010)"
	frames --infer
	rows "- - -" "- - -" "- - -"
	has "$stderr" "2 calls in" "it takes 3"
}

@test "no other file stands in for one that is absent, damaged or of another release" {
	calling b .text "${B_CALLS[@]}"
	record "$A_STACK"
	echo junk >"$FILES/junk.ko"
	RELEASE=6.12.1 calling a
	frames --infer
	rows "${UNNAMED[@]}"
	has "$stderr" "nothing was inferred" junk.ko "another kernel (1)"
}

@test "a rebuilt file that fits only in part gives no name" {
	calling a .text 10:20 30:40 50:60 74:80
	record "$A_STACK" "$(stack 084 070)"
	frames --infer
	rows "${UNNAMED[@]}" "- - -" "- - -"
	has "$stderr" "another build"
}

@test "init code and then another module hold one page, each for its own samples" {
	calling a .init.text
	calling b .text "${B_CALLS[@]}"
	record "$A_STACK" "$(stack 064)" "$B_STACK" "$(stack 064)" "$B_STACK"
	frames --infer
	rows "${A_INFERRED[@]}" "- - -" "${B_INFERRED[@]}" "b3 0x4 inferred" "${B_INFERRED[@]}"
	has "$stderr" "inferred the init code of a at" "inferred b at"
	ask 1 resolve symbol,reason --infer --root root --perf perf.data "${AT}064"
	has "$output" "- --infer found several"
}

@test "--infer finds the module that took a recorded one's place" {
	calling a
	calling b .text "${B_CALLS[@]}"
	record "module [a] ${AT}000 1000" "$A_STACK" "$B_STACK"
	frames --infer
	rows "${A_INFERRED[@]}" "${B_INFERRED[@]}"
}

@test "a module with no file is not taken for one that resembles it" {
	calling twin
	record "module [a] ${AT}000 1000" "$A_STACK"
	ask 0 samples module,status --infer --root root --perf perf.data
	same "$(sort -u <<<"$output")" "a no-file"
}

@test "--infer says that it needs a file, and call chains" {
	calling a
	record "sample ${AT}064"
	frames --infer
	has "$stderr" "perf record -g"
	new_recording perf.data 6.12.0 pipe "${RECORDED[@]}" "$A_STACK"
	ask 0 samples symbol --infer --root root --perf - < <(cat perf.data)
	has "$stderr" "to a file"
}

@test "a later list is believed where the frames fit, and only there" {
	calling a
	calling b .text "${B_CALLS[@]}"
	record "$A_STACK" "$(stack 084)"
	echo "a 0 0 - Live 0x${AT}000" >list
	frames --proc-modules list
	rows "${A_INFERRED[@]/inferred/computed}" "a4 0x4 computed"
	same "$stderr" ""
	sed -i 's/^a/b/' list
	ask 0 samples basis --root root --perf perf.data --proc-modules list
	same "$(sort -u <<<"$output")" assumed
	has "$stderr" "do not fit" --infer
}

@test "a later list is assumed where it cannot be checked" {
	calling a
	echo "a 0 0 - Live 0x${AT}000" >list
	record "sample ${AT}064"
	frames --proc-modules list
	rows "a3 0x4 assumed"
	new_recording perf.data 6.12.0 pipe "${RECORDED[@]}" "$A_STACK"
	ask 0 samples symbol,offset,basis --root root --proc-modules list --perf - < <(cat perf.data)
	rows "${A_INFERRED[@]/inferred/assumed}"
	has "$stderr" pipe
}

@test "freed init code is not the module that a later list has there" {
	calling a .init.text
	calling b .text "${B_CALLS[@]}"
	record "$(stack 004)" "$A_STACK" "$B_STACK"
	echo "b 0 0 - Live 0x${AT}000" >list
	ask 0 samples sample,basis --root root --perf perf.data --proc-modules list
	same "$(uniq <<<"$output" | xargs)" "0 assumed 1 assumed 2 computed"
	frames --proc-modules list --infer
	rows "b0 0x4 assumed" "${A_INFERRED[@]}" "${B_INFERRED[@]/inferred/computed}"
}

@test "return addresses that follow no call speak against a file with no build ID" {
	calling a
	record "module [a] ${AT}000 1000" "$(stack 004)" "$A_STACK"
	frames
	rows "a0 0x4 computed" "${A_INFERRED[@]/inferred/computed}"
	calling a .text "${B_CALLS[@]}"
	frames
	rows "a0 0x4 assumed" "${A_INFERRED[@]/inferred/assumed}"
	has "$stderr" "3 of 3 return addresses in a follow no call"
	# The frame below the kernel's could have been interrupted, but not both.
	record "module [a] ${AT}000 1000" \
		"sample ffffffff81000010 ffffffffffffff80 ffffffff81000010 ${AT}030 ${AT}010"
	frames
	rows "- - -" "a1 0x10 assumed" "a0 0x10 assumed"
}

@test "a frame at a function's first byte is a return address only after a call" {
	calling a .text 20:80
	ask 0 resolve symbol,offset --root root --load "$FILES/a.ko@${AT}000" --return-address \
		"${AT}020" "${AT}040" "${AT}044"
	rows "a0 0x20" "a2 0x0" "a2 0x4"
}

@test "a kernel frame below an interrupt's entry code is looked up as it is" {
	printf 'ffffffff81000%s T %s\n' 000 _text 100 before 200 entered 300 handler \
		400 asm_sysvec_apic_timer_interrupt 500 _etext >kallsyms
	record "sample ffffffff81000304 ffffffffffffff80 $(echo ffffffff81000{304,416,200,200})"
	ask 0 samples symbol,offset --root root --perf perf.data --kallsyms kallsyms
	rows "handler 0x4" "asm_sysvec_apic_timer_interrupt 0x16" "entered 0x0" "before 0x100"
	ask 0 report symbol,total_samples --root root --perf perf.data --kallsyms kallsyms
	has "$output" "entered 1" "before 1"
}

@test "in a trace, the list of modules settles a tie" {
	calling a
	calling twin
	new_root root 6.12.0
	printf '%s\n' "Call Trace:" " 0x$AT"{070,050,030,010} >trace
	run -0 --separate-stderr "$KMODMAP" annotate --infer --root root trace
	same "$output" "$(<trace)"
	has "$stderr" "fits both"
	sed -i '1i Modules linked in: other a' trace
	run -0 --separate-stderr "$KMODMAP" annotate --infer --root root trace
	has "$output" "a3+0x10/0x20 [a]" "a2+0x10/0x20 [a]" "a0+0x10/0x20 [a]"
}
