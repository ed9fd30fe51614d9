#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Limits, confinement to --root, odd names and files, and lack of memory or space.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common

ROOT=$ROOTS/x86_64-6.1
TREE=lib/modules/6.1.0-50-amd64
SPIN=$(address_of x86_64-6.1 demo_spin 15)

# The timeout only keeps a hang from stopping the other tests.
kmodmap() {
	timeout 120 "$KMODMAP" "$@"
}

# spin COLUMNS [OPTION]...: what ./root says of an address in demo_spin.
spin() {
	kmodmap resolve --root root --format tsv -o "$@" "$SPIN" 2>/dev/null
}

# patch_bytes FILE OLD NEW: the two are equally long, and in sed's syntax.
patch_bytes() {
	LC_ALL=C sed -i "s|$2|$3|g" "$1"
}

skip_under_sanitizers() {
	! grep -q '^CFLAGS = .*-fsanitize' "$BUILD/Makefile" || skip "sanitizers manage the memory"
}

# bomb [OPTION]...: 16 GiB of zeros, in 256 zstd frames.
bomb() {
	head -c 64M /dev/zero | zstd -1 "$@" >frame
	yes frame | head -n 256 | xargs cat
}

@test "a stated size past the limit is refused" {
	# A zstd header that announces 16 GiB, and no data.
	printf '\x28\xb5\x2f\xfd\xc0\x00\x00\x00\x00\x00\x04\x00\x00\x00' >big.ko.zst
	run -2 kmodmap map --root "$ROOT" big.ko.zst
	[[ $output == *"big.ko.zst: unpacks to more than the limit of 2047 MiB"* ]]
}

@test "bombs are refused in little memory, and do not cost the good module" {
	skip_under_sanitizers
	bare_root x86_64-6.1 root
	bomb >"root/$TREE/extra/demo_late.ko"
	bomb --stream-size=$((64 << 20)) >"root/$TREE/extra/demo_init.ko"

	ulimit -v $((512 << 10))
	run -0 --separate-stderr kmodmap map --root root --format tsv -o module,section
	[[ $output == *"$(row demo .noinstr.text)"* && $output == *"$(row demo_lib .text)"* ]]
	[[ $stderr == *".ko: unpacks to more than the limit of 256 times its size"*"(likewise for "* ]]
	[[ $stderr == *demo_late* && $stderr == *demo_init* ]]
}

@test "an endless line is refused in every list" {
	endless_line() {
		tr '\0' a </dev/zero | kmodmap resolve --root "$ROOT" "$@"
	}
	for options in "" "--proc-modules /dev/stdin $SPIN" "--kallsyms /dev/stdin $SPIN"; do
		read -r -a words <<<"$options"
		run -2 endless_line "${words[@]}"
		[[ $output == *"limit of 1048576 "* ]]
	done
}

@test "an endless list of modules is refused" {
	endless() {
		seq -f "$1" inf | kmodmap map --root "$ROOT" "$2" /dev/stdin
	}
	run -2 endless 'm%.0f 4096 0 - Live 0xffffffffc0000000' --proc-modules
	[[ $output == *"limit of 65536 modules"* ]]
	run -2 endless 'ffffffffc0000000 t f [m%.0f]' --kallsyms
	[[ $output == *"limit of 65536 modules"* ]]
}

