#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Names from kallsyms, whose symbols have no sizes.
# shellcheck disable=SC2153,SC2154 # common.bash sets $ROOTS, and run $stderr

load common
load inputs

# listing LINE...: a root with only that kallsyms. $RELEASE may be set.
listing() {
	new_root root "${RELEASE:-6.1.0}"
	printf '%s\n' "$@" | sed 's/ \[/\t[/' >root/proc/kallsyms
}

@test "kallsyms alone gives the names that each kernel gave" {
	for root in "${ALL_ROOTS[@]}"; do
		# The fixtures' lines of the image are trimmed, which would cast doubt on all.
		grep -F '[' "$ROOTS/$root/proc/kallsyms" | install -Dm644 /dev/stdin "$root/proc/kallsyms"
		sed -n 's/.*address \(.*\) is \(.*\)+\(.*\)\/.* \[\(.*\)\]/\1 \2 \3 \4 observed/p' \
			"$ROOTS/$root/dmesg.txt" >said
		ask 0 resolve input,symbol,offset,module,basis --root "$root" < <(cut -d' ' -f1 said)
		same "$output" "$(<said)"
	done
}

@test "the order of the lines does not matter" {
	listed=('ffffffffc0000000 t a1 [a]' 'ffffffffc0000100 t a2 [a]'
		'ffffffffc0002010 t bpf_prog_1 [bpf]' 'ffffffffc0002200 t bpf_prog_2 [bpf]'
		'ffffffffc0004000 t b1 [b]')
	for order in cat tac; do
		listing "$(printf '%s\n' "${listed[@]}" | $order)"
		ask 0 resolve module,symbol,offset --root root ffffffffc00000ff ffffffffc0000104 \
			ffffffffc0002014 ffffffffc0002204 ffffffffc0004004
		rows "a a1 0xff" "a a2 0x4" "bpf bpf_prog_1 0x4" "bpf bpf_prog_2 0x4" "b b1 0x4"
	done
}

# shellcheck disable=SC2016 # these are the symbols' names
@test "a real symbol wins over a mapping symbol and over cleanup_module, in either order" {
	listing 'c0000000 t $d [m]' 'c0000000 t first [m]' 'c0000010 t second [m]' 'c0000010 t $d [m]' \
		'c0000018 t .L5 [m]' 'c0000020 t cleanup_module [m]' 'c0000020 t m_exit [m]' \
		'c0000020 t m_alias [m]'
	ask 0 resolve symbol,offset --root root c0000004 c000001c c0000024
	rows "first 0x4" "second 0xc" "m_exit 0x4"
}

@test "a BPF program is not stretched to a distant module" {
	listing 'ffff80000ad656b4 t bpf_prog_1 [bpf]' 'ffffd69b7af74048 t f [m]'
	ask 1 resolve status,symbol --root root ffff80000ad66fff ffff80000ad67000 ffffd69b7af74047 \
		ffffd69b7af74048
	rows "ok bpf_prog_1" "unmapped -" "unmapped -" "ok f"
}

@test "each BPF program is an allocation of its own" {
	listing 'ffffffffc0000010 t bpf_prog_1 [bpf]' 'ffffffffc0009000 t bpf_prog_2 [bpf]'
	ask 1 resolve status --root root ffffffffc0001fff ffffffffc0002000
	rows ok unmapped
}

@test "since 6.4 so is each region of a module" {
	RELEASE=6.12.0 listing 'ffffffffc0000010 t f [m]' 'ffffffffc0009000 r table [m]'
	ask 1 resolve status --root root ffffffffc0001fff ffffffffc0002000
	rows ok unmapped
}

@test "regions are apart by --trait, and where a vendor may have backported that" {
	listed=('ffffffffc0000010 t f [m]' 'ffffffffc0009000 r table [m]')
	listing "${listed[@]}"
	ask 0 resolve symbol --root root ffffffffc0002000
	rows f
	ask 1 resolve status --root root --trait split-regions=yes ffffffffc0002000
	rows unmapped
	RELEASE=5.14.0-503.11.1.el9_5.x86_64 listing "${listed[@]}"
	ask 1 resolve status --root root ffffffffc0002000
	rows unmapped
	ask 0 resolve symbol --root root --trait split-regions=no ffffffffc0002000
	rows f
}

