# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Completion for kmodmap(1). Commands, options, formats and columns are read from its own help.

# _kmodmap_offer PREFIX WORDS: the words that match what was typed after PREFIX.
_kmodmap_offer() {
	local word words
	read -r -d '' -a words <<<"$2"
	for word in "${words[@]}"; do
		[[ $1$word == "$cur"* ]] && COMPREPLY+=("$1$word")
	done
}

# _kmodmap_list HEADING: the words of the help's list under that heading.
_kmodmap_list() {
	awk -v heading="$1:" '/^[^ ]|^$/ { inside = $1 == heading; $1 = "" } inside' <<<"$help"
}

# _kmodmap_value OPTION: completes its value. Fails if it takes none.
_kmodmap_value() {
	case $1 in
	--format) _kmodmap_offer '' "$(_kmodmap_list Formats)" ;;
	-o | --columns) _kmodmap_offer "${cur%"${cur##*,}"}" "$(_kmodmap_list Columns)" ;;
	--by) _kmodmap_offer '' 'symbol section module line' ;;
	--root | --*-dir) _filedir -d ;;
	--proc-modules | --kallsyms | --perf | --load | --vmlinux | --vmcore | --qemu) _filedir ;;
	--module-file) _filedir '@(ko|ko.gz|ko.xz|ko.zst)' ;;
	--trait)
		_kmodmap_offer '' "$("$program" map --trait = 2>&1 | sed 's/.*one of: //; s/,\|$/=/g')"
		compopt -o nospace 2>/dev/null
		;;
	--release | --event | --perf-version) ;;
	*) return 1 ;;
	esac
	return 0
}

_kmodmap_modules() {
	_kmodmap_offer '' "$(cut -d ' ' -f 1 "${list/#\~\//$HOME/}" 2>/dev/null)"
}

_kmodmap() {
	local cur prev words cword split
	_init_completion -s || return

	local program=${1/#\~\//$HOME/} commands command='' root='' list='' exporting='' help i
	commands=$("$program" --help 2>/dev/null | awk '/^$/ { inside = 0 } inside { print $1 }
							/^Commands:/ { inside = 1 }')
	for ((i = 1; i < cword; i++)); do
		case ${words[i - 1]}:${words[i]} in
		--root:* | *:--root=*) root=${words[i]#--root=} ;;
		--proc-modules:* | *:--proc-modules=*) list=${words[i]#--proc-modules=} ;;
		--kallsyms:* | --*-dir:*) ;; # a file may have a format's name
		*:gdb | *:kallsyms | *:proc-modules | *:guestmount | *:elf) exporting=${words[i]} ;;
		*) [[ ! $command ]] && grep -qxFe "${words[i]}" <<<"$commands" && command=${words[i]} ;;
		esac
	done
	list=${list:-$root/proc/modules}
	help=$("$program" ${command:+"$command"} --help 2>/dev/null)

	if _kmodmap_value "$prev" || [[ $split == true ]]; then
		return
	fi
	if [[ $cur == -* ]]; then
		[[ $command ]] && help+=$'\n'$("$program" --help 2>/dev/null | sed -n '/^Inputs/,/^$/p')
		_kmodmap_offer '' "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help" | awk '!seen[$0]++')"
		return
	fi

	case $command:$exporting in
	:* | help:*) _kmodmap_offer '' "$commands" ;;
	export:) _kmodmap_offer '' 'gdb kallsyms proc-modules guestmount elf' ;;
	export:* | map:*)
		_kmodmap_modules
		_filedir '@(ko|ko.gz|ko.xz|ko.zst)'
		;;
	report:*) _kmodmap_modules ;;
	annotate:*) _filedir ;;
	snapshot:*) _filedir -d ;;
	esac
}

complete -F _kmodmap kmodmap
