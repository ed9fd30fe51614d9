#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# A snapshot answers as its inputs did, once they are gone.
# shellcheck disable=SC2154
load common
load inputs

X86=x86_64-6.12
ARM=arm64-6.12
FORMAT_1=$TOP/modules-fixtures/snapshot-1

# answers NAME OPTION...: the table, the verdict, and every address in that root's kallsyms.
answers() {
	local kallsyms=$ROOTS/$1/proc/kallsyms

	shift
	"$KMODMAP" map --format tsv "$@" | cut -f 1-11
	cut -d ' ' -f 1 "$kallsyms" | "$KMODMAP" resolve --format tsv --inlines "$@"
	"$KMODMAP" verify --format tsv "$@"
	echo "verify: $?"
} 2>/dev/null

# survives NAME OPTION...: the inputs lie in ./old, which is then removed.
survives() {
	local name=$1

	shift
	answers "$name" "$@" >before || true
	grep -q $'\tok\t' before
	"$KMODMAP" snapshot "$@" saved
	rm -rf old
	answers "$name" --root saved >after || true
	diff before after
	rm -rf last && mv saved last
}

# serves_recording FILE OPTION...
serves_recording() {
	local samples=("$KMODMAP" samples --format tsv --lines --perf "$1")

	"${samples[@]}" "${@:2}" >before
	grep -q $'\tdemo_[a-z_]*\t0x' before
	rm -rf saved
	"$KMODMAP" snapshot --perf "$@" saved
	rm -rf old
	HOME=/nonexistent "${samples[@]}" --root saved | diff before -
}

saved_modules() {
	find saved/lib -type f -printf '%f\n' | LC_ALL=C sort | xargs
}

@test "format 1 always opens" {
	run -1 --separate-stderr "$KMODMAP" resolve --root "$FORMAT_1" --format tsv \
		-o status,module,section,symbol,offset,basis \
		0xffffa8732b527640 0xffffa8732b51d04c 0xffffa8732b523000 0xffffa8738d9466d4
	# demo was built out of tree, and only demo_lib has a build ID there.
	same "${lines[0]}" "$(row ok demo .noinstr.text demo_spin 0x0 assumed)"
	same "${lines[1]}" "$(row ok demo_lib .text demo_lib_work 0x4 computed)"
	same "${lines[2]}" "$(row no-file demo_late - - - -)"
	# Its kallsyms has only a few hundred of the image's lines.
	same "${lines[3]}" "$(row ok vmlinux - el0_da 0x34 assumed)"
	run -0 --separate-stderr "$KMODMAP" resolve --root "$FORMAT_1" --lines --format tsv \
		-o source_file 0xffffa8732b527640
	same "$output" /usr/src/demo/demo-spin.c
}

@test "a later or damaged format is refused" {
	cp -r "$FORMAT_1" saved
	chmod -R u+w saved
	printf 'format 2\nsomething new\n' >saved/kmodmap-snapshot
	run -2 "$KMODMAP" map --root saved
	[[ $output == *'saved/kmodmap-snapshot: the snapshot is of format 2'*newer* ]]
	for text in '' 'format\n' 'format 0\nend\n' 'format 1x\nend\n' 'format 1\n' \
		'format 1\nwhat now\nend\n' 'format 1\nimage ../../../etc/passwd\nend\n'; do
		printf %b "$text" >saved/kmodmap-snapshot
		run -2 "$KMODMAP" map --root saved
		[[ $output == *'saved/kmodmap-snapshot'*'damaged snapshot'* ]]
	done
}

@test "from a root, whole or with bases alone" {
	for name in "${ALL_ROOTS[@]}"; do
		copy_root "$name" old
		survives "$name" --root old
		bare_root "$name" old
		survives "$name" --root old
	done
}

@test "from saved lists and folders of files" {
	mkdir empty
	for list in proc-modules=old/proc/modules kallsyms=old/proc/kallsyms; do
		copy_root $X86 old
		survives $X86 --root empty "--$list" --module-dir old/lib --debug-dir old/usr
		grep -q demo-spin.c after
	done
}

@test "from --load, of a renamed file of another kernel" {
	copy_root $ARM old boot proc/sys lib/modules
	cp "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo.ko old/renamed
	survives x86_64-6.1 --root old \
		--load "old/renamed@$(awk '$1 == "demo" { print $6 }' "$ROOTS/x86_64-6.1/proc/modules")"
}

@test "traits are kept, also by a snapshot of a snapshot" {
	bare_root $ARM old
	survives $ARM --root old --trait erratum-843419=yes
	mv last old
	survives $ARM --root old
	run -0 "$KMODMAP" resolve --root last --format tsv -o symbol,offset,basis "$(address_of $ARM demo_spin)"
	same "$output" "$(row demo_spin 0x0 computed)"
}

