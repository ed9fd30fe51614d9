# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash source-path=SCRIPTDIR
# Sourced by every script that boots a guest. Gives it a scratch folder, $work.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin
umask 022

fixtures=$(realpath "${BASH_SOURCE[0]%/*}/..")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kmodmap-fixtures

say() {
	echo "# $*" >&2
}

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

need() {
	local program

	for program; do
		command -v "$program" >/dev/null || die "$program is not installed"
	done
}

. "${BASH_SOURCE[0]%/*}/kernels.sh"
. "${BASH_SOURCE[0]%/*}/packages.sh"
. "${BASH_SOURCE[0]%/*}/build.sh"
. "${BASH_SOURCE[0]%/*}/boot.sh"

work=$(mktemp -d)
trap 'stop_guest; rm -rf "$work"' EXIT
