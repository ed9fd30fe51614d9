#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Source lines and inlined calls. The expected lines are those of the sources written here.
# shellcheck disable=SC2154 # run sets $stderr

load common

MODULES=lib/modules/6.1.0/kernel

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset DEBUGINFOD_URLS
	export DEBUGINFOD_CACHE_PATH=$PWD/cache
	export CCACHE_DISABLE=1 # a cached object would name the folder of an earlier test
	mkdir root
	BUILD_ID=0123456789abcdef0123456789abcdef01234567
	cat >m.c <<-'EOF'
		#define IN(name) __attribute__((section(name), used))
		#define INLINE static inline __attribute__((always_inline))
		IN(".modinfo") static const char info[] = "name=m\0vermagic=6.1.0 SMP";
		IN(".gnu.linkonce.this_module") char this_module[64] = { 1 };
		int work(void) { return 5; }
		IN(".exit.text") int leave(void) { return 6; }
		INLINE void inner(void) { __asm__ volatile(".globl mark\nmark: nop"); }
		INLINE void middle(void) { inner(); }
		void outer(void) { middle(); }
	EOF
}

teardown() {
	if [[ ${server-} ]]; then
		kill -KILL "$server"
		wait "$server" || true
	fi
}

need() {
	command -v "$1" >/dev/null || skip "no $1"
}

# build [FLAG]...: m.ko from m.c, behind another unit so that no offset into the DWARF is 0.
build() {
	echo 'int first_unit = 1;' >first.c
	cc -O2 -g "$@" -c first.c m.c
	ld -r --build-id="${BUILD_ID:+0x}${BUILD_ID:-none}" first.o m.o -o m.ko
}

# move_dwarf FILE: moves the DWARF of m.ko there.
move_dwarf() {
	mkdir -p "$(dirname "$1")"
	objcopy --only-keep-debug m.ko "$1"
	objcopy --strip-debug m.ko
}

# m.ko and n.ko, whose DWARF is in given/deep/first and given/deep/second.
build_two_without_dwarf() {
	sed -i 's/name=m/name=n/' m.c
	BUILD_ID=22222222 build
	move_dwarf given/deep/second
	mv m.ko n.ko
	sed -i 's/name=n/name=m/' m.c
	build
	move_dwarf given/deep/first
}

by_build_id() {
	echo ".build-id/${BUILD_ID:0:2}/${BUILD_ID:2}.debug"
}

# resolve_to COLUMNS ARGUMENT...: leaves the rows in $output, with spaces and without directories.
resolve_to() {
	run --separate-stderr "$KMODMAP" resolve --root root --load "${MODULE-m.ko}@0x10000000" \
		--format tsv -o "$@"
	echo "$output$stderr"
	same "$status" 0
	output=$(tr '\t' ' ' <<<"${output//"$PWD/"/}")
}

resolve() {
	resolve_to symbol,source_file,source_line --lines "$@"
}

has_lines() {
	resolve "$@" 'work+0x0 [m]' 'leave+0x0 [m]'
	same "$output" $'work m.c 5\nleave m.c 6'
}

has_only_symbols() {
	resolve "$@" 'work+0x0 [m]' 'leave+0x0 [m]'
	same "$output" $'work - -\nleave - -'
}

has_inlines() {
	resolve_to inlines --inlines 'mark+0x0 [m]'
	same "$output" 'inner at m.c:7 <- middle at m.c:8 <- outer at m.c:9'
}

# overwrite SECTION OFFSET BYTES: changes m.ko in place.
overwrite() {
	local start
	start=$(readelf -SW m.ko | sed 's/.*\]//' | awk -v name="$1" '$1 == name { print $4 }')
	printf '%b' "$3" | dd of=m.ko bs=1 seek=$((0x$start + $2)) conv=notrunc status=none
}

# cross TARGET...: clang leaves out .debug_aranges, too.
cross() {
	need clang
	for target; do
		clang --target="$target-linux" -fintegrated-as -c m.c 2>/dev/null ||
			skip "clang lacks $target"
		for version in 4 5; do
			clang --target="$target-linux" -fintegrated-as -O2 -gdwarf-$version \
				-c m.c -o m.ko
			has_lines
			has_inlines
		done
	done
}

# eventually COMMAND...
eventually() {
	for _ in {1..300}; do
		"$@" && return
		sleep 0.1
	done
	return 1
}

