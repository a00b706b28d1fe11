# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Everything at once, for SOAK_SECONDS: "make soak" makes that ten minutes.
# The test of data then runs for half as long.

# shellcheck source=tests/guest/checking.sh
. /tests/checking.sh

# again COMMAND...: until the time is up, and at least once.
again() {
	local times=0

	while [ $times = 0 ] || [ "$(date +%s)" -lt "$end" ]; do
		"$@"
		times=$((times + 1))
	done
	echo "# $1: $times times" >/dev/console
}

flip_and_reload() {
	for policy in lazy eager lazy observe batched lazy stock lazy; do
		configure "policy=$policy"
		[ "$policy" = lazy ] || continue
		for knobs in park=off,icache=lazy park=on icache=stock,park=off,kernel_flushes=stock \
			park=auto,icache=lazy,kernel_flushes=lazy; do
			configure $knobs
			usleep $((SOAK_SECONDS * 1250))
		done
	done
	rmmod rvtlb
	load policy=lazy
}

# The search needs its harts to stay, so it takes turns with that, while the policies flip.
unplug_harts() {
	# shellcheck disable=SC2046 # a word or none
	stale $(refault_excuse) >/tmp/stale || fail "$(grep -v ^ok /tmp/stale)"
	kernel_has HOTPLUG_CPU || return 0
	for cpu in 1 2 3; do
		echo 0 >/sys/devices/system/cpu/cpu$cpu/online
		usleep 200000
		bring_online $cpu
		usleep $((SOAK_SECONDS * 5000))
	done
}

test_policies_harts_and_the_module_come_and_go_under_load() {
	local before

	# Patching leaves its marks in ftrace's own code the first time.
	configure policy=lazy
	configure policy=stock
	before=$(kernel_state)
	reserve_huge_pages
	start_stressors
	end=$(($(date +%s) + SOAK_SECONDS))
	again unplug_harts &
	unplugger=$!
	again flip_and_reload
	wait $unplugger
	expect_stressors_unharmed
	rmmod rvtlb
	expect "the kernel" "$(kernel_state)" "$before"
}

# A kernel that batches by itself loses data under stock and observe, so there they are left out.
test_memory_holds_what_was_written_while_the_settings_change() {
	local others="policy=eager policy=batched"

	only_with SWAP
	kernel_batches || others="$others policy=observe policy=stock"
	check_data $((SOAK_SECONDS / 2)) &
	while kill -0 $! 2>/dev/null; do
		for other in $others; do
			for config in "$other" "policy=lazy batch=whole" "policy=batched batch=tracked" policy=lazy; do
				configure "$config"
				sleep 1
			done
			kill -0 $! 2>/dev/null || break
		done
	done
	wait $!
}
