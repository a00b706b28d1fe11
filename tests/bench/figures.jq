# SPDX-License-Identifier: GPL-2.0-only
# The figures and their targets, as tables. The input is a run's records. A table
# has a row of headings first; a cell is a text, a figure, or null if it was not measured.

include "statistics";
include "records";
include "meter";

def calls($before; $after; $key):
	{value: ($after[$key] / $before[$key]), text: "\($before[$key] | count) / \($after[$key] | count)"};

def by_instructions($kernel; $name; $machine; $workload; $config):
	speed(result($kernel; $name; $machine; $workload; $config);
	      result($kernel; $name; $machine; $workload; "stock")) + {places: 3};

# A workload under two policies, with sleeping siblings and with none. The input is a row of the
# two lists below. Where the emulator allows no more, the target is a share of the ceiling.
def with_ceiling($run; $old; $new):
	. as $row | (.workload | . + if contains(":") then "," else ":" end + "siblings=none") as $alone
	| def of($workload; $config): $run | result($row.kernel; $row.name; $row.machine // "plain"; $workload; $config);
	def counted($config): $run | result($row.kernel; $row.counted_by // $row.name; $row.machine // "plain"; $row.workload; $config);
	of(.workload; $old) as $before | of(.workload; $new) as $after | of($alone; $new) as $best
	| [.workload, "\($run | version($row.kernel))\(.remark // "")",
	   (calls(counted($old); counted($new); $row.key // "sbi_calls_per_op") | at_most($row.calls)),
	   (speed($after; $before) | at_least($row.speed)),
	   ({value: speed($after; $best).value} | at_least($row.share))];

def ceiling_headings: ["workload", "kernel", "remote calls", "speed", "share"];

def lazy:
	. as $run | [ceiling_headings, (
		(({workload: "mprotect", calls: 0.01, speed: 3.5, share: 0.9},
		  {workload: "dontneed", calls: 0.01, share: 0.8},
		  {workload: "cow", speed: 2},
		  {workload: "reclaim-dirty", calls: 0.01, share: 0.8} | .counted_by = "counts"),
		 {workload: "reclaim", calls: 0.05, share: 0.8} | . + {kernel: debian, name: "lazy"}),
		{workload: "reclaim", kernel: "linux-plain", name: "vendor", calls: 0.05, share: 0.8},
		({workload: "mprotect", calls: 0.01} + (
			({kernel: "linux-board", name: "board"} + (
				{remark: ", like a board's", speed: 3.3, share: 0.9},
				{remark: ", like a board's, without ASIDs", machine: "plain-no-asids"})),
			{kernel: debian, name: "hooks", remark: ", `hooks=kprobes`", machine: "plain,kprobes", speed: 2}))
		| with_ceiling($run; "stock"; "lazy"))];

def park:
	. as $run | [ceiling_headings, (
		(({kernel: debian}, {kernel: "linux-board", remark: ", like a board's"})
		 | . + {name: "park", key: "remote_calls_per_op", calls: 0.01, share: 0.9}) as $row
		| ($row + {workload: "unmap", speed: 2} | with_ceiling($run; "stock"; "lazy")),
		  ($row + {workload: "jit", speed: 1.6} | with_ceiling($run; "stock"; "lazy")),
		  (("spawn", "dontneed:pages=1024") as $workload
		   | def of($config): result($row.kernel; "park"; "plain"; $workload; $config);
		   of("stock") as $before | of("lazy") as $after
		   | [$workload, version($row.kernel) + $row.remark,
		      (calls($before; $after; $row.key) | at_most($row.calls)), speed($after; $before), null])),
	 ({workload: "jit", kernel: "linux-plain", name: "vendor", key: "remote_calls_per_op", calls: 0.01}
	  | with_ceiling($run; "stock"; "lazy"))];

def scaling_harts: 4, 16, 64;

# With a sleeping sibling on every other hart, against the same policy with none.
def speed_kept($workload; $policy; $harts):
	def of($siblings): result("stable"; "scaling"; "icount-\($harts)"; $workload + $siblings; $policy);
	speed(of(""); of(":siblings=none")) + {places: 3};

def scaling:
	[["workload", "policy", "\(scaling_harts) harts"],
	 (("mprotect", "unmap") as $workload | ("stock", "lazy") as $policy | [$workload, "`\($policy)`",
		(scaling_harts as $harts | cell(speed_kept($workload; $policy; $harts) | at_least(if $policy == "lazy" then 0.95 else null end)))])];

# The means of three runs.
def kernel:
	[["work", "kernel", "harts", "fences received", "fewer, %", "the sender's speed"],
	 (("modules", "filters") as $workload | (debian, "linux-plain") as $kernel | ([4, "plain"], [16, "plain-16"]) as [$harts, $machine]
	  | def of($policy; $key): [result($kernel; "kernel"; $machine; $workload; $policy)[$key]] | select(length > 0) | mean;
	  [$workload, version($kernel), "\($harts)", cell([of("stock", "lazy"; "all")] | together),
	   cell({value: (100 - 100 * of("lazy"; "all") / of("stock"; "all")), places: 1} | at_least(90)),
	   cell({value: (of("stock"; "seconds") / of("lazy"; "seconds"))})])];

def tracked:
	[["kernel", "speed"],
	 (("stable", "linux-plain") as $kernel
	  | def of($batch): result($kernel; "tracked"; "icount"; "reclaim:siblings=none"; "batched,batch=" + $batch);
	  [version($kernel), cell(speed(of("tracked"); of("whole")) + {places: 3} | at_least(0.99))])];

def exec:
	[["kernel", "`lazy`", "`lazy,icache=stock`"],
	 ({kernel: (debian, "linux-plain", "linux-board")} as $row
	  | def of($config): records($row.kernel; "exec") | select(.config == $config);
	  [name($row.kernel), cell(speed(of("lazy"); of("stock")) + {places: 3} | at_least(0.99)),
	   cell(speed(of("lazy,icache=stock"); of("stock")) + {places: 3})])];

# The means of some runs. Under observe, the kernel's own code flushes.
def programs:
	[["program", "kernel", "remote calls", "harts interrupted", "of those, running the mm", "needless, %"],
	 (((("redis", "make", "git", "zstd") as $program | debian as $kernel | [$program, $kernel, "programs"]),
	   ["pgbench", "stable", "postgres"]) as [$program, $kernel, $name]
	  | def of($config; count): [result($kernel; $name; null; $program; "policy=" + $config) | count] | select(length > 0) | mean;
	  def lazy(count): of("lazy"; count);
	  def both(counted): [of("observe"; counted), lazy(counted)] | select(length > 0)
		| {value: .[1], text: map(fixed(0)) | join(" / ")};
	  [$program, version($kernel), both(.remote + .icache_remote), both(.harts_interrupted), both(.harts_running),
	   ({value: (100 * lazy(.harts_interrupted - .harts_running - .harts_kernel)
		     / of("observe"; .harts_interrupted - .harts_kernel)), places: 1} | at_most(2))])];

def batching:
	. as $run | [ceiling_headings, (
		{workload: "reclaim", kernel: "stable", name: "batching", calls: 0.05, share: 0.8},
		{workload: "reclaim", kernel: "backports", name: "batching"},
		{workload: "reclaim-clean", kernel: debian, name: "batching", calls: 0.05, share: 0.8}
		| with_ceiling($run; "eager"; "batched")),
	 (def of($config): result("stable"; "published"; "plain"; "reclaim:pages=65536"; $config);
	  ["reclaim of 256 MiB", version("stable"), (calls(of("eager"); of("batched"); "sbi_calls_per_op") | at_most(0.05)),
	   null, null])];

# Against the stock kernel, which cannot batch.
def module_batch:
	. as $run | [ceiling_headings,
	 ({workload: "reclaim", kernel: "linux-plain", name: "vendor", calls: 0.05, speed: 2.5}
	  | with_ceiling($run; "stock"; "batched") | .[0] = "reclaim, `batched`"),
	 (("batched", "lazy") as $config
	  | def of($policy): result("linux-plain"; "vendor"; "plain"; "reclaim:siblings=busy,threads=2"; $policy);
	  ["reclaim, busy sibling, `\($config)`", version("linux-plain"),
	   (calls(of("stock"); of($config); "sbi_calls_per_op") | at_most(0.05)), speed(of($config); of("stock")), null])];

# On the machines that "lazy" lacks. Over SBI the firmware counts calls; over IPI the kernel counts interrupts.
def counts:
	[["workload", "2 harts", "8 harts", "16 harts", "4 harts, IPI", "4 harts, IPI, \(version("backports"))"],
	 (("mprotect", "dontneed", "reclaim-dirty", "cow") as $workload | [$workload, (
		(("plain-2", "plain-8", "plain-16", "plain-aia" | ["stable", .]), ["backports", "plain-aia"]) as [$kernel, $machine]
		| cell(calls(result($kernel; "counts"; $machine; $workload; "stock");
			     result($kernel; "counts"; $machine; $workload; "lazy");
			     if $machine == "plain-aia" then "ipis_per_op" else "sbi_calls_per_op" end)
		       | at_most(if $workload == "cow" or ($machine | test("[0-9]")) then null else 0.01 end)))])];

def no_loss:
	[["workload", "measured by", version(debian)],
	 ({config: ("lazy", "observe")} as $row
	  | ["mprotect, busy sibling, `\($row.config)`", "time", (debian as $kernel
		| def of($config): result($kernel; "no_loss"; "plain-2"; "mprotect:siblings=busy"; $config);
		cell(speed(of($row.config); of("stock")) + {places: 3}))]),
	 (("dontneed", "cow", "reclaim", "fault", "refill", "hackbench -p -g 2 -f 5") as $workload
	  | [$workload, "instructions", (debian as $kernel
		| cell(by_instructions($kernel; "no_loss"; "icount"; $workload; "lazy") | at_least(0.97)))])];

def wake:
	[["kernel", "ASIDs", "`lazy`", "`lazy,park=on`"],
	 (("stable", "linux-board") as $kernel | (["yes", "plain-2"], ["no", "plain-2-no-asids"]) as [$asids, $machine]
	  | def against_stock($config): speed(result($kernel; "wake"; $machine; "wake"; $config); result($kernel; "wake"; $machine; "wake"; "stock"));
	  [name($kernel), $asids, cell(against_stock("lazy") | at_least(0.9)), cell(against_stock("lazy,park=on"))])];

# An operation has 8 MiB of faults. Each needs one fence, and the munmap at most two.
def faults:
	"batched,fault_threshold=" as $knob | [["folio", "kernel", "fences", "speed", "share"],
	 (({folio: "512k", faults: 16}, {folio: "1m", faults: 8}) as $row | (debian, "linux-board") as $kernel
	  | def of($config): result($kernel; "fault"; "plain-no-svvptc+fault-without-a-fence"; "fault:folio=\($row.folio)"; $config);
	  of("stock") as $before | of($knob + "64") as $after | of($knob + "1") as $best
	  | [$row.folio, name($kernel), ({value: ($after.fences_per_op | round), places: 0} | at_most($row.faults + 2)),
	     (speed($after; $before) | at_least(if $row.folio == "1m" then 1.2 else null end)),
	     ({value: speed($after; $best).value} | at_least(0.85))]),
	 ((debian, "linux-board") as $kernel | ["4k, by instructions", name($kernel), null,
		cell(by_instructions($kernel; "fault"; "icount-no-svvptc"; "fault:folio=4k"; $knob + "64")
		     | at_least(if $kernel == "linux-board" then 0.99 else 0.995 end)),
		null])];

def refault:
	[["operation", "kernel", "`batched`", "`lazy`"],
	 ((["a 4 KiB fault", "fault:folio=4k"], ["a read from the page cache", "dd if=/disk/file of=/dev/null bs=4k"]) as [$what, $workload]
	  | (debian, "linux-plain", "linux-board") as $kernel | [$what, name($kernel),
		(("batched", "lazy") as $config | cell(by_instructions($kernel; "refault"; "icount"; $workload; $config) | at_least(0.99)))])];

def overhead:
	[["hooks", "kernel", "mprotect, `observe`", "mprotect, `batched`", "mprotect, `lazy`", "switch, `lazy`"],
	 (({hooks: "direct", name: "overhead", machine: "icount", limits: [0.97, 0.99, 0.99, 0.97]} + {kernel: debian},
	   ({hooks: "patch", name: "overhead", machine: "icount"} + (
		{kernel: "linux-board", remark: ", like a board's", limits: [null, null, 0.99, 0.97]},
		{kernel: "linux-plain", limits: [null, null, 0.98, 0.97]})),
	   ({hooks: ("patch", "callback", "kprobes"), kernel: debian, name: "hooks"} | .machine = "icount,\(.hooks)")) as $row
	  | ["`\($row.hooks)`", version($row.kernel) + $row.remark,
	     (([["mprotect", "observe"], ["mprotect", "batched"], ["mprotect", "lazy"], ["switch", "lazy"]] | to_entries[]) as $column
	      | cell(by_instructions($row.kernel; $row.name; $row.machine; $column.value[0]; $column.value[1])
		     | at_least($row.limits[$column.key])))])];

# With batch=tracked a CPU also has four records of 264 bytes, which kmalloc may double.
def costs:
	[["cost", version(debian)],
	 (([["switching between `eager` and `batched`, ms", 50], ["changing `threshold`, ms", 50],
	    ["switching between `stock` and `batched`, which patches the kernel, ms"]] | to_entries[]) as $row
	  | [$row.value[0], (debian as $kernel | cell(
		records($kernel; "switching").slowest_ms[$row.key] // empty | {value: ., places: 1} | at_most($row.value[1])))]),
	 ["memory for each CPU, bytes", (debian as $kernel | cell(
		records($kernel; "memory").bytes // empty | {value: ., places: 0} | at_most(4096 - 2 * 4 * 264)))]];

# Without the rows, and the tables, that have no figure.
def tables:
	{lazy: lazy, park: park, kernel: kernel, programs: programs, counts: counts, no_loss: no_loss, wake: wake, batching: batching,
	 module_batch: module_batch, refault: refault, tracked: tracked, scaling: scaling, exec: exec, faults: faults,
	 overhead: overhead, costs: costs} + meter_tables
	| map_values(.[:1] + (.[1:] | map(select(any(type == "object")))) | select(length > 1));
