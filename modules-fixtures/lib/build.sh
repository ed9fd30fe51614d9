# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2154
# Builds the modules and installs them as a distribution would.

# Runs a command in the toolchain's tree, where $work/build is /usr/src/demo.
# No path of this machine can then find its way into a module.
in_toolchain() {
	mkdir -p "$toolchain/usr/src/demo"
	# shellcheck disable=SC2016
	unshare --map-root-user --mount sh -ec '
		mount --rbind /dev "$1/dev"
		mount --bind "$0" "$1/usr/src/demo"
		exec chroot "$@"' "$work/build" "$toolchain" \
		env -i PATH=/usr/bin "$@"
}

# Leaving out BTF and the kernel's types keeps the files small.
build_modules() {
	say "building the modules for $release"
	cp -r "$fixtures/src" "$work/build"
	in_toolchain make -s -j"$(nproc)" -C "/usr/src/linux-headers-$release" \
		M=/usr/src/demo ARCH="$kernel_arch" CROSS_COMPILE="$triplet-" \
		CC="$triplet-gcc-$gcc" CONFIG_DEBUG_INFO_BTF_MODULES= \
		KCFLAGS="-g -femit-struct-debug-baseonly" modules >&2
}

# debug_path FILE: where the debug file of a built module goes in a root.
debug_path() {
	local id

	if [[ $debug_by == path ]]; then
		echo "usr/lib/debug/lib/modules/$release/extra/$1"
		return
	fi
	id=$(readelf -n "$work/build/$1" | awk '/Build ID:/ { print $3 }')
	echo "usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
}

# install_module FILE ROOT
install_module() {
	local built=/usr/src/demo/$1 installed=$2/lib/modules/$release/extra/$1
	local objcopy=(in_toolchain "$triplet-objcopy") squeeze=()

	# Debian compresses the debug files that it names by build ID.
	[[ $debug_by == build-id ]] && squeeze=(--compress-debug-sections=zlib)
	"${objcopy[@]}" --only-keep-debug "${squeeze[@]}" "$built" "$built.debug"
	"${objcopy[@]}" --strip-debug "$built" "$built.stripped"
	install -D -m 644 "$work/build/$1.debug" "$2/$(debug_path "$1")"
	install -D -m 644 "$work/build/$1.stripped" "$installed"

	case $compression in
	xz) xz --check=crc32 --lzma2=dict=1MiB "$installed" ;;
	zstd) zstd -q --rm "$installed" ;;
	esac
}

# index_modules ROOT
index_modules() {
	touch "$1/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
	depmod -b "$1" "$release"
}

# install_modules ROOT
install_modules() {
	local file

	for file in "$work"/build/*.ko; do
		install_module "${file##*/}" "$1"
	done
	index_modules "$1"
}
