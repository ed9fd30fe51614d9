#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# Runs the "console" blocks of the documentation, compares what they print with the page, and
# checks the links.
load common
load memory

MARK='=== next command'

# Lines that begin with "$ " are commands, and "> " continues them. The rest is their output.
# A "python" block is saved under the name in the comment that begins it.
split_page() {
	awk -v mark="$MARK" '
		/^```python/ { getline; print "cat >" $2 " <<\\EOF" >"script"; saving = 1; next }
		saving { saving = !/^```/; print (saving ? $0 : "EOF") >"script"; next }
		/^```/ { inside = $0 == "```console"; continues = 0; next }
		!inside { next }
		/^\$ / { print "echo " mark >"script"; print mark >"expected" }
		/^\$ / || continues {
			line = $0
			sub(/^[$>] /, "", line)
			print line >"script"
			continues = line ~ /[|\\]$/
			next
		}
		{ print >"expected" }' "$TOP/$1"
}

# A stand-in for the top of the source tree, with kmodmap as if installed.
enter_scratch_tree() {
	mkdir top
	ln -s "$TOP/modules-fixtures" top
	export TMPDIR=$PWD LD_LIBRARY_PATH=$BUILD/.libs PATH=$BUILD/.libs:$PATH
	cd top || return
}

follow() {
	local pattern actual

	split_page "$1"
	pattern=$(sed 's/[][\\*?+@!(]/\\&/g; s/ *\.\.\. */*/g' expected)
	pattern=${pattern//$'\n*\n'/$'\n*'}
	actual=$(enter_scratch_tree && bash ../script 2>&1 </dev/null 3>&-) || true
	# shellcheck disable=SC2053 # a pattern
	[[ $actual == $pattern ]] || diff -u expected - <<<"$actual"
}

@test "the README" {
	follow README.md
}

@test "a profile with unknown samples" {
	follow doc/unknown-samples.md
}

@test "an oops in your own driver" {
	follow doc/driver-oops.md
}

@test "a distribution kernel's log" {
	follow doc/distribution-log.md
}

@test "a VM or a crash dump" {
	follow doc/guests.md
}

@test "the guide's commands for a dump run on a made-up one" {
	use_kernel
	make_guest elf vmcore
	mv files guest
	# shellcheck disable=SC2016 # the inner shell expands it
	sed -n 's/^kmodmap \(.*--vmcore vmcore\)/"$KMODMAP" \1/p' "$TOP/doc/guests.md" >commands
	grep -q snapshot commands
	KMODMAP=$KMODMAP bash -e commands
}

@test "scripting" {
	follow doc/scripting.md
}

@test "every page with a console block is followed" {
	same "$(cd "$TOP" && grep -l '^```console' README.md doc/*.md | sort)" \
		"$(sed -n 's/^\tfollow //p' "$BATS_TEST_FILENAME" | sort)"
}

# The anchors that a renderer gives to a page's headings.
anchors_of() {
	sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

@test "every link leads to an installed file, and to a heading in it" {
	local page link file

	cd "$TOP"
	for page in README.md doc/*.md; do
		while read -r link; do
			file=${link%%#*}
			file=$(realpath -e --relative-to=. "$(dirname "$page")/${file:-${page##*/}}")
			grep -qwF "$file" doc/local.mk || same "$page: $link" 'an installed file'
			[[ $link != *'#'* ]] || grep -qxF -e "${link#*#}" <(anchors_of "$file") ||
				same "$page: $link" 'a heading'
		done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
	done
}

@test "the README leads to every page, and no manual page or source names one that is gone" {
	cd "$TOP"
	for page in doc/*.md doc/*.scd; do
		grep -qF "($page)" README.md || same "$page" 'a link in the README'
	done
	while read -r page; do
		[[ -f doc/$page || -f $page ]] || same "$page" 'a page'
	done < <(grep -rohP '[A-Za-z-]+\.md\b' doc/*.scd src | sort -u)
}