@test "a System.map is kept, and how far the recording showed it to be moved" {
	bare_root $X86 old
	grep -v '\[' "$ROOTS/$X86/proc/kallsyms" | sed 's/^ffffffffb/ffffffff8/' >old/System.map
	serves_recording "$ROOTS/$X86/perf/spin.data" --root old --vmlinux old/System.map
	run -0 "$KMODMAP" resolve --root saved --format tsv -o symbol,basis "$(address_of $X86 pte_val)"
	same "$output" "$(row pte_val computed)"
}

@test "an ELF kernel image is kept, with its separate debug file" {
	bare_root $X86 old
	echo 'int start(void) { return 0; }' >kernel.c
	cc -g -nostdlib -static -no-pie -Wl,--build-id,-e,start -o old/vmlinux kernel.c
	objcopy --only-keep-debug old/vmlinux old/vmlinux.debug
	objcopy --strip-debug old/vmlinux
	address=$(nm old/vmlinux | awk '$3 == "start" { print $1 }')
	"$KMODMAP" snapshot --root old --vmlinux old/vmlinux saved
	rm -r old
	run -0 --separate-stderr "$KMODMAP" resolve --root saved --lines --format tsv \
		-o module,symbol,source_line "$address"
	same "$output" "$(row vmlinux start 1)"
}

@test "a missing, a damaged and a wrong file keep their status and reason" {
	copy_root $X86 old lib proc/modules proc/sys sys
	cd old/lib/modules/*/extra
	rm demo_late.ko.zst
	echo damaged >demo-lib.ko.zst
	zstd -qf "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo.ko -o demo.ko.zst
	cd "$BATS_TEST_TMPDIR"
	survives $X86 --root old
	grep -q $'\twrong-file\tdemo\t' after
	grep -q $'\tno-file\tdemo_lib\t' after
}

@test "an answer that is assumed, for want of a choice between two builds, stays so" {
	copy_root x86_64-6.1 old lib proc/modules proc/sys
	mkdir -p old/files/{a,b}
	cp old/lib/modules/*/extra/demo.ko old/files/a
	objcopy -R .note.gnu.build-id old/files/{a,b}/demo.ko
	survives x86_64-6.1 --root old --module-dir old/files
	grep -q $'\tdemo_spin\t.*\tassumed\t' after
}

@test "with --perf, only the modules of the recording's frames, late ones too" {
	for name in "${ALL_ROOTS[@]}"; do
		serves_recording "$ROOTS/$name/perf/late.data" --root "$ROOTS/$name"
		[[ $(saved_modules) == *demo_late.ko* ]]
		serves_recording "$ROOTS/$name/perf/spin.data" --root "$ROOTS/$name"
		[[ $(saved_modules) == demo-lib.ko*' 'demo.ko* ]]
		run ! grep -r 'demo_late\|demo_init' saved/{proc,sys}
	done
}

@test "files stay where a recording says they are, so diagnose gives the same answers" {
	for name in "${ALL_ROOTS[@]}"; do
		local diagnose=("$KMODMAP" diagnose --perf "$ROOTS/$name/perf/spin.data" -o "cause,section,affected")

		"$KMODMAP" snapshot --root "$ROOTS/$name" "$name"
		"${diagnose[@]}" --root "$ROOTS/$name" >before
		"${diagnose[@]}" --root "$name" | diff before -
	done
}

@test "with --perf and module files alone" {
	for name in "${ALL_ROOTS[@]}"; do
		copy_root "$name" old lib/modules
		serves_recording "$ROOTS/$name/perf/spin.data" --root old
	done
}

