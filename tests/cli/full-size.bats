#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Every command and export on a root of a real kernel's size, where buffers fill and are flushed:
# 120,000 functions in the image, and 320 in each of 100 modules. All follows from arithmetic.
# shellcheck disable=SC2153,SC2154 # common.bash sets $KMODMAP, and run $stderr

load common
load inputs

: "${PERF:=perf}"
ROOT=$BATS_FILE_TMPDIR/root
KALLSYMS=$ROOT/proc/kallsyms
RECORDING=$BATS_FILE_TMPDIR/perf.data

# "ADDRESS SYMBOL MODULE" for the byte at 0x10 in every function, and in every fifth, the last first.
EVERY=$BATS_FILE_TMPDIR/every
SAMPLED=$BATS_FILE_TMPDIR/sampled

# Functions have 0x40 bytes, and module N is at 0xffffffffc0000000 + N * 0x10000.
setup_file() {
	local n functions statements
	new_root "$ROOT" 6.12.0
	for ((n = 0; n < 100; n++)); do
		functions=$(awk -v n=$n 'BEGIN {
			for (i = 0; i < 320; i++) printf "function m%d_f%d %x 40\n", n, i, i * 64 }')
		new_module "$ROOT/lib/modules/6.12.0/m$n.ko" 'modinfo license GPL' unstripped \
			"id $((10000000 + n))" \
			'section .text code 5000' "$functions"
		printf 'm%d 0 0 - Live 0xffffffffc0%02x0000\n' $n $n
	done >"$ROOT/proc/modules"

	local names='split("__put_task_struct __request_region __wake_up do_exit fput kfree panic " \
		"schedule vsnprintf wake_up_process", name)
		for (i = 11; i <= 120000; i++) name[i] = "image_f" i'

	awk 'BEGIN {'"$names"'
		print "ffffffff81000000 T _text\nffffffff81000000 T _stext"
		for (i = 1; i <= 120000; i++)
			printf "ffffffff81%06x %s %s\n", i * 64, i == 11 ? "W" : i % 2 ? "T" : "t", name[i]
		printf "ffffffff81%06x T _etext\n", i * 64
		for (n = 0; n < 100; n++)
			for (i = 0; i < 320; i++)
				printf "ffffffffc0%02x%04x t m%d_f%d\t[m%d]\n", n, i * 64, n, i, n
	}' >"$KALLSYMS"
	awk 'BEGIN {'"$names"'
		for (i = 1; i <= 120000; i++) printf "ffffffff81%06x %s vmlinux\n", i * 64 + 16, name[i]
		for (n = 0; n < 100; n++)
			for (i = 0; i < 320; i++)
				printf "ffffffffc0%02x%04x m%d_f%d m%d\n", n, i * 64 + 16, n, i, n
	}' >"$EVERY"
	awk 'NR % 5 == 0' "$EVERY" | tac >"$SAMPLED"

	statements=$(
		awk '{ print "module [" $1 "]", substr($6, 3), 5000 }' "$ROOT/proc/modules"
		awk '{ print "sample", $1 }' "$SAMPLED"
	)
	new_recording "$RECORDING" 6.12.0 'kernel ffffffff81000000 753040' 'comm sh' "$statements"
}

kmodmap() {
	"$KMODMAP" --root "$ROOT" "$@"
}

# columns COMMAND COLUMNS [ARGUMENT]...: its rows, with spaces and without 0x.
columns() {
	kmodmap "$1" --format tsv -o "${@:2}" | tr '\t' ' ' | sed 's/0x//g'
}

# The functions in the output of nm, as "ADDRESS SYMBOL".
functions_in() {
	awk '$3 ~ /_f[0-9]+$/ { print $1, $3 }' | sort
}

@test "map has each module's code" {
	columns map module,section,start,size | grep -F .text | sort |
		cmp - <(awk '{ print $1, ".text", substr($6, 3), "5000" }' "$ROOT/proc/modules" | sort)
}

