# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# rvtlbctl explain says who has flushed, and what.

# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

KNOWN=known-shared

before_test() {
	configure_defaults
	configure policy=observe
}

# expect_caller ACTION FUNCTION
expect_caller() {
	explain_known "$1"
	expect "$1" "$(top_row callers file function requests harts_interrupted)" "/usr/bin/known-shared $2 50 150"
}

test_a_system_call_is_put_down_to_the_caller_of_its_wrapper() {
	expect_caller munmap unmap
	expect_caller mprotect protect
	expect_caller madvise drop
}

test_each_kind_of_copy_has_its_detail_and_the_function_that_wrote() {
	for kind in zero-cow/zero-page cow/after-fork file-cow/file-page; do
		[ "${kind%/*}" != file-cow ] || only_with TMPFS
		expect_caller "${kind%/*}" write_to
		expect origin "$(top_row origins origin detail requests)" "copy-on-write ${kind#*/} 50"
	done
}

test_a_program_that_has_exited_in_a_chroot_keeps_its_symbols() {
	mkdir -p /tmp/root/usr/lib /tmp/root/sys
	cp -a /usr/lib/ld-* /usr/lib/riscv64* /tmp/root/usr/lib
	ln -sf usr/lib /tmp/root
	cp /usr/bin/known-shared /tmp/root
	rvtlbctl explain --json -- chroot /tmp/root /known-shared munmap 200 0 >/tmp/json
	expect caller "$(top_row callers file function requests)" "/tmp/root/known-shared unmap 200"
	rm -r /tmp/root
}

test_a_stripped_program_has_a_file_and_an_offset() {
	KNOWN=known explain_known munmap
	expect caller "$(top_row callers file function)" "/usr/bin/known null"
	expect_like conclusion "$(conclusion)" "*caller is /usr/bin/known+$(printf %#x "$(top_row callers offset)"), with 150.*"
	expect "advice for a caller with no known cure" "$(conclusion | grep -c 'To have fewer')" 0
}

test_each_file_that_is_unmapped_is_listed_by_its_whole_name() {
	explain_known files 300
	expect files "$(grep -oE '"file", "name": "0{200}-é-[0-9]+", "start": 0, "size": 4096' /tmp/json | sort -u | wc -l)" 300
	expect_like conclusion "$(conclusion)" "*900 of those fell in 300 files. Its top caller is map_new_file *"
}
