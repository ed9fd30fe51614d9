# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034,SC2153
# For the tests of annotate. Unless they name another root they quote x86_64-6.1, whose kallsyms
# has demo_lib at ffffffffc0459000, demo_late at ffffffffc046e000, and demo at ffffffffc0460000:
#   000 demo_step   030 demo_oops   040 demo_show   0e0 demo_burn   180 demo_set_spin
#   1e0 demo_set_action   260 demo_warn   287 demo_cold   2af demo_print   2d0 demo_spin
ROOT=$ROOTS/x86_64-6.1

# rewrites [OPTION]... <TEXT: annotate inserts what TEXT has in {{ }}, removes what it has in
# {- -}, and changes nothing on a second pass. The first pass leaves its messages in ./messages.
rewrites() {
	cat >marked
	sed -E 's/\{\{[^}]*\}\}//g; s/\{-|-\}//g' marked >given
	sed -E 's/\{-[^}]*-\}//g; s/\{\{|\}\}//g' marked >expected
	"$KMODMAP" annotate --root "$ROOT" "$@" given >actual 2>messages
	diff -a expected actual
	"$KMODMAP" annotate --root "$ROOT" "$@" actual 2>/dev/null | diff -a expected -
}

# quietly_rewrites [OPTION]... <TEXT: the same, with no message. With $LEFT set, the only messages
# are about frames that were left as they were, and there are so many of those.
quietly_rewrites() {
	rewrites "$@"
	cat messages
	same "$(without_trim_warning <messages | grep -Ev '^kmodmap: [0-9]+ frames? (is|are) left')" ""
	same "$(awk '/ left as / { sum += $2 } END { print sum + 0 }' messages) left" "${LEFT:-0} left"
}

# warned_once PATTERN
warned_once() {
	cat messages
	same "$(grep -c -- "$1" messages)" 1
}
