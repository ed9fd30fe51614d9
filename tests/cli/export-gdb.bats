#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# What gdb makes of "export gdb". Addresses are those of the recorded kernels' kallsyms.
# shellcheck disable=SC2154
load common

NEW=x86_64-6.12
OLD=x86_64-6.1

# ask COMMAND...: gdb's answers after it has sourced ./script, from another directory.
ask() {
	local script=$PWD/script commands=() command

	for command; do
		commands+=(-ex "$command")
	done
	(cd / && gdb -batch -nx -iex 'set debuginfod enabled off' \
		-ex "set architecture ${ARCHITECTURE:-i386:x86-64}" -ex "source $script" \
		-ex 'echo ===\n' "${commands[@]}" 2>&1) | sed '1,/^===$/d'
}

need_gdb() {
	gdb -batch -nx -ex 'set architecture i386:x86-64' >/dev/null 2>&1 ||
		skip 'no gdb for x86-64'
}

# knows_demo NAME: the function in .noinstr.text, its line, and a variable.
knows_demo() {
	local spin

	spin=$(address_of "$1" demo_spin)
	run ask "info symbol $spin" "info line *$spin" 'output &demo_seed'
	echo "$output"
	[[ $output == 'demo_spin in section .noinstr.text'*'Line '*'/demo-spin.c" starts at address '"$spin"* ]]
	[[ $output == *"(unsigned long *) $(address_of "$1" demo_seed) <demo_seed>" ]]
}

@test "before 6.4 the base places code and data, and the debug file is used where it lies" {
	need_gdb
	copy_root $OLD root lib usr proc/modules proc/sys
	"$KMODMAP" export gdb --root root >script
	knows_demo $OLD
}

@test "sections with a nonzero sh_addr misplace nothing" {
	need_gdb
	"$KMODMAP" export gdb --root "$ROOTS/$NEW" --output-dir files >script
	knows_demo $NEW
}

@test "with no folder for a copy, such a file gives symbols and no wrong line" {
	need_gdb
	"$KMODMAP" export gdb --root "$ROOTS/$NEW" >script 2>messages
	grep -e 'DWARF.*not used.*--output-dir' messages
	run ask "info symbol $(address_of $NEW demo_seed)" 'info line demo_spin'
	[[ $output == *' in section .data'*"No line number information"*"$(address_of $NEW demo_spin)"* ]]
}

@test "since 6.4 data is parked without sysfs, and both the script and a warning say so" {
	need_gdb
	copy_root $NEW root lib usr proc/modules proc/sys
	"$KMODMAP" export gdb --root root --output-dir files >script 2>messages
	grep 'data of 4 modules is parked.*sys/module/\*/sections' messages
	grep '^#   parked, data at an unknown address:.* \.data ' script
	grep '^#   parked, freed after loading: .init.text' script
	grep '^#   parked, one copy for each CPU: .data..percpu' script
	run ask 'output &demo_seed' "info symbol $(address_of $NEW demo_spin)" 'info symbol 0'
	[[ $output == *' 0xdead'*'<demo_seed>demo_spin in section .noinstr.text'*'No symbol matches 0.' ]]
}

@test "every allocated section gets an address, and parked ones all differ" {
	bare_root $OLD root
	"$KMODMAP" export gdb --root root >script
	same "$(grep -o ' -s ' script | wc -l)" \
		"$(readelf -SW root/lib/modules/*/extra/*.ko | grep -cE ' [0-9a-f]{2} +W?A[A-Z]* ')"
	grep -o '0xdead[0-9a-f]*' script >parked
	same "$(sort parked | uniq -d)" ''
}

@test "a 32-bit kernel's sections are parked within 32 bits, clear of the placed ones" {
	need_gdb
	printf '.text\nf: ret\n.section .init.text,"ax"\ng: ret\n' | as --32 -o m.ko
	mkdir root
	"$KMODMAP" export gdb --root root --load m.ko@10000000 >script
	ARCHITECTURE=i386 run ask 'info symbol 0x10000000' 'info address g'
	[[ $output == 'f in section .text'*'"g" is at 0x1000'[0-9a-f][0-9a-f][0-9a-f]'0 in'* ]]
	[[ $output != *'is at 0x10000000'* ]]
}

@test "a compressed file needs --output-dir, and is unpacked there" {
	bare_root s390x-6.12 root
	run -2 --separate-stderr "$KMODMAP" export gdb --root root demo
	[[ ! $output && $stderr == *demo.ko.xz*--output-dir ]]
	"$KMODMAP" export gdb --root root --output-dir files demo >script
	grep -F "add-symbol-file \"$(realpath files/demo-*.ko)\"" script
	diff <(nm files/demo-*.ko | cut -c 18-) <(xz -dc root/lib/modules/*/extra/demo.ko.xz >plain && nm plain | cut -c 18-)
}

@test "the same export works again, and a different file of that name is kept" {
	unpack() { "$KMODMAP" export gdb --root "$ROOTS/$NEW" --output-dir files demo; }

	unpack >script
	unpack | cmp - script
	file=$(echo files/*)
	echo mine >"$file"
	run -2 --separate-stderr unpack
	[[ ! $output && $stderr == *"$file: something else has that name"* ]]
	same "$(ls -A files) $(<"$file")" "${file#files/} mine"
}

@test "odd paths stay text" {
	need_gdb
	for folder in 'a b' "it's" 'q"q' $'back\\slash\\' '~' -s '%s %c' $'new\nshell touch pwned\n' \
		$'\e[2J\r' 'größe' "\$HOME \`id\` *"; do
		"$KMODMAP" export gdb --root "$ROOTS/$NEW" --output-dir "$folder" demo >script
		run ! grep -q '[^ -~]' script
		knows_demo $NEW
	done
}

@test "odd section and module names stay text, and lead nowhere else" {
	need_gdb
	copy_root $OLD root lib/modules
	printf 'name=../../up\nquit\\\0' >modinfo
	for section in 'a b' "q'\"" $'a\\' -o $'new\nquit'; do
		objcopy --update-section .modinfo=modinfo --rename-section ".noinstr.text=$section" \
			--rename-section ".init.text=.init$section" root/lib/modules/*/extra/demo.ko m.ko
		gzip -f m.ko
		rm -rf deep && mkdir -p deep/er
		"$KMODMAP" export gdb --root root --output-dir deep/er/files \
			--load "m.ko.gz@$(awk '$1 == "demo" { print $6 }' "$ROOTS/$OLD/proc/modules")" >script
		same "$(find deep -type f -printf %h)" deep/er/files
		same "$(ask "info symbol $(address_of $OLD demo_spin)")" "demo_spin in section $section"
	done
}
