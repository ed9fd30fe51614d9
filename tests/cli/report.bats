#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# report and folded stacks, against perf's own text and a recording written here.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common

ROOT=$ROOTS/x86_64-6.1

# stacks_of SCRIPT: for each sample, "COMM MODULE:SYMBOL..." with its module frames, innermost
# first. "-" stands for any other frame.
stacks_of() {
	awk -v RS= -F '\n' '{
		split($1, word, " ")
		printf "%s", word[1]
		for (i = 2; i <= NF; i++) {
			split($i, word, /[ \t+]+/)
			module = match($i, /[[\/]demo[a-z_-]*/) ? substr($i, RSTART + 1, RLENGTH - 1) : ""
			sub(/-/, "_", module)
			printf " %s", module ? module ":" word[3] : "-"
		}
		print ""
	}' "$1"
}

# counted SCRIPT [PATTERN]: "PLACE SELF TOTAL" for each module symbol, with PATTERN cut from it.
counted() {
	stacks_of "$1" | sed "s/${2:-^$}//g" | awk '{
		self[$2]++
		for (i = 2; i <= NF; i++)
			if ($i != "-" && seen[$i] != NR) { seen[$i] = NR; total[$i]++ }
	} END { for (place in total) print place, self[place] + 0, total[place] }' | sort
}

# Two events, and one thread with an awkward name. The periods are 100, 300, 400, 5 and 10.
write_recording() {
	local spin burn kernel=ffffffffffffff80
	spin=$(address_of x86_64-6.1 demo_spin 4)
	burn=$(address_of x86_64-6.1 demo_burn 9)
	"$BUILD/tests/tools/make-recording" made.data "$(<"$ROOT/proc/sys/kernel/osrelease")" x86_64 <<-EOT
		event cpu-clock
		event task-clock
		comm a;b\nc
		count 0 64
		sample $spin $kernel $spin $burn $burn
		count 0 12c
		sample $burn
		count 0 190
		user 401000
		count 1 5
		sample $spin
		count 1 a
		sample ffffffffd0000000 $kernel ffffffffd0000000 ffffffffd0000100 $burn
	EOT
}

made() {
	write_recording
	"$KMODMAP" "$@" --root "$ROOT" --perf made.data
}

@test "each module function has the counts that perf's text gives it" {
	for name in "${ALL_ROOTS[@]}"; do
		root=$ROOTS/$name
		"$KMODMAP" report --root "$root" --perf "$root/perf/spin.data" --format tsv \
			-o module,symbol,self_samples,total_samples >rows
		counted "$root/perf/spin.script" >expected
		grep -q demo:demo_spin expected
		awk '/^demo/ { print $1 ":" $2, $3, $4 }' rows | sort | diff expected -
	done
}

@test "a sample counts once for a module, however many of its frames are there" {
	"$KMODMAP" report --root "$ROOT" --perf "$ROOT/perf/spin.data" --by module --format tsv \
		-o module,self_samples,total_samples >rows
	same "$(grep ^demo rows | tr '\t' ' ' | sort)" "$(counted "$ROOT/perf/spin.script" ':[^ ]*')"
}

@test "shares are of each event's whole period, and recursion counts once" {
	run -0 --separate-stderr made report --format tsv
	same "$output" "$(
		row cpu-clock 37.50 50.00 1 2 demo .text demo_burn
		row cpu-clock 12.50 12.50 1 1 demo .noinstr.text demo_spin
		row task-clock 66.67 66.67 1 1 - - -
		row task-clock 33.33 33.33 1 1 demo .noinstr.text demo_spin
		row task-clock 0.00 66.67 0 1 demo .text demo_burn
	)"
}

@test "--by and --event shape the table" {
	run -0 --separate-stderr made report --by section --event cpu-clock
	same "$output" "\
EVENT        SELF   TOTAL  SELF_SAMPLES  TOTAL_SAMPLES  MODULE  SECTION
cpu-clock  37.50%  50.00%             1              2  demo    .text
cpu-clock  12.50%  12.50%             1              1  demo    .noinstr.text"

	run -0 --separate-stderr made report --by module --event cpu-clock --format json
	same "$output" '{"event":"cpu-clock","self":50.00,"total":50.00,"self_samples":2,"total_samples":2,"module":"demo","section":null,"symbol":null}'
}

@test "frames with no symbol gather under their module" {
	copy_root x86_64-6.1 root proc/sys
	run -0 --separate-stderr "$KMODMAP" report --root root --perf "$ROOT/perf/spin.data" \
		--format tsv -o module,symbol,self_samples,total_samples
	same "$(grep ^demo <<<"$output" | tr '\t' ' ' | sort)" \
		"$(counted "$ROOT/perf/spin.script" ':[^ ]*' | sed 's/ / - /')"
}

@test "a sample keeps its number when others are left out" {
	run -0 --separate-stderr made samples --event task-clock --format tsv -o sample,depth,symbol
	same "$(xargs <<<"$output")" "3 0 demo_spin 4 0 - 4 1 - 4 2 demo_burn"
}

@test "folded stacks run outermost first, sorted, with no stray semicolon" {
	run -0 --separate-stderr made samples --format folded --event task-clock
	same "$output" 'a\x3bb\x0ac;demo_burn;[unknown];[unknown] 1
a\x3bb\x0ac;demo_spin 1'
	[[ $stderr != *--event* ]]

	run -0 --separate-stderr made samples --format folded
	same "${#lines[@]}" 5
	[[ $stderr == *"2 events"*--event* ]]
}

