# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The docs' figures are those of the run in tests/bench/samples.json, and no unfit run gets there.

# publish FILTER: that run, so changed, into a copy of the docs.
publish() {
	tree=$(mktemp -d)
	mkdir -p "$tree/tests/bench"
	cp -r README.md docs "$tree"
	jq "$1" tests/bench/samples.json >"$tree/samples.json"
	tests/bench/publish "$tree/samples.json" "$tree" 2>"$tree/said"
}

expect_docs_unchanged() {
	diff README.md "$tree/README.md"
	diff -r docs "$tree/docs"
}

# expect_refused FILTER REASON
expect_refused() {
	! publish "$1" || fail "it took the run"
	expect_like reason "$(cat "$tree/said")" "$2"
	expect_docs_unchanged
}

LAZY_MPROTECT='.[] | select([.kernel, .name, .workload, .config] == ["stable", "lazy", "mprotect", "lazy"])'

test_the_docs_give_the_figures_of_the_samples() {
	publish .
	expect_docs_unchanged
}

test_other_samples_give_other_figures_everywhere() {
	publish "($LAZY_MPROTECT).samples[] *= 2"
	for page in README.md docs/benchmarks.md docs/lazy.svg; do
		! cmp -s $page "$tree/$page" || fail "$page is as it was"
	done
}

test_a_run_that_lost_time_to_others_is_refused() {
	expect_refused '(.[] | select(.ticks and .name == "lazy")) |= (.ticks = .our_ticks / 0.9)' \
		"*10% of its time to others during stable/lazy*"
}

test_so_is_a_part_of_one() {
	expect_refused '.[0].only = "lazy"' "*not a whole run*"
}

test_a_missed_target_is_named_in_the_docs_and_the_worst_loss_in_the_readme() {
	publish "($LAZY_MPROTECT).samples[] /= 20"
	grep -q '^- lazy: mprotect, 6.12, speed: 0.[0-9]*, for a target of at least 3.5$' "$tree/docs/benchmarks.md"
	grep -q '^| worst | .mprotect. with sleeping siblings, on 6.12 | 0' "$tree/README.md"
}

# The ratios are e to the 0.1, 0.2 ... 0.6: their logarithms' mean is 0.35 ± 2.571 × 0.07638.
test_the_interval_is_students_over_the_rounds() {
	expect figure "$(jq -nr -L tests/bench 'include "statistics";
		speed({higher_is_better: true, samples: [range(1; 7) | . * (. / 10 | exp)]}; {samples: [range(1; 7)]})
		| [.low, .value, .high | log | fixed(3)] | join(" ")')" "0.154 0.350 0.546"
}
