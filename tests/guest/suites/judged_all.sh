# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The judge has nothing to report of any policy, by any transport and with any batch.

# shellcheck source=tests/guest/judging.sh
. /tests/judging.sh

by_each_transport_and_batch() {
	for transport in $(explicit transport); do
		for batch in $(choices batch); do
			expect_no_report_under "policy=$1 transport=$transport batch=$batch"
		done
	done
}

test_observe() {
	expect_no_report_under policy=observe
}

test_eager() {
	by_each_transport_and_batch eager
}

test_batched() {
	by_each_transport_and_batch batched
}

test_lazy() {
	by_each_transport_and_batch lazy
}