@test "folded stacks add up to perf's samples" {
	"$KMODMAP" samples --root "$ROOT" --perf "$ROOT/perf/spin.data" --format folded >stacks
	sed 's/ [0-9]*$//' stacks | LC_ALL=C sort --check --unique
	same "$(awk '/^sh;.*;demo_burn;demo_spin [0-9]+$/ { sum += $NF } END { print sum }' stacks)" \
		"$(stacks_of "$ROOT/perf/spin.script" | grep -c '^sh demo:demo_spin demo:demo_burn')"
}

@test "folded stacks hold the samples in user space, unless --no-user comes last" {
	local kernel='a\x3bb\x0ac;demo_burn 1
a\x3bb\x0ac;demo_burn;demo_burn;demo_spin 1'

	for options in '' --user '--no-user --user'; do
		read -r -a words <<<"$options"
		run -0 --separate-stderr made samples --format folded --event cpu-clock "${words[@]}"
		same "$output" 'a\x3bb\x0ac;[user] 1'$'\n'"$kernel"
	done
	run -0 --separate-stderr made samples --format folded --event cpu-clock --user --no-user
	same "$output" "$kernel"
}

@test "a guest's time is not the host's user space" {
	printf '%s\n' 'guest 77' 'sample ffffffff81000100' 'sample ffffffff81000200' |
		"$BUILD/tests/tools/make-recording" guest.data 6.1.0 x86_64
	run -0 --separate-stderr "$KMODMAP" samples --root "$ROOT" --perf guest.data --format folded
	same "${output#*;}" '[guest] 2'
}

@test "--by line counts the lines that addr2line gives for the sampled addresses" {
	objdump -i | grep -q elf64-x86-64 || skip "binutils must know the fixture's machine"
	awk -v RS= -F '\n' '$2 ~ /demo_spin\+/ { split($2, word, /[+ ]/); print word[3] }' \
		"$ROOT/perf/spin.script" |
		addr2line -j .noinstr.text -e "$ROOT"/usr/lib/debug/lib/modules/*/extra/demo.ko |
		sed 's/.*://; s/ .*//' | sort | uniq -c | awk '{ print $2, $1 }' >expected
	[[ -s expected ]]
	"$KMODMAP" report --by line --root "$ROOT" --perf "$ROOT/perf/spin.data" --format tsv |
		awk '$8 == "demo_spin" && $4 { print $10, $4 }' | sort | diff expected -
}

# inlined_at_samples: for each sample in demo_spin, the functions that addr2line gives, outermost first.
inlined_at_samples() {
	objdump -i | grep -q elf64-x86-64 || skip "binutils must know the fixture's machine"
	awk -v RS= -F '\n' '$2 ~ /demo_spin\+/ { split($2, word, /[+ ]/); print word[3] }' \
		"$ROOT/perf/spin.script" |
		addr2line -afi -j .noinstr.text -e "$ROOT"/usr/lib/debug/lib/modules/*/extra/demo.ko |
		awk '/^0x/ { if (chain) print chain; chain = ""; next }
			!/:/ { chain = $1 (chain ? ";" : "") chain } END { print chain }'
}

@test "--inlines makes each inlined function a frame of the folded stack" {
	inlined_at_samples >chains
	grep -q ';' chains
	"$KMODMAP" samples --root "$ROOT" --perf "$ROOT/perf/spin.data" --format folded --inlines |
		sed -n 's/.*;demo_spin/demo_spin/p' | grep -v 'asm_\|\[' |
		awk '{ sum[$1] += $2 } END { for (chain in sum) print sum[chain], chain }' >actual
	same "$(sort -k2 actual)" "$(sort chains | uniq -c | awk '{ print $1, $2 }' | sort -k2)"
}

@test "--by line --inlines gives a sample to the innermost function, and to the others' total" {
	inlined_at_samples >chains
	"$KMODMAP" report --by line --inlines --root "$ROOT" --perf "$ROOT/perf/spin.data" \
		--format tsv -o section,symbol,self_samples,total_samples demo | grep ^.noinstr >rows
	same "$(awk '$3 { sum[$2] += $3 } END { for (f in sum) print sum[f], f }' rows | sort -k2)" \
		"$(sed 's/.*;//' chains | sort | uniq -c | awk '{ print $1, $2 }' | sort -k2)"
	(($(awk '$2 == "demo_spin" { sum += $4 } END { print sum }' rows) >= $(wc -l <chains)))
}

@test "MODULEs pick rows, whose shares stay those of the whole recording" {
	run -0 --separate-stderr made report --format tsv -o self,symbol demo
	same "$(xargs <<<"$output")" '37.50 demo_burn 12.50 demo_spin 33.33 demo_spin 0.00 demo_burn'
	run -2 made report dmeo
	[[ $output == *"'dmeo'; did you mean 'demo'?"* ]]
}

@test "the recording is ./perf.data by default" {
	write_recording
	mv made.data perf.data
	run -0 --separate-stderr "$KMODMAP" report --root "$ROOT" --format tsv -o self,symbol demo
	same "${lines[0]}" "$(row 37.50 demo_burn)"
}
