# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# explain gives no advice that has not been tried.

test_each_cure_has_a_test_of_its_name() {
	names=$(sed -n 's/.*\.name = "\(.*\)",/\1/p' debugfs-ui/rvtlbctl/explain/cures.c)
	expect cures "$(echo "$names" | wc -l)" "$(grep -c '\.words =' debugfs-ui/rvtlbctl/explain/cures.c)"
	for name in $names; do
		grep -q "^test_$name()" tests/guest/suites/cures.sh tests/host/java.sh || fail "$name has no test"
	done
}
