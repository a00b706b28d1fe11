# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Everything at once, for SOAK_SECONDS: "make soak" makes that ten minutes.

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
		for knobs in park=off,icache=lazy park=on icache=stock,park=off park=on,icache=lazy; do
			configure $knobs
			usleep $((SOAK_SECONDS * 1250))
		done
	done
	rmmod rvtlb
	load policy=lazy
}

# The search needs its harts to stay, so it takes turns with that, while the policies flip.
unplug_harts() {
	stale >/tmp/stale || fail "$(grep -v ^ok /tmp/stale)"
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
