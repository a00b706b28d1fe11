# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The debugfs files, and the module parameters once it is loaded.

test_starts_in_observe_with_the_kernels_threshold() {
	rmmod rvtlb
	load
	expect defaults "$(info defaults)" "$(cat "$R/config")"
	expect batching "$(info batching)" "$(kernel_batches && echo kernel || echo module)"
	expect config "$(cat "$R/config")" \
		"policy=observe threshold=64 balance_shift=3 tlb_entries=512 itlb_entries=same \
fault_threshold=off batch=tracked fence=auto transport=auto profile=off park=auto icache=lazy \
kernel_flushes=lazy"
	expect policy "$(cat "$R/policy")" "stock [observe] eager batched lazy"
	expect threshold "$(cat "$R/threshold")" 64
}

test_file_config_and_parameter_are_one_knob() {
	echo eager >"$R/policy"
	expect parameter "$(cat "$PARAMS/policy")" eager
	echo 511 >"$PARAMS/threshold"
	expect file "$(cat "$R/threshold")" 511
	configure transport=ipi threshold=0
	expect file "$(cat "$R/transport")" "auto sbi [ipi]"
	expect_like config "$(cat "$R/config")" "policy=eager threshold=0 *transport=ipi*"
}

test_info_gives_the_policys_traits() {
	while read -r policy traits; do
		configure "policy=$policy"
		expect "$policy" "$(info policy_traits)" "$traits"
	done <<-EOF
		lazy hooks flushes batches spares
		eager hooks flushes
		observe hooks
		stock none
	EOF
}

test_takes_input_as_people_type_it() {
	printf '  EaGer \r\n' >"$R/policy"
	printf '\t+010\r\n' >"$R/threshold"
	expect_like config "$(cat "$R/config")" "policy=eager threshold=10 *"
	printf 'Policy = Observe,THRESHOLD= 7\r\n\r\nfence =sfence, \r\n' >/tmp/text
	cat /tmp/text >"$R/config"
	expect_like config "$(cat "$R/config")" "policy=observe threshold=7 *fence=sfence *"
	printf ' Balance\r\n' >"$R/threshold"
	expect threshold "$(cat "$R/threshold")" balance
	printf 'eager\0' >"$R/policy"
	expect parameter "$(cat "$PARAMS/policy")" eager
}

test_a_refused_write_says_why_and_changes_nothing() {
	local invalid="Invalid argument" range="out of range"

	expect_refusal "$R/policy" fast "$invalid" '*"fast"*stock observe eager batched lazy'
	expect_refusal "$R/policy" " " "$invalid" "no such policy*"
	expect_refusal "$R/policy" "eager threshold=3" "$invalid" "no such policy*"
	expect_refusal "$R/threshold" 512 "$range" "*0 to 511*"
	expect_refusal "$R/threshold" -1 "$range" "*0 to 511*"
	expect_refusal "$R/threshold" 99999999999999999999999 "$range" "*0 to 511*"
	expect_refusal "$R/tlb_entries" 0 "$range" "*1 to 65536*"
	expect_refusal "$R/itlb_entries" 65537 "$range" "*same or a number from 1 to 65536*"
	expect_refusal "$R/balance_shift" 17 "$range" "*0 to 16*"
	expect_refusal "$R/fault_threshold" 0 "$range" "*off, same or a number from 1 to 511*"
	expect_refusal "$R/threshold" 6x4 "$invalid" '*"6x4"'
	expect_refusal "$PARAMS/transport" pigeon "$invalid" "*auto sbi ipi"
	expect_refusal "$R/reset" 0 "$invalid" "reset takes only 1"
	expect_refusal "$R/policy" "$(printf '%4096s' eager)" "too long" "*4096 bytes"
}

test_config_applies_all_of_a_write_or_none() {
	expect_refusal "$R/config" "policy=stock threshold=512" "out of range" "threshold *"
	expect_refusal "$R/config" "threshold=1 fence=sinval" "not supported" "*Svinval"
	expect_refusal "$R/config" "policy=eager thresold=1" Invalid '*knob: "thresold"*'
	expect_refusal "$R/config" "threshold=1 eager" Invalid 'expected knob=value, not "eager"'
	expect_refusal "$R/config" "threshold=1 policy=" Invalid 'no such policy: ""*'
}

test_a_users_text_cannot_add_lines_to_info() {
	local lines

	lines=$(wc -l <"$R/info")
	expect_refusal "$R/policy" "$(printf 'a\nhooks b')" Invalid '*"a\\nhooks b"*'
	expect lines "$(wc -l <"$R/info")" "$lines"
}

test_stock_hooks_and_counts_nothing() {
	configure policy=eager
	expect state "$(info flush_tlb_page)" hooked
	expect "hooked functions" "$(hooks_in_place | grep -cE '^([0-9a-f]+ +k +)?[a-z_]*(tlb|icache|patch_text)[a-z_]*[ +]')" \
		"$(grep -c ' hooked$' "$R/info")"
	configure policy=stock
	expect state "$(info flush_tlb_page)" unhooked
	expect "traced functions" "$(hooks_in_place)" ""
	expect_counts 1 "flush_tlb_page 7000" requests=0 sfence=0 firmware=1
}

test_every_entry_point_of_the_kernel_is_hooked() {
	local names

	names=$(awk '$2 == "T" && $3 ~ /^(local_|arch_)?(flush_.*tlb_|tlbbatch_)/ { print $3 }' \
		/proc/kallsyms | grep -v flush_tlb_batched_pending\$)
	[ "$(echo "$names" | wc -l)" -ge "$(kernel_has TRANSPARENT_HUGEPAGE && echo 5 || echo 4)" ] || fail "found only $names"
	for name in $names; do
		expect "$name" "$(info "$name")" hooked
	done
}

test_reports_have_their_format() {
	expect rows "$(awk '{ printf "%s ", $1 }' "$R/stats")" "cpu 0 1 2 3 total "
	expect "widths of the rows" "$(awk '{ print NF }' "$R/stats" | uniq | wc -l)" 1
	expect_like histogram "$(cut -d' ' -f1 "$R/histogram" | xargs)" "pages 1 2 4 8 16 * all"
	expect hooks "$(info hooks)" "$BACK_END"
	expect_like "SBI version" "$(info sbi_version)" "[1-9].[0-9]"
}
