# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# bash completion for rvtlbctl. The words come from its help and from the module.

_rvtlbctl_help() {
	rvtlbctl --help | sed -n "$1"
}

# The policies, and "knob=" for each knob; or with KNOB, its choices.
_rvtlbctl_settings() {
	local files=/sys/kernel/debug/rvtlb knobs=/sys/module/rvtlb/parameters

	if [[ $1 != policy && -n $1 ]]; then
		grep -s '\[' "$files/$1" | tr -d '[]'
		return
	fi
	[[ -e $files ]] || files=/proc/driver/rvtlb
	sed -n 's/^policies //p' $files/info 2>/dev/null || echo stock observe eager batched lazy
	[[ -n $1 ]] || find $knobs -type f -perm -u+w -printf '%f=\n' 2>/dev/null
}

_rvtlbctl() {
	local line=${COMP_LINE:0:COMP_POINT} words word last choices=

	word=${line##* }
	read -ra words <<<"${line% *}"
	last=${words[-1]}

	if [[ $line = *" -- "* || $last =~ ^--(svg|setup|prepare|cleanup|counter)$ || ($last = report && $word != -*) ]]; then
		compopt -o bashdefault -o default 2>/dev/null
	elif [[ $last = --pid ]]; then
		choices=$(cd /proc && echo [0-9]*)
	elif [[ $word = *:* && $last = --workload ]]; then
		word=${word##*:} choices="pages= threads= processes= siblings= folio= working_set="
	elif [[ $last = --workload ]]; then
		choices=$(_rvtlbctl_help '/^Workloads/,/^Examples/s/^  \([a-z][-a-z]*\) .*/\1/p')
	elif [[ $word = -* ]]; then
		choices=$(_rvtlbctl_help 's/^  \(--[-a-z]*\) .*/\1/p')
	elif [[ ${#words[@]} = 1 ]]; then
		choices=$(_rvtlbctl_help '/^A CONFIG/q; s/^  \([a-z]*\) .*/\1/p')
	elif [[ $last = sweep ]]; then
		choices=$(_rvtlbctl_settings "" | sed -n 's/=$//p')
	elif [[ $word = *=* ]]; then
		choices=$(_rvtlbctl_settings "${word%=*}") word=${word##*=}
	elif [[ ${words[1]} =~ ^(set|ab|verify)$ ]]; then
		choices=$(_rvtlbctl_settings "")
	fi

	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
	[[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -F _rvtlbctl rvtlbctl
