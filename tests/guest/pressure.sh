# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# For the suites in which the judge watches kswapd.

# Until the test ends. kswapd gets CPU 2, so that a report tells its changes from others'.
start_hog() {
	taskset -p 4 "$(pidof kswapd0)" >/dev/null
	: >/tmp/lost
	mount_disk
	truncate -s 256M /disk/holes
	taskset -c 0-3 hog /disk/holes >>/tmp/lost &
	hog=$!
}

has_lost() {
	[ "$(wc -l </tmp/lost)" -ge "$1" ]
}

# lose COUNT: the hog's reader loses a page so many more times. Each can take half a minute.
lose() {
	for _ in $(seq "$1"); do
		await has_lost $(($(wc -l </tmp/lost) + 1))
	done
}

stop_hog() {
	kill "$hog"
	wait "$hog" || :
}