@test "with --perf, from a pipe, and from perf's cache" {
	local recording=$ROOTS/$X86/perf/buildid.data id entry

	"$KMODMAP" snapshot --root "$ROOTS/$X86" --perf - saved <"$ROOTS/$X86/perf/pipe.data"
	[[ $(saved_modules) == *demo.ko.zst* ]]

	id=$(od -An -v -tx1 -j 16 "$ROOTS/$X86/sys/module/demo/notes/.note.gnu.build-id" | tr -d ' \n')
	entry=old/.debug/.build-id/${id:0:2}/${id:2}
	mkdir -p empty "$entry"
	cp "$ROOTS/$X86"/lib/modules/*/extra/demo.ko.zst "$entry/elf"
	HOME=$PWD/old serves_recording "$recording" --root empty
	same "$(saved_modules)" demo.ko.zst
}

@test "nothing of another boot goes in" {
	copy_root $X86 old
	grep -rlZ ffffffffc02 old/proc old/sys | xargs -0 sed -i s/ffffffffc02/ffffffffc09/
	serves_recording "$ROOTS/$X86/perf/spin.data" --root old
	run ! grep -r ffffffffc09 saved/{proc,sys}
	[[ ! -e saved/proc/cmdline && ! -e saved/proc/kallsyms ]]
}

@test "of cpuinfo and cmdline, only what bears on the layout goes in" {
	copy_root $ARM old
	echo 'root=UUID=1234 mitigations=off password=secret nobp=1 -- nospectre_v2' >old/proc/cmdline
	echo 'Serial : 5678' >>old/proc/cpuinfo
	"$KMODMAP" snapshot --root old saved
	same "$(<saved/proc/cmdline)" 'mitigations=off nobp=1'
	same "$(sort -u saved/proc/cpuinfo)" $'CPU implementer\t: 0x41\nCPU part\t: 0xd03\nCPU revision\t: 4\nprocessor\t: 0\nprocessor\t: 1'
}

@test "only its owner can read it, whatever the umask" {
	mkdir -m 777 existing
	(umask 0 && "$KMODMAP" snapshot --root "$ROOTS/$X86" existing)
	(umask 777 && "$KMODMAP" snapshot --root "$ROOTS/$X86" new)
	same "$(find existing new -printf '%y %m\n' | sort -u | xargs)" 'd 700 f 600'
}

@test "the folder may be empty, the current one, or end in a slash" {
	mkdir empty here
	"$KMODMAP" snapshot --root "$ROOTS/$X86" new//
	"$KMODMAP" snapshot --root "$ROOTS/$X86" empty/
	(cd here && "$KMODMAP" snapshot --root "$ROOTS/$X86" . && [[ -f kmodmap-snapshot ]])
	diff -r new empty
	diff -r new here
	same "$(find . -name '.kmodmap*')" ''
}

@test "the --release that a snapshot asks for makes its answers firm" {
	local release=6.12.0
	local query=(resolve --root saved --format tsv -o 'symbol,basis' 0xffffffffc0000010)
	new_module "lib/modules/$release/a.ko" 'modinfo intree Y' 'section .text code 100' \
		'function in_a 0 100'
	echo 'a 0 0 - Live 0xffffffffc0000000' >list
	mkdir -p other/lib/modules/5.10.0
	"$KMODMAP" snapshot --root other --proc-modules list --module-dir lib saved

	run -0 --separate-stderr "$KMODMAP" "${query[@]}"
	same "$output" "$(row in_a assumed)"
	has "$stderr" --release
	run -0 "$KMODMAP" "${query[@]}" --release $release
	same "$output" "$(row in_a computed)"
}

@test "a folder that is not empty, or a file, is refused and left alone" {
	mkdir -m 755 full
	echo mine | tee full/.hidden >file
	run -2 "$KMODMAP" snapshot --root "$ROOTS/$X86" full
	[[ $output == *'full: not empty'* ]]
	run -2 "$KMODMAP" snapshot --root "$ROOTS/$X86" file
	same "$(ls -A full) $(stat -c %a full) $(<file)" '.hidden 755 mine'
}

@test "a failure leaves nothing half-written" {
	cramped() (
		trap '' XFSZ
		ulimit -f 50
		"$KMODMAP" snapshot --root "$ROOTS/$X86" "$1"
	)

	mkdir -p out/empty
	run -2 cramped out/new
	[[ $output == *'out/new/boot/config-'*'File too large' ]]
	run -2 cramped out/empty
	same "$(find out)" $'out\nout/empty'
}

@test "a warning to a closed pipe does not stop it halfway" {
	bare_root $X86 old
	rm old/lib/modules/*/extra/demo.ko.zst
	mkdir out
	exec {closed}> >(:)
	wait $!
	env --default-signal=PIPE "$KMODMAP" snapshot --root old out/saved 2>&"$closed"
	same "$(ls -A out)" saved
}

@test "hidden addresses get a warning, and stay hidden" {
	bare_root $X86 old
	sed -i 's/0xffff[0-9a-f]*/0x0000000000000000/' old/proc/modules
	run -0 "$KMODMAP" snapshot --root old saved
	[[ $output == *kptr_restrict*'saved holds no addresses'* ]]
	run -1 --separate-stderr "$KMODMAP" resolve --root saved --format tsv -o status \
		0xffffffffc027b3f0 'demo_spin+0x4 [demo]'
	same "$output" $'no-base\nok'
}
