# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash disable=SC2034
# The kernels that fixtures are recorded on.

KERNELS=(x86_64-6.1 x86_64-6.12 arm64-6.12 s390x-6.12)

# select_kernel NAME: sets the variables that the other files go by.
select_kernel() {
	name=$1
	case $name in
	x86_64-6.1) suite=bookworm gcc=12 compression=none debug_by=path ;;
	x86_64-6.12) suite=trixie gcc=14 compression=zstd debug_by=build-id ;;
	arm64-6.12) suite=trixie gcc=14 compression=xz debug_by=path ;;
	s390x-6.12) suite=trixie gcc=14 compression=xz debug_by=build-id ;;
	*) die "no kernel named '$name'; there are: ${KERNELS[*]}" ;;
	esac
	userland_suite=$suite

	case $name in
	x86_64-*)
		arch=amd64 kernel_arch=x86 cpu=x86_64 console=ttyS0
		machine=(-M q35 -cpu EPYC) disk=virtio-blk-pci
		;;
	arm64-*)
		# On a Cortex-A53 the loader works around erratum 843419.
		arch=arm64 kernel_arch=arm64 cpu=aarch64 console=ttyAMA0
		machine=(-M virt -cpu cortex-a53) disk=virtio-blk-pci
		;;
	s390x-*)
		arch=s390x kernel_arch=s390 cpu=s390x console=ttysclp0
		machine=(-M s390-ccw-virtio -cpu max) disk=virtio-blk-ccw
		# One root has a perf that is older than its kernel.
		userland_suite=bookworm
		;;
	esac
	triplet=$cpu-linux-gnu
}
