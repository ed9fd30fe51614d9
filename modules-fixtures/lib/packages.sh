# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2154
# Unpacks Debian packages of any suite and architecture into the cache. The
# machine's own apt state is left alone and no maintainer script is run.

debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# private_apt ARCH apt-get|apt-cache ARGUMENT...
private_apt() {
	local state=$cache/apt/$suite-$1 mirror
	local options=(
		-o APT::Architecture="$1" -o APT::Architectures="$1"
		-o APT::Install-Recommends=false -o APT::Sandbox::User="$(id -un)"
		-o Dir::State="$state" -o Dir::State::status="$state/status"
		-o Dir::Cache="$state" -o Dir::Etc::SourceParts=/nonexistent
		-o Dir::Etc::SourceList="$state/sources.list" -qq
	)

	if [[ ! -e $state/updated ]]; then
		mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
		[[ $mirror ]] || die "apt knows no Debian mirror; set DEBIAN_MIRROR"
		mkdir -p "$state"/{lists,archives}/partial
		touch "$state/status"
		echo "deb $mirror $suite main" >"$state/sources.list"
		apt-get "${options[@]}" --error-on=any update >&2 || exit
		touch "$state/updated"
	fi
	"$2" "${options[@]}" "${@:3}"
}

# with_dependencies ARCH PACKAGE...: prints all that would be installed.
with_dependencies() {
	private_apt "$1" apt-get --simulate install "${@:2}" |
		awk '$1 == "Inst" { print $2 }'
}

# dependency_of PACKAGE REGEX: prints those of its dependencies that match.
dependency_of() {
	private_apt "$arch" apt-cache depends "$1" |
		awk -v wanted="$2" '$1 ~ /Depends:$/ && $2 ~ wanted { print $2 }'
}

# unpack DIR ARCH: adds the packages named on standard input to a tree.
unpack() {
	local tree=$1 debs=$1/.debs packages dir deb

	mapfile -t packages
	for dir in bin sbin lib lib64; do
		mkdir -p "$tree/usr/$dir"
		ln -sfn "usr/$dir" "$tree/$dir"
	done
	mkdir -p "$debs"
	(cd "$debs" && private_apt "$2" apt-get download "${packages[@]}")
	for deb in "$debs"/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$tree" --keep-directory-symlink \
				--exclude=./usr/share/{doc,locale,man}
	done
	rm -r "$debs"
}

# cached DIR FUNCTION: has FUNCTION fill DIR, unless it did so before.
cached() {
	[[ -d $1 ]] && return
	say "fetching ${1##*/}"
	rm -rf "$1.partial"
	"$2" "$1.partial"
	mv "$1.partial" "$1"
}

unpack_kernel() {
	echo "linux-image-$release" | unpack "$1" "$arch"
}

# The headers work only with the compiler and Kbuild tools of their own suite.
unpack_toolchain() {
	local headers=linux-headers-$release host kbuild

	host=$(dpkg --print-architecture)
	kbuild=$(dependency_of "$headers" '^linux-kbuild-')
	local compiler=gcc-$gcc-${triplet/_/-}
	[[ $suite == bookworm && $arch == "$host" ]] && compiler=gcc-$gcc

	with_dependencies "$host" "$compiler" "$kbuild" binutils make bash \
		dash coreutils diffutils findutils grep mawk sed | unpack "$1" "$host"
	{
		echo "$headers"
		dependency_of "$headers" '^linux-headers-.*-common$'
	} | unpack "$1" "$arch"
	ln -s mawk "$1/usr/bin/awk"
	mkdir -p "$1"/{dev,tmp}
}

unpack_userland() {
	local suite=$userland_suite

	with_dependencies "$arch" busybox-static kmod linux-perf |
		unpack "$1" "$arch"
}

# Sets $release and the trees $kernel, $toolchain and $userland.
fetch_packages() {
	release=${RELEASE:-$(dependency_of "linux-image-$arch" '^linux-image-')}
	release=${release#linux-image-}
	kernel=$cache/kernel-$release
	toolchain=$cache/toolchain-$release
	userland=$cache/userland-$userland_suite-$arch

	cached "$kernel" unpack_kernel
	cached "$toolchain" unpack_toolchain
	cached "$userland" unpack_userland
}
