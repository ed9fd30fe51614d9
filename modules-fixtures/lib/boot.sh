# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2154
# Boots a guest from an initramfs, $work/initramfs, that runs one job.

GUEST_SECONDS=900
guest_pid=

# add_with_libraries PATH: copies a file of the guest's userland.
add_with_libraries() {
	local library

	[[ -e $work/initramfs/$1 ]] && return
	install -D "$userland/$1" "$work/initramfs/$1"
	for library in $(readelf -d "$userland/$1" |
		awk -F '[][]' '/\(NEEDED\)/ { print $2 }'); do
		add_with_libraries "usr/lib/$triplet/$library"
	done
}

# add_program NAME
add_program() {
	local loader

	add_with_libraries "usr/bin/$1"
	loader=$(readelf -l "$userland/usr/bin/$1" |
		sed -n 's/.*interpreter: \(.*\)]/\1/p')
	[[ $loader ]] || return 0
	install -D "$userland/usr/lib/$triplet/${loader##*/}" \
		"$work/initramfs/$loader"
}

# They have a tree of their own, so that /lib/modules holds only our modules.
add_disk_drivers() {
	local drivers=$work/initramfs/drivers

	mkdir -p "$drivers/lib/modules/$release"
	find "$kernel/usr/lib/modules" -regextype egrep \
		-regex '.*/virtio(_ring|_blk|_ccw|_pci.*)?\.ko.*' \
		-exec cp -t "$drivers/lib/modules/$release" {} +
	index_modules "$drivers"
}

# prepare_guest NAME JOB: leaves the module and debug files in $work/files.
prepare_guest() {
	select_kernel "$1"
	need apt-get cpio depmod readelf unshare xz zstd "qemu-system-$cpu"
	rm -rf "${work:?}"/*
	fetch_packages
	build_modules
	install_modules "$work/files"

	mkdir -p "$work/initramfs"/{bin,dev,etc,proc,sys,tmp,out}
	cp -r "$work/files/lib" "$work/initramfs"
	install "$fixtures/guest/init" "$work/initramfs/init"
	install "$2" "$work/initramfs/job"
	install "$userland/usr/bin/busybox" "$work/initramfs/bin"
	add_program kmod
	ln -s kmod "$work/initramfs/usr/bin/modprobe"
	add_disk_drivers
}

# start_guest [QEMU_OPTION]...
start_guest() {
	say "booting $release"
	(cd "$work/initramfs" && find . | cpio --quiet -o -H newc -R 0:0) \
		>"$work/initrd"
	truncate -s 128M "$work/disk"
	: >"$work/console"
	timeout "$GUEST_SECONDS" "qemu-system-$cpu" "${machine[@]}" -accel tcg \
		-m 1G -nodefaults -display none -nic none -no-reboot \
		-serial "file:$work/console" \
		-drive "file=$work/disk,format=raw,if=none,id=out" \
		-device "$disk,drive=out" \
		-kernel "$kernel/boot/vmlinuz-$release" -initrd "$work/initrd" \
		-append "console=$console quiet panic=-1" "$@" \
		</dev/null 2>"$work/qemu.log" &
	guest_pid=$!
}

# receive_results DIR: waits for what the job left in /out. The guest lives on.
receive_results() {
	until grep -q '^results sent' "$work/console"; do
		if ! kill -0 "$guest_pid" 2>/dev/null; then
			tail -n 40 "$work/console" "$work/qemu.log" >&2
			die "the guest stopped before it sent its results"
		fi
		sleep 1
	done
	mkdir -p "$1"
	tar -x -m -f "$work/disk" -C "$1" --no-same-owner
	chmod -R u=rwX,go=rX "$1"
}

stop_guest() {
	[[ $guest_pid ]] || return 0
	kill "$guest_pid" 2>/dev/null || true
	wait "$guest_pid" || true
	guest_pid=
}
