# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Each piece of explain's advice, followed to the letter. tests/host/java.sh has the JVM's.

# shellcheck source=tests/guest/churn.sh
. /tests/churn.sh
# shellcheck source=tests/guest/explaining.sh
. /tests/explaining.sh

before_test() {
	configure_defaults
	configure policy=observe
}

total_of() {
	sed -n "s/.*\"total\": {[^}]*\"$1\": \([0-9]*\).*/\1/p" /tmp/json
}

# explain COMMAND...
explain() {
	rvtlbctl explain --json -- "$@" >/tmp/json 2>/tmp/output || fail "$(tail /tmp/output)"
}

# expect_a_fifth KEY COMMAND...: it makes a new /tmp/json, with at most a fifth of that count.
expect_a_fifth() {
	local key=$1 before

	shift
	before=$(total_of "$key")
	"$@"
	echo "# $key: $before, then $(total_of "$key")" >/dev/console
	[ $((before >= 20 && 5 * $(total_of "$key") <= before)) = 1 ] || fail "$(cat /tmp/json)"
}

# follow COMMAND...: once more, with the variable or the options that the conclusion names.
follow() {
	local advice

	advice=$(conclusion | sed -n 's/.*To have fewer, \(.*\) so that .*/\1/p')
	# shellcheck disable=SC2086 # words
	case $advice in
	set*) expect_a_fifth harts_interrupted explain env "${advice#set }" "$@" ;;
	add*) expect_a_fifth harts_interrupted explain "$@" ${advice#add } ;;
	*) fail "no advice in $(conclusion)" ;;
	esac
}

test_ripgrep_reads() {
	mkdir -p /tmp/tree
	for file in $(seq 600); do echo "$file" >"/tmp/tree/$file"; done
	set -- rg --mmap --threads 4 --count 77 /tmp/tree
	explain "$@"
	expect caller "$(top_row callers file origin mapping requests)" "/usr/bin/rg unmap file 600"
	expect_like conclusion "$(conclusion)" "*top origin is unmap*fell in 600 files*--no-mmap*"
	follow "$@"
}

# RocksDB increments the first byte of each buffer before it reads into that.
test_jemalloc_writes_first() {
	set -- db_bench --num=20000 --value_size=1000 --compression_type=none --db=/tmp/db
	"$@" --benchmarks=fillseq,compact >/tmp/output 2>&1
	set -- env LD_PRELOAD=libjemalloc.so.2 "$@" --benchmarks=readrandom --use_existing_db
	explain "$@"
	expect_like caller "$(top_row callers file function detail mapping)" \
		"*/librocksdb.so* *RandomAccessFileReader4Read* zero-page anonymous"
	follow "$@"
}

test_jemalloc_keeps_memory() {
	set -- env LD_PRELOAD=libjemalloc.so.2 known-shared malloc 200 0
	explain "$@"
	expect_like caller "$(top_row callers file origin mapping)" "*/libjemalloc.so.2 unmap anonymous"
	expect_like conclusion "$(conclusion)" "*set MALLOC_CONF=*"
	follow "$@"
}

test_glibc_keeps_memory() {
	explain known-shared malloc 200 0
	expect_like caller "$(top_row callers file origin mapping)" "*/libc.so.6 unmap anonymous"
	expect_like conclusion "$(conclusion)" "*anonymous memory of known-shared (40 MiB)*set GLIBC_TUNABLES=*"
	follow known-shared malloc 200 0
}

test_the_stacks_that_glibc_unmaps_are_not_taken_for_mallocs() {
	explain stress-ng --quiet --temp-path /tmp --pthread 1 --pthread-max 100 --pthread-ops 300
	expect_like caller "$(top_row callers file origin)" "*/libc.so.6 unmap"
	expect advice "$(conclusion | grep -c 'To have fewer')" 0
}

test_lazy_spares_the_harts_that_it_is_advised_for() {
	explain known madvise 200 0
	expect_like conclusion "$(conclusion)" "*lazy would spare*compare stock and lazy*"
	configure policy=lazy
	expect_a_fifth harts_interrupted explain known madvise 200 0
}

test_and_the_fence_i() {
	explain known code 200 0
	expect_like conclusion "$(conclusion)" "*remote fence.i*top caller*try rvtlbctl ab stock lazy,icache=lazy*"
	configure policy=lazy icache=lazy
	expect_a_fifth icache_remote explain known code 200 0
}

explain_cpu_3() {
	rvtlbctl explain --cpu 3 --json -- taskset -c 0 sh -c "$CYCLE_MODULES" >/tmp/json
}

test_and_one_cpu() {
	explain_cpu_3
	expect_like conclusion "$(conclusion)" "*policy=lazy would have spared it*icache=lazy would spare it*"
	configure policy=lazy kernel_flushes=stock
	explain_cpu_3
	expect_like conclusion "$(conclusion)" "*set kernel_flushes=lazy*"
	configure kernel_flushes=lazy
	expect_a_fifth harts_interrupted explain_cpu_3
}

test_a_policy_that_the_kernel_refuses_is_not_advised() {
	unlazy explain --json -- known madvise 200 0 >/tmp/json
	expect_like conclusion "$(conclusion)" "*No policy can spare a hart on this kernel*"
	expect advice "$(conclusion | grep -c 'lazy would')" 0
}
