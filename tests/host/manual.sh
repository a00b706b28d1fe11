# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What the manual has to tell before a user runs a command.

# A paragraph, an item of a list, a row of a table and a block of code each come out as one line.
passages() {
	awk '/^$|^- |^\| / { print "" } { printf "%s ", $0 }' "$1"
}

test_whatever_offers_report_says_that_it_runs_unproven_policies() {
	for page in README.md docs/jobs.md docs/rvtlbctl.md; do
		offers=$(passages $page | grep -E 'rvtlbctl report|^\| `report \[') || fail "$page offers no report"
		expect "in $page, with no warning" "$(echo "$offers" | grep -v 'unproven.* whole machine')" ""
	done
}
