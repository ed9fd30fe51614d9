# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2034,SC2154
# Shared by the tests that boot a guest. They report in TAP.

here=$(realpath "${BASH_SOURCE[0]%/*}")
. "$here/../../modules-fixtures/lib/common.sh"

# One on each side of 6.4, which gave a module's code and data separate homes.
GUESTS=(x86_64-6.1 x86_64-6.12)

[[ $# == 1 && -f $1 && -x $1 ]] || die "usage: $0 KMODMAP"
kmodmap=$(realpath "$1")
checks=0
failures=0

# check TITLE COMMAND...: what a failing command printed explains the failure.
check() {
	local title="$name: $1" output

	shift
	checks=$((checks + 1))
	if output=$("$@" 2>&1); then
		echo "ok $checks - $title"
	else
		echo "not ok $checks - $title"
		echo "#   ${output//$'\n'/$'\n#   '}"
		failures=$((failures + 1))
	fi
}

# has_line FILE REGEX
has_line() {
	grep -qE -- "$2" "$1" && return
	echo "no line matches: $2"
	cat "$1"
	return 1
}

finish() {
	echo "1..$checks"
	((failures == 0))
}