# Serves the folder "served". debuginfod listens on every interface, so it gets a network of its
# own with only loopback, and $KMODMAP becomes a command that runs there.
start_server() {
	need debuginfod
	need curl
	unshare -rn ip link set lo up || skip "no network namespaces"
	unshare -rn sh -c 'ip link set lo up && exec debuginfod -v -d db -p 8002 -c 1 -F served' \
		>server.log 2>&1 3>&- &
	server=$!
	eventually grep -q 'started http server' server.log

	local enter=(nsenter --target "$server" --user --net --preserve-credentials)
	printf '#!/usr/bin/env bash\nexec %s %q "$@"\n' "${enter[*]}" "$KMODMAP" >beside-server
	chmod +x beside-server
	KMODMAP=$PWD/beside-server
	export DEBUGINFOD_URLS=http://127.0.0.1:8002 no_proxy=127.0.0.1
	eventually "${enter[@]}" curl -sfo /dev/null "$DEBUGINFOD_URLS/buildid/$BUILD_ID/debuginfo"
}

@test "functions at offset 0 of .text and .exit.text each get their own line" {
	for version in 4 5; do
		build -gdwarf-$version
		has_lines
		has_inlines
	done
}

@test "the file is named with the directory of the build" {
	build -fdebug-prefix-map="$PWD=/usr/src/m"
	run --separate-stderr "$KMODMAP" resolve --root root --load m.ko@0x10000000 --lines \
		--format tsv -o source_file 'work+0x0 [m]'
	[[ $output == /usr/src/m/m.c ]]
}

@test "nonzero sh_addr gives the same lines" {
	build
	objcopy --change-section-address .text=0x40 --change-section-address .exit.text=0x44 m.ko
	has_lines
	has_inlines
}

@test "x86" { cross x86_64 i386; }
@test "arm" { cross armv7a armebv7a; }
@test "arm64" { cross aarch64 aarch64_be; }
@test "mips" { cross mipsel mips mips64el mips64; }
@test "powerpc" { cross powerpc64le powerpc; }
@test "s390x" { cross s390x; }
@test "riscv" { cross riscv64 riscv32; }
@test "sparc" { cross sparcv9; }
@test "loongarch" { cross loongarch64; }

@test "recorded roots name the line of demo_step in demo_lib" {
	for root in "${ALL_ROOTS[@]}"; do
		run --separate-stderr "$KMODMAP" resolve --root "$ROOTS/$root" --lines --format tsv \
			-o source_file,source_line 'demo_step+0x0 [demo_lib]'
		[[ $output == /usr/src/demo/demo-lib.c$'\t'9 ]]
	done
}

@test "code between two line sequences has no line" {
	build
	# The last row of .text.a covers no code, and shares its address with the sequence's end.
	cat >gap.s <<-'EOF'
		.file 1 "gap.c"
		.section .text.a, "ax"
		before:	.loc 1 10
			nop
			.loc 1 11 view .Lview
		.section .text.b, "ax"
		gap:	.fill 4, 1, 0
		.section .text.c, "ax"
		after:	.loc 1 20
			nop
		end:
		/* A unit that claims the gap too: stmt_list, low_pc and high_pc. */
		.section .debug_abbrev
		.Labbrev: .byte 1, 0x11, 0, 0x10, 0x17, 0x11, 1, 0x12, 1, 0, 0, 0
		.section .debug_info
		.4byte 2f - 1f
		1: .2byte 4
		.4byte .Labbrev
		.byte (2f - 3f) / 2, 1
		.4byte .debug_line
		3: .dc.a before, end
		2:
		.section .debug_line
	EOF
	echo 'SECTIONS { .text : { *(.text) *(.text.a) *(.text.b) *(.text.c) } }' >gap.lds
	as --noexecstack gap.s -o gap.o
	ld -r -T gap.lds m.o gap.o -o m.ko
	resolve 'before+0x0 [m]' 'gap+0x0 [m]' 'gap+0x3 [m]' 'after+0x0 [m]'
	same "$output" $'before gap.c 10\ngap - -\ngap - -\nafter gap.c 20'
}

@test "compressed debug sections" {
	for method in zlib-gabi zlib-gnu zstd; do
		build
		objcopy --compress-debug-sections=$method m.ko || skip "objcopy lacks $method"
		has_lines
		has_inlines
	done
}

@test "split DWARF gives lines, and its .dwo file is not opened" {
	build -gsplit-dwarf
	rm m.dwo
	mkfifo m.dwo
	has_lines --inlines
}

@test "a linked kernel image is not relocated again" {
	build
	ld -e work -Ttext=0x81000000 --defsym _text=0x81000000 --emit-relocs --build-id \
		first.o m.o -o vmlinux
	address=$(nm vmlinux | awk '$3 == "work" { print $1 }')
	resolve --vmlinux vmlinux "$address"
	same "$output" 'work m.c 5'
}

