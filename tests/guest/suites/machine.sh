# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The machine has what it is meant to test, and the module sees it.

has() {
	grep -qE "^isa.*_$1(_|\$)" /proc/cpuinfo
}

# The firmware boots on whichever hart comes first, and that one becomes CPU 0.
expect_hart_ids_out_of_order() {
	awk '$1 == "hart" && $2 == ":" { print $3 }' /proc/cpuinfo >/tmp/harts
	expect "hart ids" "$(sort -n /tmp/harts | xargs)" "$*"
	[ "$(xargs </tmp/harts)" != "$*" ] || fail "the hart ids are in the order of the CPUs"
}

test_has_what_its_name_says() {
	local count=4 extensions=svvptc transport=sbi errata=none paging=sv57 asid_bits=16

	case $MACHINE in
	sbi) ;;
	no-asids) asid_bits=0 ;;
	ssaia) count=2 && has ssaia ;;
	aia) transport=ipi ;;
	svinval) extensions="svinval svvptc" paging=sv48 ;;
	no-svvptc) extensions=svinval ;;
	svnapot) extensions="svnapot svvptc" paging=sv39 ;;
	one-hart) count=1 ;;
	cip-1200) count=2 extensions="svinval svvptc" errata=cip-1200 paging=sv39 ;;
	polarfire | fu540) count=2 extensions="svinval svvptc" errata=cip-1200 paging=sv39 ;;
	sg2044) count=2 extensions="svinval svvptc" errata=sg2044 ;;
	sparse) expect_hart_ids_out_of_order 0 7 10 65 ;;
	server) count=32 ;;
	many) count=66 ;;
	judge) extensions="svinval svnapot" ;;
	judge-aia) extensions="svnapot svvptc" paging=sv48 transport=ipi ;;
	judge-reclaim) ;;
	judge-no-asids) asid_bits=0 paging=sv39 ;;
	meter-*) count=2 extensions=none ;;
	*) fail "nothing is known of $MACHINE" ;;
	esac
	case $(uname -r) in
	6.[1-9].*) extensions=$(echo "$extensions" | sed 's/^svvptc/none/; s/ svvptc//') ;;
	esac

	expect paging "$(sed -n 's/^mmu.*: //p' /proc/cpuinfo | uniq)" $paging
	expect harts "$HARTS" $count
	expect extensions "$(info extensions)" "$extensions"
	expect transport "$(info auto_transport)" $transport
	expect errata "$(info errata)" $errata
	expect "ASID bits" "$(info asid_bits)" $asid_bits
	for extension in ${extensions#none}; do
		has "$extension" || fail "the kernel does not see $extension"
	done
	[ $transport = sbi ] || grep -q APLIC-MSI /proc/interrupts || fail "there is no AIA"
}

test_offers_only_what_it_can_do() {
	local fences="auto sfence" transports="auto sbi ipi"

	case $MACHINE in
	svinval | no-svvptc | judge) fences="$fences sinval" ;;
	esac
	case $MACHINE/$(uname -r) in
	ssaia/*) ;;
	sg2044/*)
		transports="auto sbi"
		expect_refusal "$R/transport" ipi "not supported" "*SG2044*"
		;;
	*aia/6.[2-9].* | *aia/6.1[0-4].*)
		transports="auto ipi"
		expect_refusal "$R/transport" sbi "not supported" "*free page tables*"
		;;
	esac
	expect fences "$(choices fence)" "$fences"
	expect transports "$(choices transport)" "$transports"
	has svinval || expect_refusal "$R/fence" sinval "not supported" "*lacks Svinval"
}