@test "a link is followed inside the root, and never out of it" {
	for file in proc/modules proc lib "$TREE/extra" {,usr/lib/debug/}"$TREE/extra/demo.ko" \
		usr/lib/debug; do
		rm -rf root
		copy_root x86_64-6.1 root lib usr proc/modules proc/sys
		column=source_file answer=/usr/src/
		if [[ $file != usr/* ]]; then
			rm -r root/usr # or a debug file would stand in for the module
			column=symbol answer=demo_spin
		fi
		mkdir away
		mv "root/$file" away
		up=$(tr -cd / <<<"/$file" | sed "s,/,../,g")

		for parent in "$PWD/" "$up"; do
			ln -sfn "${parent}away/${file##*/}" "root/$file"
			[[ -e root/$file && $(spin $column) != $answer* ]]
		done
		mv away root
		[[ $(spin $column) == $answer* ]]
	done
}

@test "a section's file in sysfs may be a link, but not out of the root" {
	local file=root/sys/module/demo/sections/.data address

	copy_root x86_64-6.12 root lib sys proc/modules proc/sys
	address=$(<$file)
	mv $file root/moved
	ln -s ../../../../moved $file
	run -0 kmodmap map demo --root root --format tsv -o section,start,basis
	grep -qxF ".data	$address	observed" <<<"$output"

	mv root/moved .
	ln -sf "$PWD/moved" $file
	run -0 kmodmap map demo --root root --format tsv -o section,basis
	same "$(grep -cxF '.data	observed' <<<"$output")" 0
}

@test "an index does not lead out of the root" {
	bare_root x86_64-6.1 root
	mv "root/$TREE/extra/demo.ko" o
	patch_bytes "root/$TREE/modules.dep.bin" extra/demo.ko ../../../../o
	patch_bytes "root/$TREE/modules.dep" extra/demo.ko ../../../../o
	same "$(spin status)" no-file
}

@test "a release does not lead out of the root" {
	bare_root x86_64-6.1 root
	mv "root/$TREE" away
	mkdir root/lib/modules/6
	echo 6/../../../../away >root/proc/sys/kernel/osrelease
	same "$(spin status)" no-file
}

@test "a recording does not lead out of the root" {
	bare_root x86_64-6.1 root
	mv "root/$TREE/extra/demo.ko" demo.ko
	cp "$ROOT/perf/spin.data" .
	chmod u+w spin.data
	patch_bytes spin.data "/$TREE/extra/demo.ko" "/..${TREE//?//}/////demo.ko"
	same "$(spin status --perf spin.data)" no-file

	mv demo.ko root
	same "$(spin status --perf spin.data)" ok
}

@test "a module's name does not lead out of the root" {
	bare_root x86_64-6.1 root
	mkdir -p root/sys/module
	cp -r "$ROOT/sys/module/demo" away
	cp "root/$TREE/extra/demo.ko" away.ko
	chmod -R u+w away
	sed -i 's|^demo |../../../away |' root/proc/modules

	run --separate-stderr kmodmap map --root root --format tsv -o module,basis
	[[ $output == *"$(row demo_lib computed)"* && $output != *away* ]]
}

@test "a FIFO in place of any file of a root is passed over" {
	copy_root x86_64-6.1 root boot lib proc sys usr
	rm root/sys/module/demo/sections/.text
	for file in proc/{modules,kallsyms,cpuinfo,cmdline,sys/kernel/osrelease,version} \
		boot/{config,System.map}-6.1.0-50-amd64 proc/config.gz \
		sys/module/demo/{sections/.text,sections/.noinstr.text,notes/.note.gnu.build-id,coresize} \
		"$TREE"/modules.{softdep,dep.bin,dep} {usr/lib/debug/,}"$TREE/extra/demo.ko"; do
		rm -f "root/$file"
		mkfifo "root/$file"
		run kmodmap resolve --root root --lines --perf "$ROOT/perf/spin.data" "$SPIN" _text+0x1
		((status <= 2))
		run kmodmap verify --root root
		((status <= 2))
	done
}

@test "a FIFO or device in place of a module or a part of a recording is refused" {
	bare_root x86_64-6.1 root
	rm "root/$TREE/extra/demo.ko"
	mkdir fifo device
	mkfifo fifo/demo.ko
	ln -s /dev/zero device/demo.ko
	for kind in fifo device; do
		[[ $(spin reason --module-dir $kind) == "$kind/demo.ko: not a regular file"* ]]
		run -2 kmodmap map --root root $kind/demo.ko
		[[ $output == *"$kind/demo.ko: not a regular file"* ]]
	done

	copy_root x86_64-6.1 . perf/threads.data
	mkfifo perf/threads.data/data.2
	run -2 kmodmap samples --root root --perf perf/threads.data
	[[ $output == *"data.2: not a regular file"* ]]
}

# odd_inputs: ./root and ./odd.data, whose module, section, symbol and command names are unruly.
odd_inputs() {
	bare_root x86_64-6.1 root
	cp "$ROOT/perf/spin.data" odd.data
	chmod u+w odd.data
	mv "root/$TREE/extra/demo.ko" "root/$TREE/extra/"$'d\e\x9bo.ko'
	for file in "root/$TREE"/extra/d?*o.ko odd.data root/proc/modules; do
		patch_bytes "$file" 'demo_spin' 'a\x1b[2J\t\n"b'
		patch_bytes "$file" '\.noinstr' '.\x1b]0\a\t\n\x5c'
		patch_bytes "$file" '\bdemo\b' 'd\x1b\x9bo'
		patch_bytes "$file" 'perf-exec' 's\x1b\r\t\n"rst'
	done
	rm "root/$TREE/extra/demo-lib.ko"
	echo junk >"root/$TREE/extra/demo_lib.ko"
}

# is_printable FILE...: nothing but ASCII text, tabs and line ends.
is_printable() {
	same "$(cat "$@" | LC_ALL=C tr -d '\t\n -~' | od -c | head -n 3)" 0000000
}

@test "control characters in names break no row and reach no terminal" {
	odd_inputs
	for format in table tsv json; do
		for command in map "resolve $SPIN" samples report 'report --by section' diagnose; do
			read -r -a words <<<"$command"
			kmodmap "${words[@]}" --root root --perf odd.data --format $format \
				>"${words[0]}.$format" 2>>errors || (($? == 1))
			is_printable "${words[0]}.$format"
		done
	done
	{
		kmodmap samples --root root --perf odd.data --format folded >stacks
		kmodmap resolve --root root --lines "$SPIN" >/dev/null
		kmodmap annotate --root root <<<"pc: $SPIN" >trace
		kmodmap export kallsyms --root root >symbols
		kmodmap export gdb --root root --output-dir files >script
	} 2>>errors
	is_printable stacks trace symbols script errors
	[[ $(wc -l <trace) == 1 && $(<trace) == *' a\x1b'* ]]
	grep -qF 'd\x1b\x9bo: no debug data' errors

	for name in map resolve samples report diagnose; do
		same "$(awk -F '\t' '{ print NF }' $name.tsv | uniq | wc -l)" 1
		same "$(wc -l <$name.tsv)" "$(wc -l <$name.json)"
	done
	same "$(cut -f 4,5,7 resolve.tsv)" \
		"$(row 'd\x1b\x9bo' '.\x1b]0\x07\x09\x0a\\.text' 'a\x1b[2J\x09\x0a"b')"
	grep -qF '"symbol":"a\u001b[2J\u0009\u000a\"b"' resolve.json
	grep -qF '"comm":"s\u001b\u000d\u0009\u000a\"rst"' samples.json
}

@test "annotate, diagnose and export end with status 2 on a full disk or a closed pipe" {
	to_full_disk() {
		kmodmap "$@" --root "$ROOT" <"$ROOT/dmesg.txt" >/dev/full
	}
	to_closed_pipe() {
		trap '' PIPE
		exec {pipe}> >(:)
		wait $!
		kmodmap "$@" --root "$ROOT" <"$ROOT/dmesg.txt" >&"$pipe"
	}
	for command in annotate diagnose 'export kallsyms'; do
		read -r -a words <<<"$command"
		run -2 to_full_disk "${words[@]}"
		[[ $output == *"No space left on device" ]]
		run -2 to_closed_pipe "${words[@]}"
		same "$output" ""
	done
}

@test "a disk that fills leaves no snapshot and no part of a file" {
	limited() {
		ulimit -f 8
		kmodmap "$@" --root "$ROOTS/x86_64-6.12"
	}
	mkdir disk
	run -2 limited snapshot disk/saved
	[[ $output == *"File too large" ]]
	run -2 limited export guestmount --guest=1 --output-dir disk
	[[ $output == *"File too large" ]]
	same "$(find disk -name saved -o -name ".*" -o -type f -size 8k)" ""
}

# failing N ARGUMENT...: runs the command itself, not libtool's script, with a failed allocation.
failing() {
	[[ ! -e out ]] || rm -r out
	timeout 120 env FAIL_ALLOC="$1" LD_PRELOAD="$BUILD/tests/support/.libs/fail-alloc.so" \
		LD_LIBRARY_PATH="$BUILD/.libs" "$BUILD/.libs/kmodmap" "${@:2}" >rows 2>errors
}

# sweep ARGUMENT...: whichever allocation fails, the result is whole or the cause is given,
# and no file is half written.
sweep() {
	local n count status refusals=0

	rm -rf whole
	failing 0 "$@"
	count=$(tail -n 1 errors)
	mv rows whole.rows
	[[ ! -e out ]] || mv out whole

	for ((n = 1; n <= ${FAIL_ALLOC_LAST:-count}; n += ${FAIL_ALLOC_STEP:-count / 20 + 1})); do
		echo "$1: allocation $n of $count"
		failing $n "$@" && status=0 || status=$?
		if ((status)); then
			same $status 2
			[[ $(<errors) == *memory* ]]
			[[ ! -e out ]] || same "$(diff -r out whole | grep -v "^Only in whole")" ""
			refusals=$((refusals + 1))
		else
			cmp rows whole.rows
			[[ ! -e whole ]] || diff -r out whole
		fi
	done
	((refusals))
}

# FAIL_ALLOC_STEP=1 tries every allocation.
@test "a failed allocation gives status 2, or changes nothing" {
	skip_under_sanitizers
	[[ -e $BUILD/tests/support/.libs/fail-alloc.so ]] || skip "make check builds the shim"
	packed=$ROOTS/x86_64-6.12

	sweep map --root "$packed"
	sweep resolve --root "$packed" --inlines "$(address_of x86_64-6.12 demo_spin 15)"
	sweep samples --root "$packed" --perf "$packed/perf/zstd.data"
	FAIL_ALLOC_STEP=1 FAIL_ALLOC_LAST=60 sweep samples --root "$ROOT" --perf "$ROOT/perf/pipe.data"
	sweep report --root "$ROOT" --perf "$ROOT/perf/bpf.data"
	sweep annotate --root "$ROOT" --lines "$ROOT/dmesg.txt"
	sweep diagnose --root "$ROOT"
	sweep export gdb --root "$packed" --output-dir out demo
	sweep snapshot --root "$ROOT" out
}
