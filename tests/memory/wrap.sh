# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Each as_* function takes a compressor and a kernel, and prints the self-extracting file.

le32() {
	printf %b "$(printf '\\x%x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16 & 255)) $(($1 >> 24)))"
}

lz4_legacy() {
	lz4 -l -c
}

# One sector of setup code after the boot sector, and the payload 16 bytes after that.
as_bzimage() {
	local size
	size=$("$1" -c <"$2" | wc -c)
	[[ $1 == gzip ]] || size=$((size + 4))

	head -c $((0x1f1)) /dev/zero
	printf '\1%16sHdrS%66s' '' ''
	le32 16
	le32 "$size"
	head -c $((1024 + 16 - 0x250)) /dev/zero
	"$1" -c <"$2"
	le32 "$(wc -c <"$2")"
	echo 'the decompressor'
}

# as_unified KERNEL: a PE file with 8 bytes of optional header, and the second section padded.
as_unified() {
	printf 'MZ%58s' ''
	le32 64
	printf 'PE\0\0..\2\0%12s\10\0%10s%-40s.linux\0\0' '' '' .text
	le32 "$(wc -c <"$1")"
	le32 4096
	le32 $(($(wc -c <"$1") + 7))
	le32 192
	printf '%32s' ''
	cat "$1"
	printf 'padding'
}

as_zboot() {
	printf 'MZ\0\0zimg'
	le32 64
	le32 "$("$1" -c <"$2" | wc -c)"
	head -c 48 /dev/zero
	"$1" -c <"$2"
	echo 'the decompressor'
}