@test "a module below the kernel is not stretched to it" {
	listing 'ffff000080080000 T _text' 'ffff000080081000 T _stext' 'ffff000080900000 T _etext' \
		'ffff000001475100 t last [m]'
	ask 1 resolve module,symbol --root root ffff000001476fff ffff000001477000 ffff00008007ffff \
		ffff000080080000
	rows "m last" "- -" "- -" "vmlinux _text"
}

@test "the kernel below a module is not stretched to it" {
	listing 'ffffffff81000000 T _stext' 'ffffffff81000100 T last' 'ffffffffc0000000 t f [m]'
	ask 1 resolve module,symbol --root root ffffffff81001fff ffffffff81002000 ffffffffbfffffff
	rows "vmlinux last" "- -" "- -"
}

@test "a 32-bit kernel with no modules and no _edata has its range" {
	listing 'c0000000 T _stext' 'c08b8000 D _etext'
	ask 1 resolve status,module,symbol,offset --root root c0891c14 c08b8000
	rows "ok vmlinux _stext 0x891c14" "unmapped - - -"
}

@test "a size from a file wins over the distance to the next symbol" {
	copy_root x86_64-6.1 root proc
	ask 0 resolve symbol --root root ffffffffc04602fc
	rows demo_spin
	ask 1 resolve symbol --root "$OLD" ffffffffc04602fc
	rows -
}

@test "per-CPU offsets are no addresses" {
	ask 1 resolve status --root "$OLD" 35000
	rows unmapped
}

@test "init functions that ftrace still lists are gone" {
	listing 'ffffffffc0000000 t f [m]' 'ffffffffc0008000 t g [n]' 'ffffffffc0006000 t m_init [m]' \
		'ffffffffc0008010 t m_setup [m]'
	printf '%s 16384 0 - Live 0xffffffffc000%s\n' m 0000 n 8000 >root/proc/modules
	ask 1 resolve module,symbol --root root ffffffffc0006004 ffffffffc0008014
	rows "- -" "n g"
}

@test "frames of the kernel image are accepted with the size that it printed" {
	grep -o ' [a-z_]*+0x[0-9a-f]*/0x[0-9a-f]*$' "$OLD/dmesg.txt" >frames
	ask 0 resolve module,symbol,offset --root "$OLD" <frames
	same "$output" "$(sed 's/^/vmlinux/; s/+/ /; s|/.*||' frames)"
	ask 1 resolve status --root "$OLD" vfs_write+0x235/0x3e0
	rows wrong-file
}

@test "the return address rule holds without files too" {
	listing 'c0000000 t dies [m]' 'c0000010 t __pfx_padded [m]' 'c0000020 t padded [m]'
	ask 0 resolve symbol,offset --root root --return-address c0000010 c0000020 \
		'__pfx_padded+0x10/0x10 [m]'
	rows "dies 0x10" "padded 0x0" "__pfx_padded 0x10"
}

@test "a damaged line makes all answers assumed, but those at a symbol's first byte" {
	listing 'ffffffff81000000 T _text' 'ffffffff81000100 T one' 'ffffffff81000400 T _etext'
	make_whole root/proc/kallsyms ffffffff81000300
	printf '%s\t[a]\n' 'ffffffffc0000000 t a1' 'ffffffffc0000200 t a3' >>root/proc/kallsyms
	ask 0 resolve symbol,basis --root root ffffffff8100010{0,4} ffffffffc0000{000,104}
	rows 'one observed' 'one observed' 'a1 observed' 'a1 observed'
	printf 'ffffffffc0000100 t a' >>root/proc/kallsyms
	ask 0 resolve symbol,basis --root root ffffffff8100010{0,4} ffffffffc0000{000,104}
	rows 'one observed' 'one assumed' 'a1 observed' 'a1 assumed'
}

@test "lsmod's output is named as such, wherever it is given" {
	printf '%s\n' 'Module                  Size  Used by' 'demo                   20480  0' >lsmod
	mkdir root
	ask 2 resolve status --root root --kallsyms lsmod 1000
	has "$stderr" "lsmod's output, which holds no addresses"
	ask 1 resolve status --root root <lsmod
	has "$stderr" "lsmod's output, which holds no addresses"
}
