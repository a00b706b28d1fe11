# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# What the guest's suites share.

export R=/sys/kernel/debug/rvtlb
export REPORTS=$R
[ -d /sys/kernel/debug ] || REPORTS=/proc/driver/rvtlb
export PARAMS=/sys/module/rvtlb/parameters
export HELPER=/sys/kernel/debug/rvtlb_helper
export TRACING=/sys/kernel/tracing
HARTS=$(nproc --all)
export HARTS

# kernel_has OPTION: without its CONFIG_.
kernel_has() {
	grep -q "^CONFIG_$1=y" /config
}

# only_with OPTION
only_with() {
	kernel_has "$1" || skip "this kernel lacks CONFIG_$1"
}

has_direct_calls() {
	kernel_has DYNAMIC_FTRACE_WITH_DIRECT_CALLS && kernel_has DYNAMIC_FTRACE_WITH_ARGS
}

# The hooks that "load" is to end up with.
export BACK_END=$HOOKS
if [ "$BACK_END" = auto ]; then
	BACK_END="patch"
	! has_direct_calls || grep -qs '[0-9]' /sys/devices/system/cpu/isolated /sys/devices/system/cpu/nohz_full ||
		BACK_END=direct
fi

# Fails, showing the log, if the kernel has complained since the last call.
kernel_is_quiet() {
	# The small kernels say at boot that they lack another of SiFive's workarounds.
	dmesg -c | sed '/Missing the following errata/d' >/tmp/dmesg
	grep -qE 'WARNING|\bBUG|Oops|INFO: |kmemleak: [^AK]|Call Trace|\bstall|blocked for more|ftrace.*fail' /tmp/dmesg || return 0
	cat /tmp/dmesg
	return 1
}

# hart_of CPU: its id, by which the plugin goes. Any hart may have been the one to boot.
hart_of() {
	awk -v cpu="$1" '$1 == "processor" { at = $3 } $1 == "hart" && $2 == ":" && at == cpu { print $3 }' /proc/cpuinfo
}

# Fails, showing them, if this machine has a judge that has made reports since the last call.
judge_is_quiet() {
	case $MACHINE in
	judge*) judge >/tmp/reports || ! cat /tmp/reports ;;
	esac
}

# Whether reclaim's batch is now the kernel's alone, which lets a page be replaced before its flush.
has_refault_bug() {
	kernel_batches && { [ ! -d "$PARAMS" ] || ! info policy_traits | grep -qw flushes; }
}

# without_refaults [FROM-TO]: the judge's reports on the input, but for refaults at those addresses.
# Reclaim cleared the PTE, and its flush was not yet due, but another frame was mapped.
# Addresses of equal length compare as strings.
without_refaults() {
	local start end

	start=$(address_of try_to_unmap_one)
	end=$(awk -v start="$start" '"at" $1 > "at" start { print $1; exit }' /proc/kallsyms)
	awk -v start="0x$start" -v end="0x$end" -v range="${1:-}" '
		function finish() { if (outside || !by_reclaim || !replaced) printf "%s", report }
		/^[^ ]/ { finish(); report = ""; by_reclaim = replaced = 0 }
		/^judge:/ && split(range, edge, "-") { outside = $7 < "0x" edge[1] || $7 > "0x" edge[2] }
		$1 == "changed:" && $2 == "by" { by_reclaim = "pc" $NF >= "pc" start && "pc" $NF < "pc" end }
		$1 == "replaced:" { replaced = 1 }
		{ report = report $0 "\n" }
		END { finish() }'
}

