#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# The command line, its help, and the manual page and completion that must keep up with it.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common

ROOT=$ROOTS/x86_64-6.1
COMMANDS=(map resolve annotate samples report mend diagnose export snapshot verify help)

# refused TEXT ARGUMENT...: a usage error whose message has TEXT.
refused() {
	run -2 --separate-stderr "$KMODMAP" "${@:2}" </dev/null
	same "$output" ""
	[[ $stderr == *"$1"* ]] || same "$stderr" "... $1 ..."
}

# completions WORD...: what bash offers for the last word.
# shellcheck disable=SC2034,SC2317 # the two functions stand in for bash-completion's
completions() {
	local typed=(kmodmap "$@")
	_init_completion() {
		words=("${typed[@]}") cword=$((${#typed[@]} - 1)) split=false
		cur=${words[cword]} prev=${words[cword - 1]}
	}
	_filedir() { :; }
	# shellcheck disable=SC1091
	source "$TOP/src/cli/kmodmap.bash"
	COMPREPLY=()
	_kmodmap "$KMODMAP" || true
	echo "${COMPREPLY[*]}"
}

@test "--version gives the name and version" {
	run -0 "$KMODMAP" --version
	[[ $output =~ ^kmodmap\ [0-9]+\.[0-9]+ ]]
}

@test "the help lists every command; with no command it is an error" {
	run -0 "$KMODMAP" --help
	for command in "${COMMANDS[@]}"; do
		[[ $output == *$'\n'"  $command "* ]]
	done
	refused "$output"
}

@test "each command's help has an example, and fits a terminal" {
	for command in "${COMMANDS[@]}"; do
		run -0 "$KMODMAP" "$command" --help
		[[ $output == "Usage: kmodmap $command "*"Example:"*"kmodmap $command"*"Options:"* ]]
		[[ $output != *--proc-modules\ FILE* ]]
		same "$(awk 'length > 80' <<<"$output")" ""
		same "$("$KMODMAP" help "$command")" "$output"
	done
}

@test "the manual page has every option and column that the help has" {
	for command in "${COMMANDS[@]}" --help; do
		"$KMODMAP" "$command" --help >text
		sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' text
		sed -n '/^Columns:/,/^$/p' text | grep -oE ' [a-z_]+'
	done | sort -u >names
	grep -q shares_text names
	while read -r name; do
		grep -qF "*$name*" "$TOP/doc/kmodmap.1.scd" || same "" "$name"
	done <names
}

@test "a mistyped word gets the right one, and the others" {
	refused "unknown command 'reslove'; did you mean 'resolve'?" reslove
	refused "Choose from: map resolve annotate" frobnicate
	refused "did you mean 'verify'?" help verfy
	refused "unknown option '--fromat'; did you mean '--format'?" map --fromat=tsv
	refused "did you mean '--root'?" --rot "$ROOT" map
	refused "unknown column 'secton'; did you mean 'section'?" map -o module,secton
	refused "did you mean 'symbol'?" resolve -o SYMBOL
	refused "did you mean 'json'?" map --format jsno
	refused "Choose from: table tsv json folded" samples --perf x --format svg
	refused "Choose from: symbol section module" report --perf x --by dso
	refused "Choose from: gdb kallsyms proc-modules guestmount elf" export lldb
	refused "did you mean 'cpu-clock'?" report --root "$ROOT" --perf "$ROOT/perf/spin.data" \
		--event cpu-clok
}

@test "long options are not abbreviated" {
	refused "unknown option '--proc'; did you mean '--proc-modules'?" map --proc x
}

@test "another command's option says whose it is" {
	refused "--follow is only for 'export gdb'" export kallsyms --follow
	refused "map takes no --lines; that option is for resolve, annotate, samples" map --lines
}

@test "missing, empty and needless values are refused" {
	refused "--root needs a value" map --root
	refused "--root needs a value" map --root ""
	refused "--lines takes no value" resolve --lines=yes
	refused "unknown column ''" map -o module,
	refused "--format svg has no columns" map --format svg -o module
}

@test "too few and too many operands are refused" {
	refused "Usage: kmodmap snapshot" snapshot
	refused "unexpected 'b'" annotate a b
	refused "samples needs a recording" samples
	refused "report needs a recording" report
}

@test "-o that was meant to name the output gets the right advice" {
	refused "name the folder with --output-dir" mend --perf "$ROOT/perf/spin.data" -o out
	refused "name the folder with --output-dir" export elf -o out
	refused "usage: kmodmap snapshot" snapshot -o out
}

@test "a file of another kind is named with its option" {
	refused "not text; name it with --perf" annotate --root "$ROOT" "$ROOT/perf/spin.data"
	refused "name a module with --module-file" annotate --root "$ROOT" "$ROOT"/lib/modules/*/extra/demo.ko
	refused "with --proc-modules" resolve --root "$ROOT" --kallsyms "$ROOT/proc/modules" 0
	refused "with --kallsyms" resolve --root "$ROOT" --proc-modules "$ROOT/proc/kallsyms" 0
}

@test "standard input cannot be both the recording and the text" {
	refused "'--perf -' takes standard input" resolve --perf -
	refused "'--perf -' takes standard input" annotate --perf -
	refused "'--kallsyms /dev/stdin' takes standard input" resolve --kallsyms /dev/stdin

	run -0 "$KMODMAP" resolve --root "$ROOT" --perf - --format tsv -o symbol \
		"$(address_of x86_64-6.1 demo_spin)" <"$ROOT/perf/pipe.data"
	same "$output" demo_spin
}

@test "options come anywhere and in either form, until --" {
	address=$(address_of x86_64-6.1 demo_spin)
	same "$("$KMODMAP" --root "$ROOT" resolve "$address" -osymbol --format=tsv)" demo_spin
	same "$("$KMODMAP" --format tsv --columns=symbol resolve --root="$ROOT" "$address")" demo_spin

	run -1 "$KMODMAP" resolve --root "$ROOT" --format tsv -o input,status,reason -- --help
	[[ $output == "$(row --help invalid)"* ]]
}

@test "an input that cannot be used is named, with status 2" {
	refused nowhere map --root nowhere
	refused nowhere resolve --root "$ROOT" --proc-modules nowhere 0x1
	refused nowhere annotate --root "$ROOT" nowhere
	refused nowhere samples --root "$ROOT" --perf nowhere
	run -2 "$KMODMAP" resolve --root "$ROOT" <.
}

@test "a named module that fails gives status 2, after the rows of the others" {
	run -2 --separate-stderr "$KMODMAP" map --root "$ROOT" --format tsv -o module absent demo_lib
	same "$(sort -u <<<"$output")" demo_lib
	[[ $stderr == *absent* ]]
}

@test "bash completes commands, options, values and modules" {
	same "$(completions re)" "resolve report"
	same "$(completions annotate --re)" "--replace --release"
	same "$(completions map --format '')" "table tsv json svg"
	same "$(completions map -o module,s)" \
		"module,section module,start module,size module,shares_text module,state"
	same "$(completions export g)" "gdb guestmount"
	same "$(completions --root "$ROOT" export gdb demo_l)" "demo_late demo_lib"
	same "$(completions export --kallsyms kallsyms g)" "gdb guestmount"
	same "$(completions map --trait split-r)" "split-regions="
	cp "$ROOT/proc/modules" "$HOME/saved"
	same "$(completions map --proc-modules \~/saved demo_la)" "demo_late"
}
