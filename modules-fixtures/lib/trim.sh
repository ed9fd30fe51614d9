# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Cuts /proc/kallsyms down from megabytes to what a root's own files need.

IMAGE_MARKERS='^(_text|_stext|_etext|_sinittext|_einittext|_edata|_end)$'

# mentioned_addresses KALLSYMS TEXT...: prints each as 16 hex digits.
mentioned_addresses() {
	local kallsyms=$1

	shift
	grep -ohwE '[0-9a-f]{6,16}' "$@" | xargs printf '%16s\n' | tr ' ' 0
	grep -ohE '[[:alnum:]_.]+\+0x[0-9a-f]+/' "$@" | cut -d+ -f1 |
		awk 'NR == FNR { named[$1]; next } $3 in named { print $1 }' \
			- "$kallsyms"
}

# needed_addresses KALLSYMS TEXT...: the symbol that holds each mentioned
# address, and the next, which gives its size. An address at the very start of
# a symbol may be a return address, so it needs the previous symbol too.
needed_addresses() {
	{
		awk 'NF == 3 { print $1, "defined" }' "$1"
		mentioned_addresses "$@" | sed 's/$/ mentioned/'
	} | sort -u | awk '
		$2 == "mentioned" {
			print current
			if ($1 "" == current) print previous
			need_next = 1
			next
		}
		need_next { print $1 }
		{ previous = current; current = $1 ""; need_next = 0 }'
}

# trim_kallsyms KALLSYMS TEXT...: prints the lines to keep, aliases included.
trim_kallsyms() {
	needed_addresses "$@" | awk -v markers="$IMAGE_MARKERS" '
		NR == FNR { needed[$1]; next }
		NF > 3 || $1 in needed || $3 ~ markers' - "$1"
}
