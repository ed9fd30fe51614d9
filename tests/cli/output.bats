#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Formats, escaping, streaming and write errors.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common

ROOT=$ROOTS/x86_64-6.1
SPIN=$(address_of x86_64-6.1 demo_spin 15)

kmodmap() {
	"$KMODMAP" --root "$ROOT" "$@"
}

# echoed FORMAT QUERY: a query as the column "input" shows it.
echoed() {
	kmodmap resolve --format "$1" -o input "$2" 2>/dev/null | tail -n 1
}

many_queries() {
	yes "$SPIN" | head -n 50000 >queries
}

@test "a table is aligned under an upper-case header" {
	run -0 kmodmap resolve -o module,section,symbol,offset,basis "$SPIN" \
		"$(address_of x86_64-6.1 demo_lib_work)"
	same "$output" "\
MODULE    SECTION        SYMBOL         OFFSET  BASIS
demo      .noinstr.text  demo_spin      0xf     observed
demo_lib  .text          demo_lib_work  0x0     observed"
}

# readelf puts demo's .text at 0xa0 in the file, and 0x2c bytes of .noinstr.text at 0x3c0.
@test "tsv has every column of map, in order" {
	start=$(<"$ROOT/sys/module/demo/sections/.noinstr.text")
	offset=$((start - $(<"$ROOT/sys/module/demo/sections/.text")))
	run -0 kmodmap map --format tsv demo
	same "$(grep noinstr <<<"$output")" "$(row demo .noinstr.text "$start" \
		"$(printf %#x $((start + 0x2c)))" 0x2c text "$(printf %#x "$offset")" 0x3c0 no \
		resident observed "$(echo "$ROOT"/lib/modules/*/extra/demo.ko)")"
	same "$(grep -F .init.text <<<"$output" | cut -f 3,4,10)" "$(row - - freed)"
}

@test "tsv and JSON have every column of resolve, in order" {
	same "$(kmodmap resolve --format tsv "$SPIN")" \
		"$(row "$SPIN" "$SPIN" ok demo .noinstr.text 0xf demo_spin 0xf 0x2c observed - - -)"
	same "$(kmodmap resolve --format json "$SPIN")" "$(printf %s \
		"{\"input\":\"$SPIN\",\"address\":\"$SPIN\"," \
		'"status":"ok","module":"demo","section":".noinstr.text","section_offset":"0xf",' \
		'"symbol":"demo_spin","offset":"0xf","size":"0x2c","basis":"observed",' \
		'"reason":null,"source_file":null,"source_line":null}')"
}

@test "a sample's numbers are decimal, and its time has nine decimals" {
	read -r comm tid cpu time period event <"$ROOT/perf/spin.script"
	run -0 --separate-stderr kmodmap samples --perf "$ROOT/perf/spin.data" --format json
	[[ ${lines[0]} == "{\"sample\":0,\"depth\":0,\"time\":${time%:}"???",\"cpu\":$((10#${cpu//[][]/})),\"comm\":\"$comm\",\"pid\":$tid,\"tid\":$tid,\"event\":\"${event%:}\",\"period\":$period,\"address\":\"0x"* ]]
}

