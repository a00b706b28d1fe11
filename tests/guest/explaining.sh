# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# For the suites that run rvtlbctl explain on the flushes of tool/known.c.

# row KIND NAME KEY...: from /tmp/json, of the cause, origin or mapping of that name.
row() {
	local row key

	row=$(grep -oE "\{\"$1\": \"$2\"[^}]*" /tmp/json) || fail "no $2 in $(cat /tmp/json)"
	shift 2
	for key; do
		echo "$row" | sed "s/.*\"$key\": \([^,]*\).*/\1/"
	done | xargs
}

await_stop() {
	await grep -q '^State:.T' "/proc/$1/status"
}

# It opens that once it is counting.
is_counting() {
	find "/proc/$1/fd" -type l -exec readlink {} \; 2>&1 | grep -q signalfd
}

# explain_stopped PID: from the stop that it makes to its next, into /tmp/json.
explain_stopped() {
	await_stop "$1"
	rvtlbctl explain --pid "$1" --time 5min --json >/tmp/json &
	await is_counting $!
	kill -CONT "$1"
	await_stop "$1"
	kill -INT $!
	wait $!
	kill -KILL "$1"
}

# explain_known ACTION [COUNT]: 50 of them and nothing else.
explain_known() {
	# The kernel writes to the page of rseq whenever it likes, and after a fork that copies it.
	GLIBC_TUNABLES=glibc.pthread.rseq=0 "${KNOWN:-known}" "$1" "${2:-50}" 0 wait &
	explain_stopped $!
}

# top_row LIST KEY...: of the first row of that list in /tmp/json.
top_row() {
	local row key

	row=$(grep -oE "\"$1\": \[\{[^}]*" /tmp/json) || fail "no $1 in $(cat /tmp/json)"
	shift
	for key; do
		echo "$row" | sed "s/.*[{ ]\"$key\": \([^,]*\).*/\1/"
	done | xargs
}

conclusion() {
	sed 's/.*"conclusion": "//' /tmp/json
}
