# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What is measured. tests/bench/run calls each bench_* for each $kernel that its
# comment names; figures.jq makes figures of what they record.
# shellcheck disable=SC2154,SC2016 # run sets the variables; the guest expands the scripts

# with_ceiling MACHINE CONFIGS WORKLOAD...: each with sleeping siblings and with none, in the same rounds.
with_ceiling() {
	ab "$1" "$2" --rounds 20 --time 150 "$(for each in "${@:3}"; do
		printf -- '--workload=%s ' "$each" "$each:siblings=none"
	done)"
}

bench_lazy() { # stable backports
	with_ceiling plain "stock lazy" mprotect dontneed cow reclaim-dirty reclaim
}

bench_park() { # stable backports linux-board
	with_ceiling plain "stock lazy" unmap jit
	ab plain stock lazy --rounds 6 --time 300 --workload={spawn,dontneed:pages=1024}
}

# Under observe the kernel's own code flushes. The first round only reads the programs in.
bench_programs() { # stable backports
	PROGRAMS=programs MEMORY_MB=2048 guest plain '. /tests/programs.sh; prepare_programs
		for program in redis make git zstd; do
			count_program $program policy=observe >/tmp/first
			for config in observe lazy lazy observe observe lazy; do
				count_program $program policy=$config
			done
		done' | record '{workload, config, remote, icache_remote, harts_interrupted, harts_running, harts_kernel}'
}

bench_postgres() { # stable
	PROGRAMS=programs MEMORY_MB=2048 guest plain-8 '. /tests/programs.sh; . /tests/postgres.sh
		prepare_postgres >/tmp/first 2>&1
		count_program pgbench policy=observe >/tmp/first
		for config in observe lazy lazy observe observe lazy; do
			count_program pgbench policy=$config
		done' | record '{workload, config, remote, icache_remote, harts_interrupted, harts_running, harts_kernel}'
}

