#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# map --format svg.

load common

draw() {
	"$KMODMAP" map --format svg --root "$ROOTS/$1" "${@:2}"
}

# marked KIND: the sections that the picture on standard input draws as that kind.
marked() {
	sed -n "s|^<g class=\"$1\"><title>\(.*\)</title>|\1|p" | sort | xargs
}

well_formed() {
	command -v xmllint >/dev/null || skip "no xmllint"
	xmllint --noout "$1"
}

@test "doc/demo.svg is current" {
	draw x86_64-6.12 demo | diff "$TOP/doc/demo.svg" -
}

# In the file, .init.text lies between .text.unlikely and .noinstr.text; in memory it does not.
@test "code outside the single mapping is marked as lost" {
	draw x86_64-6.1 demo >demo.svg
	same "$(marked lost <demo.svg)" .noinstr.text
	same "$(marked mapped <demo.svg)" ".exit.text .text .text.unlikely"
	same "$(marked shifted <demo.svg)" ""
	[[ $(marked init <demo.svg) == *.init.text* ]]
}

@test "a file that is not loaded is marked alike" {
	mkdir empty
	"$KMODMAP" map --format svg --root empty "$ROOTS"/x86_64-6.1/lib/modules/*/extra/demo.ko >demo.svg
	same "$(marked lost <demo.svg)" .noinstr.text
}

@test "behind a PLT, .text is marked as shifted" {
	[[ " $(draw arm64-6.12 demo | marked shifted) " == *" .text "* ]]
}

@test "every section of every module has two boxes and a band" {
	for root in "${ALL_ROOTS[@]}"; do
		draw "$root" >all.svg
		count=$("$KMODMAP" map --root "$ROOTS/$root" --format tsv | wc -l)
		same "$(grep -c '^<path' all.svg)" "$count"
		same "$(grep -c '^<rect x' all.svg)" $((2 * count))
		well_formed all.svg
	done
}

@test "odd names stay text, and a huge section leaves the others legible" {
	mkdir empty
	cat >odd.s <<-'EOF'
		.section .modinfo, "a"
		.asciz "name=odd", "vermagic=6.1.0 SMP"
		.section .gnu.linkonce.this_module, "aw"
		.zero 64
		.section "<b>&\"\033\377.a.name.that.is.far.too.long.for.a.box", "ax"
		.byte 0
		.bss
		.zero 0x10000000
	EOF
	cc -c odd.s -o odd.ko
	"$KMODMAP" map --format svg --root empty ./odd.ko >odd.svg

	grep -qF '<title>&lt;b&gt;&amp;&quot;\x1b\xff.a.name.that.is.far.too.long.for.a.box<' odd.svg
	grep -qF '\x1b\xff.a.name.that.i…</text>' odd.svg
	same "$(awk -F '"' '/^<rect x/ && ($8 < 16 || $8 > 100)' odd.svg)" ""
	well_formed odd.svg
}