# Each variant takes another way to the unit: by .debug_aranges, by a long DIE of its own, or, with
# link-time optimization, to a second unit that has the names.
@test "a kernel image that is read a unit at a time gives whole inlined calls" {
	printf 'int filler_%d = 1;\n' {1..200} >>m.c
	echo 'void first(void) {}' >first.c
	for flags in -gdwarf-5 '-gdwarf-4 -fno-merge-debug-strings' -flto; do
		# shellcheck disable=SC2086 # several flags
		cc -O2 -g $flags -nostdlib -static -no-pie -o listed first.c m.c \
			-Wl,-e,outer,-Ttext=0x81000000,--defsym,_text=0x81000000,--build-id
		objcopy --remove-section .debug_aranges listed unlisted
		for image in listed unlisted; do
			resolve_to inlines --inlines --vmlinux $image mark+0x0
			same "$output" 'inner at m.c:7 <- middle at m.c:8 <- outer at m.c:9'
		done
	done
}

@test "no debug data: the symbol remains" {
	build -g0
	has_only_symbols
}

@test "a relocation of an unknown type: the symbol remains" {
	[[ $(cc -dumpmachine) == x86_64-* ]] || skip "edits an x86-64 relocation"
	build
	overwrite .rela.debug_line 8 '\xc8'
	has_only_symbols
	[[ $stderr == *'m.ko: .rela.debug_line has a relocation of unknown type 200'* ]]
}

@test "a damaged line table: the symbol remains" {
	build
	cp m.o m.ko
	overwrite .debug_line 4 '\x77\x77'
	has_only_symbols
	[[ $stderr == *'m.ko: damaged DWARF'* ]]
}

@test "a damaged line table of another unit is never read" {
	build
	overwrite .debug_line 4 '\x77\x77'
	has_lines
	[[ $stderr != *damaged* ]]
}

@test "a damaged compressed section: the symbol remains" {
	build
	objcopy --compress-debug-sections=zlib-gabi m.ko
	overwrite .debug_info 30 'damage'
	has_only_symbols
	[[ $stderr == *'.debug_info is damaged'* ]]
}

@test "debug file by build ID, plain or compressed" {
	build
	file=root/usr/lib/debug/$(by_build_id)
	move_dwarf "$file"
	has_lines
	has_inlines
	gzip "$file"
	has_lines
}

@test "debug file by path, as distributions lay it out" {
	build
	move_dwarf debug
	mkdir -p root/usr/$MODULES
	ln -s usr/lib root/lib
	gzip <m.ko >root/$MODULES/m.ko.gz
	for place in usr/lib/debug/{,usr/}$MODULES/m.ko{,.debug} $MODULES/{,.debug/}m.ko.debug; do
		install -D debug "root/$place"
		MODULE=root/usr/$MODULES/m.ko.gz has_lines
		rm "root/$place"
	done
	MODULE=root/usr/$MODULES/m.ko.gz has_only_symbols
}

@test "debug file of the release, for a module outside the root" {
	build
	move_dwarf root/usr/lib/debug/$MODULES/fs/m.ko
	has_lines --release 6.1.0
}

@test "debug file in a given directory: in a tree, by name or renamed" {
	build
	move_dwarf debug
	for place in "$(by_build_id)" m.ko a/b/m.ko.debug a/renamed; do
		install -D debug "given/$place"
		has_lines --debug-dir given
		rm -r given
	done
}

@test "a given directory is walked once for all modules" {
	strace -o /dev/null true || skip "strace cannot run here"
	build_two_without_dwarf
	ASAN_OPTIONS=detect_leaks=0 run -0 strace -f -o trace -e trace=open,openat \
		"$KMODMAP" resolve --root root --load m.ko@0x10000000 --load n.ko@0x20000000 \
		--debug-dir given --lines --format tsv -o source_line 'work+0x0 [m]' 'work+0x0 [n]'
	same "$output" $'5\n5'
	same "$(grep -c '"given/deep"' trace)" 1
}

@test "a debug file of another build is passed over" {
	sed -i '1i /* moves every line */' m.c
	BUILD_ID=11111111 build
	move_dwarf given/a/m.ko.debug
	sed -i 1d m.c
	BUILD_ID=22222222 build
	move_dwarf right
	has_only_symbols --debug-dir given
	[[ $stderr == *'given/a/m.ko.debug: has build ID 11111111'*22222222* ]]
	install -D right given/b/m.ko.debug
	has_lines --debug-dir given
}

