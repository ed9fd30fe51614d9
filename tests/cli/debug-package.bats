#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# A debug package with no other package beside it. The expected lines are those of the sources here.
# shellcheck disable=SC2154 # ask sets $stderr

load common
load inputs

DEBUG=root/usr/lib/debug

# build_module FILE [RELEASE]: the function "work" is on line 4.
build_module() {
	cat >m.c <<-EOF
		#define IN(name) __attribute__((section(name), used))
		IN(".modinfo") static const char info[] = "name=m_x\0intree=Y\0vermagic=${2:-6.1.0} SMP";
		IN(".gnu.linkonce.this_module") char this_module[64] = { 1 };
		int work(void) { return 5; }
	EOF
	cc -O2 -g -c m.c
	mkdir -p "$(dirname "$1")"
	ld -r --build-id m.o -o "$1"
}

# build_debug_only FILE [RELEASE]
build_debug_only() {
	build_module "$@"
	objcopy --only-keep-debug "$1"
}

# ask_work STATUS [OPTION]...
ask_work() {
	ask "$1" resolve status,basis,source_line --lines --root root "${@:2}" 'work+0x0 [m_x]'
}

@test "an unstripped module stands in for the stripped one" {
	build_module $DEBUG/lib/modules/6.1.0/kernel/m-x.ko
	ask_work 0 --release 6.1.0
	rows "ok computed 4"
	ask_work 0
	rows "ok assumed 4"

	mv $DEBUG given
	ask_work 0 --release 6.1.0 --debug-dir given
	rows "ok computed 4"
	ask_work 1 --release 6.1.1 --debug-dir given
	has "$stderr" "built for release 6.1.0"
}

@test "a file without code stands in, and its path gives its release" {
	for place in {,usr/}lib/modules/6.1.0/kernel/m-x.ko{,.xz}.debug; do
		rm -rf root
		build_debug_only $DEBUG/"$place"
		ask_work 0 --release 6.1.0
		rows "ok computed 4"
	done
	ask_work 1 --release 6.1.1 --debug-dir $DEBUG
	has "$stderr" "built for release 6.1.0"

	build_debug_only given/m-x.ko.debug
	ask_work 0 --release 6.1.1 --debug-dir given
	rows "ok assumed 4"
	ask_work 0 --load given/m-x.ko.debug@0x10000000
	rows "ok computed 4"
}

@test "a debug file is found by the build ID of the loaded module" {
	build_debug_only debug
	id=$(build_id_of debug)
	install -D debug "$DEBUG/.build-id/${id:0:2}/${id:2}.debug"
	new_recording perf.data 6.1.0 "module [m_x] 10000000 4000 $id"
	ask_work 0 --perf perf.data
	rows "ok computed 4"
}

@test "the module itself is preferred to a debug file that is met first" {
	build_debug_only given/m-x.ko
	build_module root/lib/modules/6.1.0/m-x.ko
	ask 0 map module_file --root root --module-dir given m_x
	same "$(sort -u <<<"$output")" root/lib/modules/6.1.0/m-x.ko
}

# build_kernel FILE [BUILD_ID]: "step" is on line 2 and "leap" on line 3. Sets their addresses.
build_kernel() {
	cat >k.c <<-'EOF'
		void _text(void) {}
		int step(void) { return 5; }
		int leap(void) { return 6; }
		void _etext(void) {}
	EOF
	cc -O0 -g -fno-pic -c k.c
	mkdir -p "$(dirname "$1")"
	ld -e _text -Ttext=0x81000000 --build-id="0x${2:-11111111}" k.o -o "$1"
	nm -n "$1" | grep ' T ' | while read -r address type name; do
		printf '%08x %s %s\n' $((16#$address + 0x200000)) "$type" "$name"
	done >kallsyms
	STEP=$(awk '$3 == "step" { print $1 }' kallsyms)
	LEAP=$(awk '$3 == "leap" { print $1 }' kallsyms)
}

@test "the kernel's debug file is found wherever a distribution puts it" {
	for place in boot/vmlinux-6.1.0{,.debug} {,usr/}lib/modules/6.1.0/vmlinux{,.debug}; do
		rm -rf root
		build_kernel $DEBUG/"$place"
		ask 0 resolve module,address,basis,source_line --lines --root root --release 6.1.0 leap+0x0
		rows "vmlinux - computed 3"
	done
	mv root given
	mkdir root
	ask 0 resolve source_line --lines --root root --debug-dir given --release 6.1.0 leap+0x0
	rows 3
	ask 1 resolve source_line --lines --root root --debug-dir given --release 6.1.1 leap+0x0
	rows -
}

@test "annotate gives the kernel's frames their lines" {
	build_kernel $DEBUG/boot/vmlinux-6.1.0
	frame=$(printf ' step+0x1/%#x' $((16#$LEAP - 16#$STEP)))
	run -0 --separate-stderr "$KMODMAP" annotate --lines --root root --release 6.1.0 <<<"$frame"
	same "$output" "$frame at $(pwd -P)/k.c:2"
}

@test "an address of the kernel gets a line once its KASLR offset is known" {
	build_kernel $DEBUG/boot/vmlinux-6.1.0
	ask 0 resolve symbol,source_line --lines --root root --release 6.1.0 --kallsyms kallsyms "$LEAP"
	rows "leap 3"

	new_recording perf.data 6.1.0 "kernel 81200000 0 11111111"
	ask 0 resolve symbol,basis,source_line --lines --root root --perf perf.data "$LEAP"
	rows "leap computed 3"

	ask 1 resolve symbol --root root --release 6.1.0 "$(printf %x $((16#$LEAP - 0x200000)))"
	rows -
}

@test "the debug file of another build of the kernel gives no lines" {
	build_kernel $DEBUG/boot/vmlinux-6.1.0 22222222
	new_recording perf.data 6.1.0 "kernel 81200000 0 11111111"
	ask 0 resolve symbol,source_line --lines --root root --perf perf.data --kallsyms kallsyms "$LEAP"
	rows "leap -"
	has "$stderr" "has build ID 22222222"

	sed -i 's/^8120\(.* _etext\)/8121\1/' kallsyms
	ask 0 resolve symbol,source_line --lines --root root --release 6.1.0 --kallsyms kallsyms "$LEAP"
	rows "leap -"
	has "$stderr" "another build"
}
