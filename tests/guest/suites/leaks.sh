# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Reloading leaves nothing behind.

before_test() {
	[ ! -d "$R" ] || rmmod rvtlb
}

reload() {
	for _ in $(seq "$1"); do
		load policy=lazy
		configure policy=stock
		cat "$R/stats" "$R/info" >/dev/null
		rmmod rvtlb
	done
}

# Each load takes per-CPU memory and some areas. Freeing them takes a grace period.
memory_held() {
	sleep 1
	echo "$(grep -cE 'load_module|execmem|module_alloc' /proc/vmallocinfo)" \
		"$(awk '$1 == "Percpu:" { print $2 }' /proc/meminfo)"
}

test_50_reloads_leak_nothing() {
	local state areas percpu

	reload 1
	state=$(kernel_state)
	memory_held >/tmp/held
	read -r areas percpu </tmp/held
	reload 50
	expect "the kernel" "$(kernel_state)" "$state"

	memory_held >/tmp/held
	read -r areas_now percpu_now </tmp/held
	[ "$areas_now" -le $((areas + 3)) ] || fail "$areas module areas became $areas_now"
	[ "$percpu_now" -lt $((percpu + 50 * HARTS)) ] || fail "per-CPU KiB: $percpu, then $percpu_now"
}

# It reports an object that two scans have missed, once it is five seconds old.
test_kmemleak_finds_nothing() {
	only_with DEBUG_KMEMLEAK
	sleep 5
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	expect leaks "$(cat /sys/kernel/debug/kmemleak)" ""
}
