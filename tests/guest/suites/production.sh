# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The counters, as Prometheus gets them from Debian's node_exporter.

UNIT=/tests/rvtlb-metrics.service
FOLDER=$(sed -n 's/^WorkingDirectory=//p' $UNIT)

run_the_service() {
	mkdir -p "$FOLDER"
	(cd "$FOLDER" && eval "$(sed -n 's/^ExecStart=//p' $UNIT)")
}

scrape() {
	wget -qO /tmp/metrics http://127.0.0.1:9100/metrics
}

test_promtool_takes_them_with_the_module_and_without() {
	configure profile=on
	rvtlbctl stats --prometheus >/tmp/metrics
	expect_exit 0 "" promtool check metrics </tmp/metrics
	expect counters "$(grep -c '^rvtlb_[a-z_]*_total{cpu="3"} ' /tmp/metrics)" $(($(head -n 1 "$R/stats" | wc -w) - 1))
	rmmod rvtlb
	rvtlbctl stats --prometheus >/tmp/metrics
	expect_exit 0 "" promtool check metrics </tmp/metrics
	expect metrics "$(grep -v '^#' /tmp/metrics)" "rvtlb_loaded 0"
}

test_node_exporter_serves_what_the_example_service_writes() {
	configure policy=observe profile=on
	known madvise 200 0
	# Under stock the counters stand still.
	configure policy=stock
	run_the_service
	ip link set lo up
	prometheus-node-exporter --web.listen-address=127.0.0.1:9100 2>/tmp/said &
	await scrape
	grep -qx 'node_textfile_scrape_error 0' /tmp/metrics || fail "$(cat /tmp/said)"
	expect policy "$(grep '^rvtlb_policy' /tmp/metrics)" 'rvtlb_policy{policy="stock"} 1'
	expect harts "$(awk '/^rvtlb_harts_interrupted_total/ { sum += $2 } END { print sum }' /tmp/metrics)" \
		"$(total harts_interrupted)"
	expect "the wait in ms" "$(awk '/^rvtlb_wait_seconds_total/ { sum += $2 } END { print int(sum * 1000) }' /tmp/metrics)" \
		$(($(total wait_ns) / 1000000))
}
