# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Everything that can change, changing under load. after_test() looks for warnings.

before_test() {
	[ -d "$R" ] || load policy=batched
	start_stressors
}

# write_policies FILE: a hundred of them. Stock and lazy patch the kernel, so they come seldom.
write_policies() {
	local policies transports writes=0

	policies=$(choices policy | sed 's/stock //; s/ lazy//')
	transports=$(choices transport)
	while [ $writes -lt 100 ]; do
		for transport in $transports; do
			echo "transport=$transport threshold=$((writes * 5 % 512))" >"$R/config"
			for policy in $policies; do
				[ $((writes % 50)) != 25 ] || policy=stock
				[ $((writes % 25)) != 10 ] || policy=lazy
				echo "$policy" >"$1"
				writes=$((writes + 1))
			done
		done
	done
}

test_two_writers_change_the_policy_200_times() {
	write_policies "$R/policy" &
	first=$!
	write_policies "$PARAMS/policy"
	wait $first
	expect_stressors_unharmed
}

test_the_module_unloads_and_loads_20_times() {
	for _ in $(seq 20); do
		rmmod rvtlb
		load policy=batched
	done
	expect_stressors_unharmed
}

test_harts_go_offline_and_online() {
	only_with HOTPLUG_CPU
	for transport in $(explicit transport); do
		configure "policy=lazy transport=$transport"
		for cpu in 1 2 3; do
			echo 0 >/sys/devices/system/cpu/cpu$cpu/online
			expect_like harts "$(provoke 0 flush_tlb_all)" "* sbi_errors=0 *"
			bring_online $cpu
		done
	done
	expect_stressors_unharmed
}
