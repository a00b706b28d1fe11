# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# A kernel like the vendors' 6.1: no batch, no function tracer, few entry points.

test_it_hooks_with_patches() {
	configure policy=eager
	expect hooks "$(info hooks)" patch
	expect "hooked" "$(sed -n '/^patch_text/!s/ hooked$//p' "$R/info" | xargs)" \
		"flush_tlb_page flush_tlb_mm flush_tlb_range flush_pmd_tlb_range flush_tlb_all \
flush_icache_mm flush_icache_pte flush_icache_all"
}

test_missing_hooks_advise_only_what_would_help() {
	rmmod rvtlb
	expect_no_load "hooks=direct: it needs the ftrace of Linux 6.10 or later" hooks=direct
	expect_no_load "hooks=callback: turn on CONFIG_FUNCTION_TRACER *" hooks=callback
}

# Here the kretprobe shares its instruction with our kprobe, and runs first.
test_a_kretprobe_does_not_make_the_redirect_recur() {
	rmmod rvtlb
	load hooks=kprobes
	trap 'rmmod rvtlb' EXIT
	configure policy=observe
	expect_counts 0 "flush_tlb_page 7000 kretprobe" req_page=1
}