@test "a truncated debug file and a FIFO are passed over" {
	build
	move_dwarf given/c/m.ko
	mkdir given/a given/b
	head -c 500 given/c/m.ko >given/a/m.ko
	mkfifo given/b/m.ko
	has_lines --debug-dir given
	[[ $stderr == *'given/a/m.ko: truncated'*'given/b/m.ko: not a regular file'* ]]
}

@test "without a build ID, the checksum of .gnu_debuglink decides" {
	BUILD_ID='' build
	move_dwarf symbols.dbg
	objcopy --add-gnu-debuglink=symbols.dbg m.ko
	has_lines
	echo >>symbols.dbg
	has_only_symbols
	[[ $stderr == *checksum* ]]
}

@test "without a build ID or a link, the sections decide" {
	BUILD_ID='' build
	move_dwarf m.ko.debug
	has_lines
	echo 'int more(void) { return 10; }' >>m.c
	BUILD_ID='' build -g0
	has_only_symbols
	[[ $stderr == *'sections differ'* ]]
}

@test "links in the debug tree stay inside the root" {
	build
	move_dwarf outside.debug
	for link in "root/usr/lib/debug/$(by_build_id)" root/usr/lib/debug/$MODULES/m.ko; do
		mkdir -p "$(dirname "$link")"
		ln -s "$PWD/outside.debug" "$link"
	done
	has_only_symbols --release 6.1.0
	install -D outside.debug "root/$PWD/outside.debug"
	has_lines
}

@test "names come from a dwz file inside the root, and from none outside it" {
	need dwz
	build
	ld -e work -Ttext=0x81000000 --defsym _text=0x81000000 first.o m.o -o vmlinux
	cp vmlinux twin
	dwz -m "$PWD/shared" vmlinux twin
	query=(resolve --root root --vmlinux vmlinux --inlines --format json
		"$(nm vmlinux | awk '$3 == "mark" { print $1 }')")
	run --separate-stderr "$KMODMAP" "${query[@]}"
	[[ $output == *'m.c"'*':7'* && $output != *middle* && $stderr == *'dwz file'* ]]
	install -D shared "root/$PWD/shared"
	run --separate-stderr "$KMODMAP" "${query[@]}"
	[[ $output == *middle* ]]
}

@test "a discriminator that libdw has no room for" {
	cc -c -x assembler -o m.ko - <<-'EOF'
		.file 1 "m.c"
		.type work, %function
		work:
		.loc 1 7 0 discriminator 0x80000000
		nop
		.size work, . - work
	EOF
	resolve 'work+0x0 [m]'
	same "$output" 'work m.c 7'
}

@test "a module of before Linux 4.13 is known by the name in its struct module" {
	sed -i 's/name=m.0//; s/char this_module.*/struct { void *head[3]; char name[56]; } mod = { {}, "m" };/' m.c
	build
	mkdir given
	mv m.ko given/renamed.ko
	MODULE=given/renamed.ko has_lines
	run -0 --separate-stderr "$KMODMAP" resolve --root root --module-dir given --format tsv \
		-o symbol 'work+0x0 [m]'
	same "$output" work
}

@test "debuginfod is asked only with --debuginfod" {
	build
	move_dwarf served/m.debug
	start_server
	has_only_symbols
	[[ ! -e cache ]]
	has_lines --debuginfod
	eventually grep -q 'UA:elfutils.* GET /buildid/' server.log
	[[ $(grep -c 'UA:elfutils.* GET /buildid/' server.log) == 1 ]]

	BUILD_ID=22222222 build -g0
	has_only_symbols --debuginfod
	[[ $stderr == *'22222222: no server has it'* ]]
}

@test "after a server has timed out, no more is asked of it" {
	build_two_without_dwarf
	cp -r given served
	start_server
	kill -STOP "$server"
	export DEBUGINFOD_TIMEOUT=1 DEBUGINFOD_RETRY_LIMIT=0
	resolve --debuginfod --load n.ko@0x20000000 'work+0x0 [m]' 'work+0x0 [n]'
	same "$output" $'work - -\nwork - -'
	same "$(grep -o 'did not deliver.*' <<<"$stderr")" \
		"did not deliver build ID $BUILD_ID: a server timed out, so no more files are asked for"
}

@test "--debuginfod without a server says so, once" {
	build_two_without_dwarf
	resolve --debuginfod --load n.ko@0x20000000 'work+0x0 [m]' 'work+0x0 [n]'
	same "$output" $'work - -\nwork - -'
	same "$(grep -c 'DEBUGINFOD_URLS names no server' <<<"$stderr")" 1
}