@test "resolve names every function, and finds every name" {
	cut -d ' ' -f 1 "$EVERY" | columns resolve address,symbol,module | cmp - "$EVERY"
	awk '{ print $2 "+0x10" }' "$EVERY" | columns resolve address,symbol,module | cmp - "$EVERY"
}

@test "annotate names every frame of a trace" {
	awk '{ print "pc: 0x" $1 }' "$EVERY" | kmodmap annotate --all | cmp - <(awk '{
		print "pc: 0x" $1, $2 "+0x10/0x40" ($3 == "vmlinux" ? "" : " [" $3 "]") }' "$EVERY")
}

@test "samples, folded stacks and report have every sample" {
	columns samples address,symbol,module --perf "$RECORDING" | cmp - "$SAMPLED"
	kmodmap samples --format folded --perf "$RECORDING" | sort |
		cmp - <(awk '{ print "sh;" $2, 1 }' "$SAMPLED" | sort)
	columns report symbol,module,self_samples --perf "$RECORDING" | sort |
		cmp - <(awk '{ print $2, $3, 1 }' "$SAMPLED" | sort)
}

@test "diagnose counts every sample in a module that perf has no file for" {
	columns diagnose module,affected --perf "$RECORDING" | sort |
		cmp - <(awk '{ print $1, 320 / 5 }' "$ROOT/proc/modules" | sort)
}

@test "verify compares every module" {
	run -0 kmodmap verify
	has "$output" ' 100 ' ' 0 different'
}

@test "perf names every sample of a mended recording, before and after a move" {
	"$PERF" version >/dev/null 2>&1 || skip 'perf is not installed'
	kmodmap mend --perf "$RECORDING" --output-dir out >/dev/null
	cut -d ' ' -f 1,2 "$SAMPLED" >expected
	"$PERF" script -i out -G -F ip,sym | awk '{ print $1, $2 }' | cmp - expected
	mv out moved
	"$PERF" script -i moved -G -F ip,sym | awk '{ print $1, $2 }' | cmp - expected
}

@test "export kallsyms and proc-modules repeat the kernel's" {
	kmodmap export kallsyms | cmp - "$KALLSYMS"
	kmodmap export proc-modules | cmp - <(awk '{ print $1, 5 * 4096, "- -", $5, $6 }' "$ROOT/proc/modules")
}

@test "export guestmount puts all of both into the tree" {
	kmodmap export guestmount --guest=7 --output-dir out >printed
	same "$(wc -c <printed)" 0
	cmp out/7/proc/kallsyms "$KALLSYMS"
	cut -d ' ' -f 1,6 out/7/proc/modules | cmp - <(cut -d ' ' -f 1,6 "$ROOT/proc/modules")
}

@test "export elf has every function where nm reads it" {
	kmodmap export elf --output-dir out
	nm out/*.elf | functions_in | cmp - <(grep -F '[m' "$KALLSYMS" | functions_in)
}

@test "export gdb loads the image's symbols and each module" {
	kmodmap export gdb --output-dir out >script
	nm out/vmlinux-*.elf | functions_in | cmp - <(grep -vF '[m' "$KALLSYMS" | functions_in)

	command -v gdb >/dev/null || skip 'gdb is not installed'
	awk 'NR % 320 == 0 { print "info symbol 0x" $1 }' "$EVERY" >questions
	gdb -nx -batch -x script -x questions | awk '/ in section / { print $1, $3 }' |
		cmp - <(awk 'NR % 320 == 0 { print $2, 16 }' "$EVERY")
}

@test "a snapshot has all the symbols and files" {
	kmodmap snapshot saved
	cmp saved/proc/kallsyms "$KALLSYMS"
	diff -r saved/lib/modules "$ROOT/lib/modules"
	ROOT=saved
	cut -d ' ' -f 1 "$EVERY" | columns resolve address,symbol,module | cmp - "$EVERY"
}
