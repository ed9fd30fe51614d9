#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# The shape of the library: what it exports, what it calls, and which folder may use which.
load common

LAYERS=(base formats layout files source boot lookup operations api)

included_folders() {
	grep -rh '^#include "' "$TOP/src/$1" --include='*.[ch]' |
		sed -n 's|^#include "\([a-z]*\)/.*|\1|p' | sort -u
}

@test "a folder includes only the folders before it" {
	local allowed=' '
	for layer in "${LAYERS[@]}"; do
		allowed+="$layer "
		for used in $(included_folders "$layer"); do
			[[ $allowed == *" $used "* ]] || same "$layer includes $used" "no such include"
		done
	done
	same "$(find "$TOP/src" -mindepth 1 -maxdepth 1 -type d -not -name '.*' -printf '%f\n' | sort)" \
		"$(printf '%s\n' "${LAYERS[@]}" cli include | sort)"
}

# "FILE SYMBOL TYPE" for the global symbols of each source file that was compiled.
global_symbols() {
	local file object
	for file in $(find "$TOP/src" -name '*.c' -printf '%P\n' | sed 's/\.c$//'); do
		for object in "$BUILD/src/${file%/*}/"{.libs/,kmodmap-}"${file##*/}.o"; do
			[[ ! -e $object ]] || nm -gP "$object" | sed "s|^|$file |"
		done
	done
}

# "CALLER CALLEE" wherever one file uses a symbol of another.
calls_between_files() {
	global_symbols | awk '
		$3 == "U" { user[NR] = $1; used[NR] = $2; next }
		{ owner[$2] = $1 }
		END { for (i in user) if (used[i] in owner) print user[i], owner[used[i]] }' | sort -u
}

@test "no files call each other in a circle" {
	calls_between_files >calls
	grep -qx 'base/string-pool base/table' calls
	tsort calls >/dev/null
}

@test "no two source files have one name" {
	same "$(find "$TOP/src" -name '*.[ch]' -printf '%f\n' -o -name '*.mk' -printf '%f\n' |
		sort | uniq -d)" ''
}

@test "the command sees only the public header and the plain containers" {
	same "$(grep -rhoP '^#include "(?!cli/)\K[^"]*' "$TOP/src/cli" | sort -u | xargs)" \
		"base/array.h base/buffer.h base/frame-walk.h base/macros.h"
}

@test "the library exports what the header declares, and nothing else" {
	declared=$(grep -v '^ \*' "$TOP/src/include/kmodmap.h" | grep '^[a-z]' |
		grep -o 'kmodmap_[a-z_]*(' | tr -d '(' | sort)
	exported=$(nm -D --defined-only "$BUILD/.libs/libkmodmap.so" |
		awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
	same "$exported" "$declared"
}

@test "the library's own code neither prints nor exits" {
	# Strings do not count: one holds a script for gdb.
	run -1 grep -rnP --include='*.[ch]' \
		'^([^"]|"(\\.|[^"\\])*")*\b(stdout\b|stderr\b|(printf|exit|abort|perror)\()' \
		"${LAYERS[@]/#/$TOP/src/}"
}

@test "the example names an address through the shared library" {
	run -0 "$BUILD/doc/example" "$ROOTS/x86_64-6.1" "$(address_of x86_64-6.1 demo_spin 4)"
	same "$output" 'demo_spin+0x4 [demo]'
}

@test "make check runs every test of the command" {
	same "$(grep -o 'tests/cli/.*\.bats' "$TOP/tests/local.mk" | sort)" \
		"$(cd "$TOP" && printf '%s\n' tests/cli/*.bats | sort)"
}