# load PARAMETER...: with the hooks that this guest is to test. Built in, rvtlb is there already.
# shellcheck disable=SC2120 # the suites pass some
load() {
	if kernel_has MODULES; then
		insmod /rvtlb.ko "hooks=$HOOKS" "$@"
	elif [ $# -gt 0 ]; then
		configure "$@"
	fi
}

# Built in, this is as near as rvtlb comes to being gone.
unload() {
	if kernel_has MODULES; then rmmod rvtlb; else configure policy=stock; fi
}

only_with_ftrace() {
	[ "$BACK_END" = direct ] || [ "$BACK_END" = callback ] || skip "it is about ftrace's hooks"
}

# Under them a tracked batch flushes everything once its task has left the CPU.
not_with_kprobes() {
	[ "$BACK_END" != kprobes ] || skip "kprobes may be switched off at any time"
}

# No skip rests on the module's word. These three ask the kernel and the machine.
uses_asids() {
	! grep -q initcall_blacklist=asids_init /proc/cmdline
}

kernel_uses_sbi() {
	! grep -q -e APLIC-MSI -e IMSIC /proc/interrupts
}

has_function() {
	[ -e /tmp/functions ] || grep -o ' T .*tlb.*' /proc/kallsyms >/tmp/functions
	grep -qx " T $1" /tmp/functions
}

only_with_asids() {
	uses_asids || skip "this kernel uses no ASIDs"
}

# address_of SYMBOL [OFFSET]
address_of() {
	printf '%x\n' $((0x$(awk -v name="$1" '$3 == name { print $1; exit }' /proc/kallsyms) + ${2:-0}))
}

kernel_batches() {
	kernel_has ARCH_WANT_BATCHED_UNMAP_TLB_FLUSH
}

only_with_kernels_batch() {
	kernel_batches || skip "this kernel has no batch of its own"
}

# The option for "stale" while the kernel may be left to flush by itself.
refault_excuse() {
	! kernel_batches || echo -k
}

# only_refaults_are_stale FILE: verify has written it, and blames the kernel's batch alone.
only_refaults_are_stale() {
	grep -q "^In refault" "$1" && ! grep -qE "^(In shared-code|A hart used)|: not tested:" "$1"
}

# Where the own instructions of an entry point start.
body_of() {
	awk -v name="$1" '$1 == name { print $2 }' /proc/rvtlb_functions
}

# present CALL: the kernel has the entry point that this call of the helper's goes to.
present() {
	case $1 in
	batch*) kernel_batches ;;
	*) has_function "${1%% *}" ;;
	esac
}

only_with_entry() {
	present "$1" || skip "this kernel has no ${1%% *}"
}

# What is hooked, by anyone and in any way.
hooks_in_place() {
	[ ! -e "$TRACING/enabled_functions" ] || cat "$TRACING/enabled_functions"
	! kernel_has KPROBES || cat /sys/kernel/debug/kprobes/list
	cat /proc/rvtlb_jumps
}

# All that rvtlb may change in the kernel.
kernel_state() {
	hooks_in_place
	cat /proc/rvtlb_state
	grep rvtlb /sys/devices/system/cpu/hotplug/states || :
}

# await_line PID FILE REGEX: however long that process takes to write it.
await_line() {
	until grep -qsE "$3" "$2"; do
		kill -0 "$1" || fail "$2 never had \"$3\""
		sleep 1
	done
}

configure() {
	echo "$*" >"$R/config" || fail "\"$*\" was refused: $(info last_error)"
}

# A kernel that flushes by IPI may forbid it: machine.sh knows which do.
use_sbi() {
	case $(uname -r) in
	6.[1-9].* | 6.1[0-4].*) kernel_uses_sbi || skip "this kernel needs its flushes to be IPIs" ;;
	esac
	configure transport=sbi
}

# But with a policy under which rvtlb flushes.
configure_defaults() {
	[ -d "$R" ] || load policy=batched
	[ -e /tmp/defaults ] || kernel_has MODULES || configure policy=batched
	[ -e /tmp/defaults ] || cat "$R/config" >/tmp/defaults
	cat /tmp/defaults >"$R/config"
}

info() {
	sed -n "s/^$1 //p" "$REPORTS/info"
}

# The words that a knob offers.
choices() {
	tr -d '[]' <"$R/$1"
}

# The same without "auto", which is one of the others.
explicit() {
	choices "$1" | sed 's/auto //'
}

