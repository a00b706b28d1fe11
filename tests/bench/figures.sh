# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The figures and their targets. tests/bench/run calls each bench_* for each $kernel.
# shellcheck disable=SC2154,SC2016 # run sets the variables; the guest expands the scripts

# on KERNEL TARGET: a target that holds for one kernel only.
on() {
	[ "$kernel" != "$1" ] || echo "$2"
}

bench_batching() {
	local eager batched

	ab plain eager batched --workload reclaim --rounds 12 --time 500
	eager=$(field reclaim eager sbi_calls_per_op) batched=$(field reclaim batched sbi_calls_per_op)
	speed "reclaim, eager to batched: speed" reclaim batched "$(on stable '>= 3.5')"
	figure "reclaim, eager: remote calls for each operation" "$eager"
	figure "reclaim, batched: remote calls for each operation" "$batched"
	figure "reclaim, eager to batched: remote calls" "$batched / $eager" "$(on stable '<= 0.05')"
}

# The size of the published run. One pass under eager takes half a minute.
bench_published() {
	[ "$kernel" = stable ] || return 0
	ab plain eager batched --workload reclaim:pages=65536 --rounds 2
	figure "reclaim of 256 MiB, eager to batched: speed" \
		"$(field reclaim:pages=65536 batched speedup)" ">= 3.5"
}

bench_overhead() {
	ab icount stock observe batched lazy --workload mprotect --workload switch --rounds 4 --time 50
	figure "mprotect alone, stock to observe: speed by instructions" \
		"$(field mprotect observe speedup)" ">= 0.97"
	figure "mprotect alone, stock to batched: speed by instructions" \
		"$(field mprotect batched speedup)" ">= 0.99"
	figure "mprotect alone, stock to lazy: speed by instructions" \
		"$(field mprotect lazy speedup)" ">= 0.99"
	figure "switch, stock to lazy: speed by instructions" "$(field switch lazy speedup)" ">= 0.97"
}

bench_hooks() {
	local hooks

	for hooks in patch callback kprobes; do
		ab icount,$hooks stock batched lazy --workload={mprotect,switch} --rounds 2 --time 50
		figure "hooks=$hooks, mprotect, stock to batched: by instructions" \
			"$(field mprotect batched speedup)"
		figure "hooks=$hooks, switch, stock to lazy: by instructions" \
			"$(field switch lazy speedup)"
	done

	ab plain,kprobes stock lazy --workload mprotect --rounds 8 --time 250
	speed "hooks=kprobes, mprotect, stock to lazy: speed" mprotect lazy ">= 2"
	figure "hooks=kprobes, mprotect, stock to lazy: remote calls" \
		"$(field mprotect lazy sbi_calls_per_op) / $(field mprotect stock sbi_calls_per_op)" "<= 0.01"
}

# On 6.12 this also draws the README's plot.
bench_lazy() {
	local output workload

	output=$(guest plain "rvtlbctl ab stock lazy --suite --rounds 12 --json --svg /tmp/svg; cat /tmp/svg")
	results=$(head -n 1 <<<"$output")
	[ "$kernel" != stable ] || tail -n +2 <<<"$output" >"$TOP/docs/lazy.svg"

	speed "mprotect, stock to lazy: speed" mprotect lazy ">= 3.5"
	speed "dontneed, stock to lazy: speed" dontneed lazy ">= 2.5"
	speed "cow, stock to lazy: speed" cow lazy ">= 2"
	speed "reclaim-dirty, stock to lazy: speed" reclaim-dirty lazy ">= 2"
	speed "reclaim, stock to lazy: speed" reclaim lazy "$(on backports '>= 2')"
	for workload in switch fault munmap refill; do
		speed "$workload, stock to lazy: speed" $workload lazy
	done
}

# with_and_without WORKLOAD: the speed with no siblings against that with sleeping ones.
with_and_without() {
	paired "$(field "$1" as-found samples)" "$(field "$1:siblings=none" as-found samples)"
}

# What a policy would gain if other harts cost nothing at all.
bench_ceilings() {
	local workload

	run plain stock --rounds 12 --workload={mprotect,dontneed,reclaim-dirty,reclaim}{,:siblings=none}
	for workload in mprotect dontneed reclaim-dirty reclaim; do
		figure "$workload under stock, sleeping siblings to none: speed" "$(with_and_without $workload)"
	done
	# The two differ by little more than the noise of a dozen rounds.
	run plain lazy --rounds 144 --time 100 --workload=mprotect{,:siblings=none}
	figure "mprotect under lazy, no siblings to sleeping ones: speed" \
		"1 / $(with_and_without mprotect)" ">= 0.9"
}

# Over SBI the firmware counts calls; over IPI the kernel counts interrupts.
bench_counts() {
	local machine key workload stock lazy

	for machine in plain plain-aia $(on stable "plain-2 plain-8 plain-16"); do
		key=sbi_calls_per_op
		[ "$machine" != plain-aia ] || key=ipis_per_op
		ab "$machine" stock lazy --rounds 1 --time 1000 --workload mprotect --workload dontneed \
			--workload reclaim-dirty --workload cow
		for workload in mprotect dontneed reclaim-dirty cow; do
			stock=$(field $workload stock $key) lazy=$(field $workload lazy $key)
			figure "$machine, $workload, stock: $key" "$stock"
			figure "$machine, $workload, lazy: $key" "$lazy"
			[[ $workload = cow || $machine = *[0-9] ]] ||
				figure "$machine, $workload, stock to lazy: $key" "$lazy / $stock" "<= 0.01"
		done
	done
}

