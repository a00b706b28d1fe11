# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# With no module loaded, doctor predicts what insmod and each value of each knob then do.

before_test() {
	[ ! -d "$PARAMS" ] || rmmod rvtlb
	trap '[ ! -d "$PARAMS" ] || rmmod rvtlb' EXIT
}

# agrees KIND NAME COMMAND...
agrees() {
	local said did=yes what="$1 $2"

	said=$(awk -v what="$what" '$1 " " $2 == what { print $3 }' /tmp/doctor)
	shift 2
	"$@" 2>/dev/null || did=no:
	expect "$what" "$said" $did
}

loads() {
	load policy=observe "hooks=$1" && rmmod rvtlb
}

takes() {
	echo "${1#*=}" >"$PARAMS/${1%=*}"
}

offers() {
	info policies | grep -qw "$1"
}

test_it_predicts_insmod_the_policies_and_the_knobs() {
	local status=0

	rvtlbctl doctor >/tmp/doctor || status=$?
	for back_end in direct patch callback kprobes; do
		agrees hooks $back_end loads $back_end
	done
	agrees module insmod load policy=observe hooks=auto
	expect "the back end" "$(sed -n 's/^hooks *auto *yes (\(.*\))/\1/p' /tmp/doctor)" "$(info hooks)"
	expect "its exit status" $status "$([ -d "$PARAMS" ] && echo 0 || echo 1)"

	for policy in stock observe eager batched lazy; do
		agrees policy $policy offers $policy
	done
	# The module says which knobs there are, and its refusal which words each takes.
	for knob in $(info config | sed 's/policy=[a-z]*//; s/=[^ ]*//g'); do
		! takes "$knob=?" 2>/dev/null || fail "$knob takes anything"
		for word in $(info last_error | sed -n 's/.*choose from//p'); do
			agrees knob "$knob=$word" takes "$knob=$word"
		done
		[ -n "${word:-}" ] || agrees knob "$knob" takes "$knob=8"
		word=
	done
	! grep 'no: *$' /tmp/doctor || fail "it gives no reason"
}
