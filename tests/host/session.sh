# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What "make shell" takes into a guest, and brings back.
# shellcheck disable=SC2016 # the guest expands them

test_files_input_output_and_status_come_through() {
	share=$(mktemp -d)
	mkdir "$share/a folder"
	head -c 100000 /dev/urandom >"$share/a folder/data"
	echo old >"$share/kept"
	touch -d 2001-01-01 "$share/kept"

	status=0
	printf 'first\r\nsecond' | RVTLB_SHARE=$share RVTLB_COMMAND='cat >input; cp "a folder/data" "a folder/it'\''s"
		printf "%s\\0\\1x\\n" "$(cat /sys/module/rvtlb/parameters/policy)"; exit 3' \
		tests/harness/shell stable one-hart >"$share/output" || status=$?
	expect status $status 3
	printf 'observe\0\1x\n' | cmp - "$share/output"
	printf 'first\r\nsecond' | cmp - "$share/input"
	cmp "$share/a folder/data" "$share/a folder/it's"
	expect "a file that was not written" "$(date -r "$share/kept" +%Y)" 2001
}

test_a_process_that_is_left_running_does_not_garble_the_files() {
	share=$(mktemp -d)
	RVTLB_SHARE=$share RVTLB_COMMAND='head -c 300000 /dev/urandom >data; md5sum data >sum
		while :; do printf . >/dev/console; echo "<0>noise" >/dev/kmsg; usleep 10000; done >/dev/null 2>&1 &' \
		tests/harness/shell stable plain-2 </dev/null >/dev/null
	(cd "$share" && md5sum -c sum)
}

test_a_process_that_is_left_with_the_output_open_is_not_waited_for() {
	expect output "$(RVTLB_COMMAND='sleep 1000 & setsid sleep 1000 & seq 3000' timeout 300 \
		tests/harness/shell stable one-hart </dev/null | wc -l)" 3000
}

test_a_piped_script_loses_no_character() {
	expect output "$(echo 'echo $((6 * 7))' | tests/harness/shell stable one-hart)" 42
}