# The policies under which rvtlb does the flushing.
flushing_policies() {
	choices policy | sed 's/stock observe //'
}

# total COLUMN
total() {
	awk -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
		$1 == "total" && column { print $column }' "$R/stats"
}

# results KEY: each of its values in /tmp/json, which rvtlbctl wrote.
results() {
	grep -oE "\"$1\": (\"[^\"]*\"|[^,}]*)" /tmp/json | cut -d' ' -f2- | xargs
}

# await COMMAND...: until it succeeds.
await() {
	local deadline=$(($(date +%s) + 120))

	until "$@" 2>/tmp/awaited; do
		[ "$(date +%s)" -lt $deadline ] || fail "waited in vain for $*: $(cat /tmp/awaited)"
		usleep 20000
	done
}

# bring_online CPU: it cannot start until the firmware has stopped it, and nothing waits for that.
bring_online() {
	await sh -c "echo 1 >/sys/devices/system/cpu/cpu$1/online"
}

stolen_by_kswapd() {
	sed -n 's/^pgsteal_kswapd //p' /proc/vmstat
}

has_stolen() {
	[ "$(stolen_by_kswapd)" -ge "$1" ]
}

# await_kswapd PAGES: until it has reclaimed so many more.
await_kswapd() {
	await has_stolen $(($(stolen_by_kswapd) + $1))
}

# The input on one line, with one space between words.
squeeze() {
	tr -s ' \n' '  ' | sed 's/^ //; s/ $//'
}

rounded() {
	results "$1" | xargs printf '%.0f\n' | xargs
}

# expect_refusal FILE TEXT STRERROR REASON: the write fails so, and changes nothing.
expect_refusal() {
	local before

	before=$(cat "$R/config")
	printf %s "$2" >/tmp/text
	expect_exit 1 "*$3*" dd if=/tmp/text of="$1" bs=64k
	expect_like "last_error after \"$2\"" "$(info last_error)" "$4"
	expect "config after \"$2\"" "$(cat "$R/config")" "$before"
}

# expect_counts BUSY ACTION NAME=VALUE...: see provoke.c.
expect_counts() {
	local busy=$1 action=$2 counts want missing=
	shift 2

	case " $* " in
	*" firmware"* | *" sbi_harts="*) only_with RISCV_PMU_SBI ;;
	esac

	counts=$(provoke "$busy" "$action")
	for want; do
		case " $counts " in
		*" $want "*) ;;
		*) missing="$missing $want" ;;
		esac
	done
	[ -z "$missing" ] || fail "$action under $(cat "$R/config"): expected$missing in $counts"
}

# trace_flushes FILTER: until the test ends.
trace_flushes() {
	only_with EVENT_TRACING
	echo 16 >"$TRACING/buffer_size_kb"
	echo "$1" >"$TRACING/events/rvtlb/flush/filter"
	echo 1 >"$TRACING/events/rvtlb/flush/enable"
	: >"$TRACING/trace"
	trap 'echo 0 >"$TRACING/events/rvtlb/flush/enable"' EXIT
}

last_traced() {
	sed -n 's/.* flush: //p' "$TRACING/trace" | tail -n 1
}

# expect_plan CALL PATTERN: what the tracepoint says of it.
expect_plan() {
	provoke 3 "$1" >/dev/null
	expect_like "$1" "$(last_traced)" "entry=${1%% *} $2"
}

# expect_no_load REASON PARAMETER...: insmod fails with one line, and leaves nothing behind.
expect_no_load() {
	local reason=$1 traced
	shift

	traced=$(hooks_in_place)
	kernel_is_quiet
	! load "$@" || fail "it loaded with $*"
	# busybox tries twice.
	expect_like "insmod $*" "$(dmesg | sed -n 's/.*rvtlb: not loaded: //p' | uniq)" "$reason"
	[ ! -e /sys/module/rvtlb ] || fail "the module is left"
	[ ! -e "$R" ] || fail "its files are left"
	expect "traced functions" "$(hooks_in_place)" "$traced"
}