# One policy after the other: under -icount, to stop 64 harts for a text patch takes minutes.
# The workloads too, or what unmap leaves to RCU would be counted as mprotect's.
bench_scaling() { # stable
	local harts

	for harts in 4 16 64; do
		guest icount-$harts "for run in 'lazy 6' 'stock 1'; do
			configure policy=\${run% *}
			for workload in mprotect unmap; do
				rvtlbctl run --json --rounds \${run#* } --time 50 --workload=\$workload --workload=\$workload:siblings=none
			done
		done" | record --arg machine icount-$harts \
			'.results[] | {$machine, workload, config: .settings.policy, higher_is_better, samples}'
	done
}

# What the other harts receive while the first changes the kernel's mappings.
bench_kernel() { # stable backports linux-plain
	local machine

	"$HARNESS/build" "$kernel" helper
	for machine in plain plain-16; do
		guest $machine '. /tests/churn.sh; turn_jit_on; sh -c "$CYCLE_MODULES; $CHURN_FILTERS"
			# What a kworker has left to free would be counted in the next run.
			count() {
				configure policy=stock
				until received_by 1 1 "usleep 200000" && [ $(results all) = 0 ]; do :; done
				configure policy=$2
				received_by 1 $((HARTS - 1)) "$3"
				echo "[\"$1\", \"$2\", $(cat /tmp/json)]"
			}
			for policy in stock lazy lazy stock stock lazy; do
				count modules $policy "$CYCLE_MODULES"
				count filters $policy "$CHURN_FILTERS"
			done' | record --arg machine $machine '{$machine, workload: .[0], config: .[1]} + .[2]'
	done
}

bench_tracked() { # stable linux-plain
	ab icount batched,batch={whole,tracked} --rounds 4 --time 50 --workload=reclaim:siblings=none
}

bench_vendor() { # linux-plain
	with_ceiling plain "stock batched lazy" reclaim
	with_ceiling plain "stock lazy" jit
	ab plain stock batched lazy --rounds 24 --time 150 --workload=reclaim:siblings=busy,threads=2
}

# Starting a program whose pages are clean: each gets a look at the harts that miss new code.
bench_exec() { # stable backports linux-plain linux-board
	ab icount stock lazy lazy,icache=stock --rounds 6 -- sh -c "'for i in \$(seq 50); do /usr/bin/true; done'"
}

bench_board() { # linux-board
	with_ceiling plain "stock lazy" mprotect
	with_ceiling plain-no-asids "stock lazy" mprotect
}

bench_counts() { # stable backports
	local machine machines=(plain plain-aia)

	[ "$kernel" != stable ] || machines+=(plain-2 plain-8 plain-16)
	for machine in "${machines[@]}"; do
		ab "$machine" stock lazy --rounds 1 --time 500 --workload={mprotect,dontneed,reclaim-dirty,cow}
	done
}

# Two harts, so that each has a host core. One hart needs no clock, only its instructions.
bench_no_loss() { # stable backports
	ab plain-2 stock observe lazy --rounds 120 --time 40 --workload=mprotect:siblings=busy
	ab icount stock lazy --rounds 2 --time 20 --workload={dontneed,cow,reclaim,fault,refill}
	ab icount stock lazy --rounds 2 -- hackbench -p -g 2 -f 5
}

# Two harts here too.
bench_wake() { # stable linux-board
	local machine

	for machine in plain-2 plain-2-no-asids; do
		ab $machine stock lazy lazy,park=on --rounds 36 --time 200 --workload=wake
	done
}

bench_batching() { # stable backports
	with_ceiling plain "eager batched" reclaim reclaim-clean
}

# The size of the published run. One pass under eager takes half a minute, so it is only counted.
bench_published() { # stable
	ab plain eager batched --rounds 1 --time 1 --workload=reclaim:pages=65536
}

# In this variant of the module, fault_threshold=1 leaves the fence out: that is the ceiling.
bench_fault() { # stable backports linux-board
	"$HARNESS/build" "$kernel" fault-without-a-fence
	ab plain-no-svvptc+fault-without-a-fence stock batched,fault_threshold={64,1} --rounds 24 \
		--time 100 --workload=fault:folio={512k,1m}
	ab icount-no-svvptc stock batched,fault_threshold=64 --workload fault:folio=4k --rounds 4 --time 50
}

# The hooks that end a batch lie on both paths. The file is read from the page cache.
bench_refault() { # stable backports linux-plain linux-board
	compare icount 'mount_disk; dd if=/dev/zero of=/disk/file bs=1M count=8 2>/tmp/said
		rvtlbctl ab --json stock batched lazy --rounds 4 --time 50 --workload=fault:folio=4k
		rvtlbctl ab --json stock batched lazy --rounds 4 -- dd if=/disk/file of=/dev/null bs=4k'
}

# misses OTHER "CONFIG..." WORKLOAD...: see tests/guest/misses.c. The working set fits the TLB.
misses() {
	local tlb entries set

	for tlb in small/40/16 large/1024/512; do
		IFS=/ read -r tlb entries set <<<"$tlb"
		guest "meter-$tlb" "configure tlb_entries=$entries
			for config in $2; do
				configure \$(echo \$config | tr , ' ')
				for workload in ${*:3}; do
					echo '[\"'\$workload'\", \"'\$config'\",' \$(misses \$workload $set $1) ']'
				done
			done" | record --arg machine "meter-$tlb" '{$machine, workload: .[0], config: .[1]} + .[2]'
	done
}

bench_meter_ranges() { # stable
	misses busy "$(echo transport={ipi,sbi},threshold={0,64,511,balance})" munmap:pages={1,8,32,64,128,256}
}

bench_meter_bystander() { # stable
	misses bystander "$(echo policy={batched,lazy},batch={whole,tracked},transport={ipi,sbi})" reclaim:pages=32
}

# The munmap goes by address, so that only the fault can cause a full flush.
bench_meter_faults() { # stable
	misses none "$(echo threshold=511,fault_threshold={off,8,64})" \
		fault:pages=16,folio=64k fault:pages=128,folio=512k
}

bench_meter_waking() { # stable
	misses waking "policy=stock policy=lazy" mprotect
}

bench_meter_crowd() { # stable
	guest meter-full 'for processes in 1 8 64 1000; do
		for policy in stock lazy; do
			configure policy=$policy
			echo "[$processes, \"$policy\", $(misses crowd:processes=$processes 1 none $((processes < 100 ? 20 : 4)))]"
		done
	done' | record '{processes: .[0], config: .[1]} + .[2]'
}

# See tests/guest/pages.c.
bench_meter_pages() { # stable linux-board
	guest meter-large 'for workload in mprotect:siblings=none mprotect mprotect:siblings=busy switch; do
		pages $workload stock lazy
	done' | record .
}

# See tests/guest/wakes.c.
bench_meter_wake() { # stable
	local machine

	for machine in meter-small meter-no-asids meter-large; do
		guest $machine 'for config in stock lazy lazy,park=on lazy stock stock lazy; do
			configure policy=${config%,*} park=auto
			[ $config = ${config%,*} ] || configure ${config#*,}
			echo "[\"$config\", $(wakes)]"
		done' | record --arg machine $machine '{$machine, config: .[0]} + .[1]'
	done
}

# The hook on the way out of idle and of user mode. CPU 1 is in nohz_full.
bench_meter_eqs() { # stable
	guest meter-large 'for config in stock lazy lazy stock stock lazy; do
		configure policy=lazy kernel_flushes=$config
		echo "[\"wake\", \"$config\", $(wakes)] [\"getppid\", \"$config\", $(getppids)]"
	done' | record '{workload: .[0], config: .[1]} + .[2]'
}

bench_overhead() { # stable backports linux-plain linux-board
	ab icount stock observe batched lazy --workload={mprotect,switch} --rounds 4 --time 50
}

bench_hooks() { # stable backports
	local hooks

	for hooks in patch callback kprobes; do
		ab icount,$hooks stock batched lazy --workload={mprotect,switch} --rounds 2 --time 50
	done
	with_ceiling plain,kprobes "stock lazy" mprotect
}

bench_switching() { # stable backports
	guest plain '
		time_writes $R/policy eager batched
		time_writes $R/threshold 8 64
		time_writes $R/policy stock batched' | record --slurp '{slowest_ms: .}'
}

bench_memory() { # stable backports
	riscv64-linux-gnu-size -A "$BUILD/$kernel/rvtlb.ko" | awk '$1 == ".data..percpu" { print $2 }' |
		record '{bytes: .}'
}

# The example of docs/rvtlbctl.md.
bench_commands() { # stable
	local line="rvtlbctl ab stock lazy --margin 5% --metric 'Time: (.*)' --lower-is-better -- hackbench -p -g 2 -f 5"

	{ echo "\$ $line" && guest plain "$line" | sed -n '/^hackbench/,$p'; } | record --raw-input --slurp '{text: .}'
}
