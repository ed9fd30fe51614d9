# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034,SC2154 # run sets $status, $output and $stderr
# Small inputs that tests make themselves, and short ways to ask about them.

# A recorded root, its module files, and the address of demo_spin+0x4 in its dmesg.txt.
OLD=$ROOTS/x86_64-6.1
OLD_RELEASE=6.1.0-50-amd64
OLD_FILES=$OLD/lib/modules/$OLD_RELEASE/extra
OLD_SPIN=0xffffffffc04602d4

# new_root DIR RELEASE [LINE]...: a root whose /proc/modules has those lines.
new_root() {
	mkdir -p "$1/proc/sys/kernel" "$1/lib/modules/$2"
	echo "$2" >"$1/proc/sys/kernel/osrelease"
	(($# < 3)) || printf '%s\n' "${@:3}" >"$1/proc/modules"
}

# new_module FILE [STATEMENT]...: see tests/tools/make-module.c. $ARCH, $RELEASE and $INTREE may be set.
new_module() {
	local name=${1##*/}
	name=${name%%.*}
	[[ $1 != */* ]] || mkdir -p "${1%/*}"
	printf '%s\n' "${@:2}" "modinfo name ${name//-/_}" "modinfo intree ${INTREE:-Y}" \
		"modinfo vermagic ${RELEASE:-6.12.0} SMP mod_unload" |
		"$BUILD/tests/tools/make-module" "$1" "${ARCH:-x86_64}"
}

# add_calls FILE SECTION RETURN:TARGET...: writes x86 calls within a section. Offsets are hex.
add_calls() {
	local start call end bytes
	start=$(readelf -SW "$1" | sed 's/.*\] //' | awk -v name="$2" '$1 == name { print $4 }')
	for call in "${@:3}"; do
		end=$((16#${call%:*}))
		printf -v bytes '%08x' $(((16#${call#*:} - end) & 0xffffffff))
		printf '%b' "\xe8\x${bytes:6:2}\x${bytes:4:2}\x${bytes:2:2}\x${bytes:0:2}" |
			dd of="$1" bs=1 seek=$((16#$start + end - 5)) conv=notrunc status=none
	done
}

# new_recording FILE RELEASE [STATEMENT]...: see tests/tools/make-recording.c.
new_recording() {
	printf '%s\n' "${@:3}" | "$BUILD/tests/tools/make-recording" "$1" "$2" "${ARCH:-x86_64}"
}

# make_whole FILE ADDRESS: adds to a list of the image's symbols what every kernel has, at ADDRESS.
make_whole() {
	local start
	start=$(awk '$3 == "_text" { print $1 }' "$1")
	{
		[[ -z $start ]] || echo "$start T _stext"
		printf "$2 %s\n" 't local' 'W weak' 'T '{__put_task_struct,__request_region,__wake_up} \
			'T '{do_exit,fput,kfree,panic,schedule,vsnprintf,wake_up_process}
	} >>"$1"
}

# ask STATUS COMMAND COLUMNS [ARGUMENT]...: leaves rows in $output, with a space between fields.
ask() {
	local actual=0 saved=$BATS_TEST_TMPDIR/.ask
	"$KMODMAP" "$2" --format tsv -o "${@:3}" >"$saved.out" 2>"$saved.err" || actual=$?
	output=$(tr '\t' ' ' <"$saved.out")
	stderr=$(<"$saved.err")
	same "exit $actual" "exit $1" || {
		printf '%s\n' "$output" "$stderr" >&2
		return 1
	}
}

# rows ROW...: the last answer was exactly this.
rows() {
	local IFS=$'\n'
	same "$output" "$*"
}

# has TEXT PART...: an assertion that shows the text when a part is missing.
has() {
	local part
	for part in "${@:2}"; do
		[[ $1 == *"$part"* ]] || same "$1" "... $part ..." || return
	done
}

# build_id_of FILE
build_id_of() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# sysfs_of NAME: "MODULE SECTION ADDRESS" for each section that a recorded root's sysfs shows.
sysfs_of() {
	(cd "$ROOTS/$1/sys/module" && grep -r '' -- */sections) |
		sed 's|/sections/| |; s|:0x0*| 0x|' | sort
}