# Enough for stale.c, on each node.
reserve_huge_pages() {
	for pool in /sys/kernel/mm/hugepages/hugepages-2048kB /sys/kernel/mm/hugepages/hugepages-64kB; do
		[ ! -d $pool ] || echo 8 >$pool/nr_hugepages
	done
}

has_disk() {
	[ -e /dev/ram1 ] && { [ -e /ext4.ko ] || grep -qw ext2 /proc/filesystems; }
}

# mount_disk: a file system with a page cache and direct I/O, on /disk, for the rest of this guest.
# It is /var/tmp too, where verify looks for one.
mount_disk() {
	has_disk || skip "this kernel has no ext2 or no RAM disk"
	[ ! -d /disk/lost+found ] || return 0
	for module in crc16 crc32c_generic mbcache jbd2 ext4; do
		[ ! -e /$module.ko ] || insmod /$module.ko
	done
	mke2fs -b 4096 /dev/ram1 32768 >/dev/null
	mkdir -p /disk /var
	mount -t ext2 /dev/ram1 /disk
	ln -s /disk /var/tmp
}

# pin_shell MASK: this subshell, and what it starts from now on.
pin_shell() {
	local pid

	read -r pid _ </proc/self/stat
	taskset -p "$1" "$pid" >/dev/null
}

# Until the test ends, record the fences that the module executes: see helper/spy.c.
spy_on_fences() {
	only_with KPROBES
	configure policy=stock
	echo spy >"$HELPER"
	trap 'configure policy=stock; echo unspy >"$HELPER"; rmmod rvtlb' EXIT
}

start_stressors() {
	# Two harts at a time are busy: an emulator may have no more cores than that.
	stress-ng --verify --taskset 1,2 --timeout 0 --temp-path /tmp --vm 1 --vm-bytes 8M \
		--mmap 1 --mmap-bytes 4M --mprotect 1 --mremap 1 --mremap-bytes 4M --fork 1 \
		>/tmp/stress 2>&1 &
	stress=$!
	trap 'kill $stress 2>/dev/null || :' EXIT
	sleep 1
}

expect_stressors_unharmed() {
	kill -ALRM "$stress" || fail "stress-ng ended early: $(cat /tmp/stress)"
	wait "$stress" || fail "stress-ng failed: $(cat /tmp/stress)"
	grep -q 'failed: 0' /tmp/stress || fail "$(cat /tmp/stress)"
}

tell_helper() {
	echo "$*" >"$HELPER"
}

# This shell visits every hart, and stays on the first.
make_visits() {
	echo visit >"$HELPER"
}

# It leaves a deferred flush on each of the other three.
defer_on_the_others() {
	make_visits
	echo 1 >"$R/reset"
	echo "flush_tlb_page 7000" >"$HELPER"
	[ "$(total harts_spared)" -ge 3 ] || fail "the flush was not deferred"
	echo 1 >"$R/reset"
}

# On 6.12 a kprobe may sit on the call in an ftrace site, and its removal puts back what it found.
probe_ftrace_site() {
	local answer

	only_with_ftrace
	configure policy=stock
	! answer=$(tell_helper "probe $(address_of "$1" 4)" 2>&1) || return 0
	case "$(uname -r): $answer" in
	6.12.*) ;;
	*"Invalid argument"*) skip "this kernel keeps kprobes off ftrace's calls" ;;
	esac
	fail "no kprobe went onto $1: $answer"
}

expect_ftrace_to_be_kept_on() {
	local answer

	answer=$(sysctl -w kernel.ftrace_enabled=0 2>&1) && fail "ftrace was switched off"
	case $answer in
	*"not supported") skip "this kernel lets nobody switch ftrace off" ;;
	esac
	expect_like sysctl "$answer" "*busy*"
}

# What the firmware counts for one remote flush of the kernel's own.
kernel_flush_count() {
	kernel_uses_sbi && echo firmware=1 || echo firmware=0
}
