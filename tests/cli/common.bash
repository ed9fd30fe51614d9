# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034
# Loaded by every test of the command. Each test starts in an empty folder of its own.
bats_require_minimum_version 1.5.0

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
ROOTS=$TOP/modules-fixtures/roots
: "${BUILD:=$TOP/build}" "${KMODMAP:=$BUILD/kmodmap}"
ALL_ROOTS=(x86_64-6.1 x86_64-6.12 arm64-6.12 s390x-6.12)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
	unset PERF_BUILDID_DIR DEBUGINFOD_URLS
}

# copy_root NAME DIR [PART]...: a writable copy of a recorded root, or of some parts of it.
copy_root() {
	local from=$ROOTS/$1 to=$2
	shift 2
	mkdir -p "$to"
	tar -C "$from" -cf - "${@:-.}" | tar -C "$to" -xf -
	chmod -R u+w "$to"
}

# copy_files NAME DIR [PART]...: the module files, and their build IDs. They were built out of
# tree, so the release alone does not vouch for them.
copy_files() {
	local notes
	mapfile -t notes < <(cd "$ROOTS/$1" && printf '%s\n' sys/module/*/notes)
	copy_root "$1" "$2" lib/modules "${notes[@]}" "${@:3}"
}

# bare_root NAME DIR: only the module files, their bases and the release.
bare_root() {
	copy_files "$1" "$2" proc/modules proc/sys/kernel/osrelease
}

# address_of NAME SYMBOL [OFFSET]: where the recorded kernel's kallsyms has a symbol.
address_of() {
	local address
	address=$(awk -v name="$2" '$3 == name { print $1; exit }' "$ROOTS/$1/proc/kallsyms")
	printf '%#x\n' $((16#$address + ${3:-0}))
}

# row FIELD...: a line of tsv.
row() {
	local IFS=$'\t'
	echo "$*"
}

# same ACTUAL EXPECTED: an assertion that shows both sides when it fails.
same() {
	[[ $1 == "$2" ]] || {
		printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2
		return 1
	}
}

# The recorded roots keep only the lines of the image's kallsyms that they need, and kmodmap says so.
without_trim_warning() {
	sed "/kallsyms lacks .*give the whole file/d"
}
