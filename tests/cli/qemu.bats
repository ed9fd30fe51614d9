#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck disable=SC2154
# A live guest, through a stand-in for its QMP socket. That aborts at any command that writes.
load common
load memory

teardown() {
	stop_guest
}

# is_refused PART-OF-MESSAGE [SOCKET]
is_refused() {
	run -2 "$KMODMAP" map --qemu "${2:-qmp.sock}" --root files
	[[ $output == "kmodmap: ${2:-qmp.sock}: "*"$1"* ]] || same "$output" "$1"
}

@test "a guest whose modules stay the same is read without a pause" {
	for kind in rebooted in-user-mode arm64 stopped; do
		serve_guest $kind
		reads_true --qemu qmp.sock
		same "$(<qemu.log)" ''
		stop_guest
	done
}

@test "through a forwarded socket QEMU prints the memory" {
	serve_guest forwarded
	reads_true --qemu qmp.sock
}

@test "a guest whose modules keep changing is paused once" {
	serve_guest restless
	has_true_sections --qemu qmp.sock
	same "$(<qemu.log)" $'stop\ncont'
}

@test "a stopped guest is not started, even if it is damaged" {
	serve_guest stopped lost-sections
	run -0 "$KMODMAP" map --qemu qmp.sock --root files
	same "$(<qemu.log)" ''
}

@test "the guest runs again after an error" {
	serve_guest restless fails-in-pause
	is_refused 'QEMU refused pmemsave: not now'
	same "$(<qemu.log)" $'stop\ncont'
}

@test "the guest runs again after SIGINT" {
	serve_guest restless
	touch hold
	env --default-signal=INT "$KMODMAP" map --qemu qmp.sock --root files >/dev/null 3>&- &
	until [[ -s qemu.log ]]; do
		kill -0 $!
		sleep 0.02
	done
	kill -INT $!
	rm hold
	wait $! || status=$?
	same "$status" 130
	same "$(<qemu.log)" $'stop\ncont'
}

@test "a socket that another client holds gets a message" {
	serve_guest busy
	is_refused 'no greeting within 5 seconds; a QMP socket serves one client at a time'
	is_refused 'the socket is busy'
}

@test "other sockets and other architectures are refused by name" {
	serve_guest human-monitor
	is_refused 'it does not speak QMP'
	is_refused 'not a socket' qemu.log
	ln qmp.sock dead.sock
	stop_guest
	is_refused 'no QEMU listens there' dead.sock
	serve_guest mips
	is_refused 'this is mips'
}

@test "a long-lived reader sees a module go, and leaves the socket free meanwhile" {
	serve_guest
	address=$(address_of "$name" demo_spin 4)
	coproc READER { "$KMODMAP" resolve --qemu qmp.sock --root files --format tsv -o symbol 3>&-; }
	ask() {
		echo "$address" >&"${READER[1]}"
		read -r -t 20 answer <&"${READER[0]}"
	}
	ask
	same "$answer" demo_spin
	has_true_names --qemu qmp.sock

	touch unload
	for _ in {1..100}; do
		ask
		[[ $answer == demo_spin ]] || break
		sleep 0.1
	done
	input=${READER[1]}
	exec {input}>&-
	same "$answer" -
}

@test "export gdb --follow needs a live guest" {
	make_guest elf dump
	run -2 "$KMODMAP" export gdb --follow --vmcore dump --root files --output-dir out
	[[ $output == *'it needs --qemu'* ]]
}

@test "the script of --follow drops and loads one module's symbols" {
	gdb -nx -batch -ex 'python pass' || skip 'this gdb has no Python'
	[[ $(gdb --configuration) == *target=x86_64* ]] || skip 'this gdb is for another CPU'
	serve_guest
	"$KMODMAP" export gdb --follow --qemu qmp.sock --root files --output-dir "it's out" >map.gdb
	where="info symbol $(address_of "$name" demo_spin)"
	run -0 gdb -nx -batch -cd / -x "$PWD/map.gdb" -ex "$where" \
		-ex "python kmodmap_unload(b'demo')" -ex "$where" \
		-ex "python kmodmap_load(b'demo')" -ex "$where" \
		-ex 'python print(kmodmap_hooks[0].location)'
	same "$(grep -oE '^(demo_spin in|No symbol|\*0x.*)' <<<"$output")" \
		"$(printf '%s\n' 'demo_spin in' 'No symbol' 'demo_spin in' \
			"*$(address_of "$name" do_init_module)")"
}