# A loss is detected if the whole interval lies under 1.
bench_no_loss() {
	local busy=mprotect:siblings=busy workload

	ab plain stock lazy --workload $busy,threads=2 --workload $busy
	for workload in $busy,threads=2 $busy; do
		speed "$workload, stock to lazy: speed" "$workload" lazy
		figure "  the top of its interval" "$(field "$workload" lazy ci_high)" ">= 1"
	done

	ab plain stock lazy --rounds 12 -- hackbench --pipe -g 2 -f 5 -l 100
	workload=$(jq -r '.results[0].workload' <<<"$results")
	speed "hackbench, stock to lazy: speed" "$workload" lazy
	figure "  the top of its interval" "$(field "$workload" lazy ci_high)" ">= 1"
}

# The tables in docs/rvtlbctl.md.
bench_commands() {
	[ "$kernel" = stable ] || return 0
	guest plain "set -x
		rvtlbctl ab stock lazy --rounds 12 --metric 'Time: (.*)' --lower-is-better -- hackbench -p -g 2 -f 5
		rvtlbctl ab stock lazy --rounds 12 --margin 5% --metric 'mprotect +([0-9]+) ' -- \
			stress-ng --mprotect 1 -t 1 --metrics-brief
		set +x"
}

bench_vendor() {
	run plain stock --workload=reclaim{,:siblings=none} --rounds 12
	figure "reclaim under stock, sleeping siblings to none: speed" "$(with_and_without reclaim)"
	ab plain stock lazy --workload reclaim --rounds 12 --time 500
	speed "reclaim, stock to lazy: speed" reclaim lazy ">= 3"
	figure "reclaim, stock to lazy: remote calls" \
		"$(field reclaim lazy sbi_calls_per_op) / $(field reclaim stock sbi_calls_per_op)" "<= 0.05"
}

# With hooks=patch, and with __switch_to() patched for want of a tracepoint.
bench_board() {
	local machine

	for machine in plain plain-no-asids; do
		ab $machine stock lazy --workload mprotect
		speed "$machine, mprotect, stock to lazy: speed" mprotect lazy \
			"$([ $machine != plain ] || echo ">= 3.3")"
		figure "$machine, mprotect, stock to lazy: remote calls" \
			"$(field mprotect lazy sbi_calls_per_op) / $(field mprotect stock sbi_calls_per_op)" "<= 0.01"
	done

	ab icount stock observe lazy --workload={mprotect,switch} --rounds 4 --time 50
	figure "mprotect alone, stock to observe: speed by instructions" "$(field mprotect observe speedup)"
	figure "mprotect alone, stock to lazy: speed by instructions" \
		"$(field mprotect lazy speedup)" ">= 0.99"
	figure "switch, stock to lazy: speed by instructions" "$(field switch lazy speedup)" ">= 0.97"
}

bench_fault() {
	local on=batched,fault_threshold=64

	ab plain-no-svvptc stock $on --workload=fault:folio={512k,1m}
	speed "fault, 512 KiB, stock to fault_threshold=64: speed" fault:folio=512k $on ">= 1.38"
	speed "fault, 1 MiB, stock to fault_threshold=64: speed" fault:folio=1m $on ">= 1.45"
	figure "  fences for 8 faults of 1 MiB and their munmap" "$(field fault:folio=1m $on fences_per_op)"

	ab icount-no-svvptc stock $on --workload fault:folio=4k --rounds 4 --time 50
	figure "fault, 4 KiB, stock to fault_threshold=64: by instructions" \
		"$(field fault:folio=4k $on speedup)" ">= 0.995"
}

# QEMU drops its whole TLB on any fence, so it gives the fences and the strict model the rest.
bench_ranges() {
	local pages threshold

	[ "$kernel" = stable ] || return 0
	make -s -C "$TOP" -f tests/programs.mk build/host/warm
	ab plain-2 transport=ipi,threshold={0,8,64,511} --rounds 1 --time 100 \
		--workload={refill,munmap}:pages={1,8,64,256}
	echo "pages threshold fences:refill fences:munmap warm:sender warm:by-ipi warm:by-sbi"
	for pages in 1 8 64 256; do
		for threshold in 0 8 64 511; do
			printf '%5d %9d %13.0f %13.0f %s\n' $pages $threshold \
				"$(field refill:pages=$pages transport=ipi,threshold=$threshold fences_per_op)" \
				"$(field munmap:pages=$pages transport=ipi,threshold=$threshold fences_per_op)" \
				"$("$BUILD/host/warm" $pages $threshold | jq -r '[.sender, .by_ipi, .by_sbi] | @tsv')"
		done
	done
}

bench_switching() {
	local times

	times=$(guest plain '
		time_writes $R/policy eager batched
		time_writes $R/threshold 8 64
		time_writes $R/policy stock batched')
	read -rd '' -a times <<<"$times" || :
	figure "eager to batched and back: slowest write, ms" "${times[0]}" "< 50"
	figure "threshold: slowest write, ms" "${times[1]}" "< 50"
	figure "stock to batched and back: slowest write, ms" "${times[2]}"
}

# This section, and with batch=tracked four records of 192 bytes, which kmalloc may double.
bench_memory() {
	figure "memory for each CPU, bytes" "$(riscv64-linux-gnu-size -A "$BUILD/$kernel/rvtlb.ko" |
		awk '$1 == ".data..percpu" { print $2 }')" "< 4096 - 2 * 4 * 192"
}