@test "a source column implies --lines, and --inlines adds a last column" {
	run -0 kmodmap resolve --format json -o source_file,source_line "$SPIN"
	[[ $output =~ ^\{\"source_file\":\"/usr/src/demo/[a-z.-]+\",\"source_line\":[0-9]+\}$ ]]

	run -0 kmodmap resolve --format tsv --inlines "$SPIN"
	[[ $(cut -f 14 <<<"$output") == *"demo_spin at /usr/src/demo/"*:[0-9]* ]]
	run -0 kmodmap resolve --format json --inlines "$SPIN"
	[[ $output == *',"inlines":[{"function":"'*'","file":"'*'","line":'*[0-9]'}]}' ]]
}

@test "control characters are shown, not obeyed" {
	name=$'a\tb\nc\e[2J\x7f\xc2\x9b\xe2\x80\xae'
	shown='a\x09b\x0ac\x1b[2J\x7f\xc2\x9b\xe2\x80\xae'
	same "$(echoed table "$name")" "$shown"
	same "$(echoed tsv "$name")" "$shown"
	same "$(echoed json "$name")" '{"input":"a\u0009b\u000ac\u001b[2J\u007f\u009b\u202e"}'

	run -2 kmodmap annotate "$name"
	same "$output" "kmodmap: $shown: No such file or directory"
}

@test "invalid UTF-8 is escaped, and valid UTF-8 is kept" {
	# A stray byte, an overlong form, a surrogate, one past the last code and a cut-off one.
	same "$(echoed tsv $'\x9b \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82')" \
		'\x9b \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82'
	same "$(echoed json $'\xff')" '{"input":"\\xff"}'
	same "$(echoed tsv 'é€𝄞')" 'é€𝄞'

	run -1 --separate-stderr kmodmap resolve -o input,status 'é€' xyz
	same "${lines[1]}" 'é€     invalid'
}

@test "quotes and backslashes follow each format's rules" {
	same "$(echoed table 'a"\x')" 'a"\x'
	same "$(echoed tsv 'a"\x')" 'a"\\x'
	same "$(echoed json 'a"\x')" '{"input":"a\"\\x"}'
}

@test "a reason is given once: in its column, or else on standard error" {
	reason=$(kmodmap resolve --format tsv -o reason xyz || true)

	run -1 --separate-stderr kmodmap resolve xyz
	[[ ${lines[1]} == xyz*invalid*"$reason" ]]
	same "$stderr" ""

	run -1 --separate-stderr kmodmap resolve --format tsv -o symbol xyz "$SPIN"
	same "$output" $'-\ndemo_spin'
	same "$stderr" "kmodmap: xyz: $reason"

	run -1 --separate-stderr kmodmap resolve -o symbol 'f+0x0 [absent]'
	same "${#stderr_lines[@]}" 1
}

@test "many failures do not flood standard error" {
	seq -f 'absent%g+0x0 [demo]' 1000 >queries
	run -1 --separate-stderr kmodmap resolve --format tsv -o symbol <queries
	same "${#lines[@]}" 1000
	((${#stderr_lines[@]} <= 6))
	[[ $stderr == *"1000 queries failed"* ]]
}

@test "resolve answers each line before it waits for the next, in every format" {
	mkfifo queries answers
	for format in table tsv json; do
		kmodmap resolve --format "$format" -o symbol <queries >answers &
		exec {to}>queries {from}<answers
		for symbol in demo_spin demo_burn; do
			address_of x86_64-6.1 "$symbol" >&"$to"
			read -r -t 60 answer <&"$from"
			[[ $answer != SYMBOL ]] || read -r -t 60 answer <&"$from"
			[[ $answer == *"$symbol"* ]]
		done
		exec {to}>&- {from}<&-
		wait $!
	done
}

@test "a long table has one header and every row" {
	many_queries
	kmodmap resolve -o symbol,offset <queries >table
	same "$(uniq -c table | xargs)" "1 SYMBOL OFFSET 50000 demo_spin 0xf"
}

@test "a table streams: endless input still gives rows, and a closed pipe ends it quietly" {
	for on_sigpipe in - ''; do
		(
			# shellcheck disable=SC2064
			trap "$on_sigpipe" PIPE
			yes "$SPIN" 2>/dev/null | kmodmap resolve -o symbol 2>errors | head -n 2 >rows
		)
		same "$(<rows)" $'SYMBOL\ndemo_spin'
		same "$(<errors)" ""
	done
}

@test "a full disk gives one message and status 2" {
	to_full_disk() {
		kmodmap "$@" <queries >/dev/full
	}
	many_queries
	for command in --help map 'map --format=svg' resolve verify samples report \
		'samples --format=folded'; do
		read -r -a words <<<"$command"
		run -2 to_full_disk "${words[@]}" --perf "$ROOT/perf/spin.data"
		same "$(sed '/answers are assumed/d' <<<"$output")" \
			"kmodmap: cannot write to standard output: No space left on device"
	done
}

@test "a filter refuses to append to its own input, and leaves it as it was" {
	# shellcheck disable=SC2094
	append_to_input() {
		ulimit -f 100
		kmodmap "$@" --root "$ROOT" <log >>log
	}
	echo demo_spin >log
	for command in annotate 'annotate log' resolve; do
		read -r -a words <<<"$command"
		run -2 append_to_input "${words[@]}"
		[[ $output == *"is also the output"* ]]
		same "$(<log)" demo_spin
	done
}

@test "verify's table is a bug report, and its rows give a signed difference" {
	copy_root x86_64-6.1 root boot lib proc sys
	file=root/sys/module/demo/sections/.noinstr.text
	true_start=$(<"$file")

	run -0 "$KMODMAP" verify --root root
	[[ $output == "Version:      $("$KMODMAP" --version)"*"Release:      $(<root/proc/sys/kernel/osrelease)"*"Architecture: x86"*"Evidence:     sysfs"*"Traits: "*" 0 different"* ]]
	run -0 "$KMODMAP" verify --root root --format tsv
	same "$output" ""

	for shift in +0x40 -0x1; do
		printf '%#x\n' $((true_start + shift)) >"$file"
		run -1 --separate-stderr "$KMODMAP" verify --root root --format tsv
		same "$output" "$(row demo .noinstr.text "$true_start" "$(<"$file")" "$shift" computed -)"
	done
	run -1 --separate-stderr "$KMODMAP" verify --root root
	[[ $output == *" 1 different"*DIFFERENCE*.noinstr.text*-0x1* ]]
}

@test "a special character is escaped wherever it is in a name" {
	local queries=() name=x

	while ((${#name} < 50)); do
		queries+=("$name\"" "$name\\tail" "$name"$'\177')
		name+=x
	done
	run -1 --separate-stderr kmodmap resolve --root "$ROOTS/x86_64-6.1" --format json -o input "${queries[@]}"
	same "$(jq -r .input <<<"$output")" "$(printf '%s\n' "${queries[@]}")"
	[[ $output != *$'\177'* ]]
}
