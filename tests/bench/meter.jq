# SPDX-License-Identifier: GPL-2.0-only
# The tables of figures.jq that come from the meter.

include "statistics";
include "records";

def tlbs: "small", "large";
def thresholds: "0", "64", "511", "balance";
def range_sizes: 1, 8, 32, 64, 128, 256;

def metered($name; $tlb; $workload; $config): result("stable"; "meter_" + $name; "meter-" + $tlb; $workload; $config);

# Several counts in one cell.
def together: select(length > 0) | {value: .[0], text: map(fixed(0)) | join(" / ")};

# The misses of the sender, of a sibling that gets an IPI, and of one that gets an SBI call.
def range_misses($tlb; $pages; $threshold):
	def by($transport): metered("ranges"; $tlb; "munmap:pages=\($pages)"; "transport=\($transport),threshold=\($threshold)");
	[by("ipi").sender.misses, by("ipi", "sbi").other.misses];

def ranges:
	[["TLB", "pages", "`threshold=\(thresholds)`"],
	 (tlbs as $tlb | range_sizes as $pages
	  | [$tlb, "\($pages)", (thresholds as $threshold | cell(range_misses($tlb; $pages; $threshold) | together))])];

def bystander:
	[["TLB", "transport", "`batched`, `whole`", "`batched`, `tracked`", "`lazy`, `whole`", "`lazy`, `tracked`"],
	 (tlbs as $tlb | ("ipi", "sbi") as $transport | [$tlb, "`\($transport)`", (
		("batched", "lazy") as $policy | ("whole", "tracked") as $batch
		| cell([metered("bystander"; $tlb; "reclaim:pages=32"; "policy=\($policy),batch=\($batch),transport=\($transport)")
			.other.misses] | together))])];

def fault_refills:
	[["TLB", "folio", "`fault_threshold=\("off", 64, 8)`"],
	 (tlbs as $tlb | (16, 128) as $pages | "\(4 * $pages)k" as $folio | [$tlb, $folio, (
		("off", 64, 8) as $knob
		| cell([metered("faults"; $tlb; "fault:pages=\($pages),folio=\($folio)"; "threshold=511,fault_threshold=\($knob)")
			.sender | .misses, .fences] | together))])];

def waking:
	[["TLB", "misses", "interrupts", "instructions"],
	 (tlbs as $tlb | [$tlb, (("misses", "interrupts", "instructions") as $count
		| cell([metered("waking"; $tlb; "mprotect"; "policy=" + ("stock", "lazy")).other[$count]] | together))])];

# Of both harts together, for one operation.
def wake_counts:
	def spent($machine; $policy; $count):
		[records("stable"; "meter_wake") | select([.machine, .config] == [$machine, $policy])[$count]]
		| select(length > 0) | mean;
	[["TLB", "speed by instructions", "atomics, `park=auto` / `on`", "misses"],
	 ((["small", "meter-small"], ["small, no ASIDs", "meter-no-asids"], ["large", "meter-large"]) as [$tlb, $machine] | [$tlb,
		cell({value: (spent($machine; "stock"; "instructions") / spent($machine; "lazy"; "instructions")), places: 3} | at_least(0.985)),
		cell([spent($machine; "lazy", "lazy,park=on"; "atomics")] | together | at_most(0)),
		cell(spent($machine; "stock"; "misses") as $before | spent($machine; "lazy"; "misses") as $after
		     | {value: $after, text: "\($before | count) / \($after | count)"} | at_most(1.05 * $before))])];

def eqs:
	[["operation", "instructions", "added, %"],
	 (("wake", "getppid") as $workload
	  | def of($config): [result("stable"; "meter_eqs"; null; $workload; $config).instructions] | select(length > 0) | mean;
	  [$workload, cell([of("stock", "lazy")] | together),
	   cell({value: (100 * of("lazy") / of("stock") - 100), places: 1} | at_most(1.5))])];

def crowd:
	[["flushing processes", "the bystander's misses in a round"],
	 ((1, 8, 64, 1000) as $processes
	  | def of($policy): records("stable"; "meter_crowd") | select([.processes, .config] == [$processes, $policy]).other.user_misses;
	  ["\($processes)", cell(of("stock") as $before | of("lazy") as $after
		| {value: $after, text: "\($before | count) / \($after | count)"} | at_most(1.05 * $before + 1))])];

def pages:
	[["operation", "kernel", "instructions", "added, %", "atomics", "the module's pages"],
	 ((["mprotect, alone", "mprotect:siblings=none"], ["mprotect, sleeping sibling", "mprotect"],
	   ["mprotect, busy sibling", "mprotect:siblings=busy", 3], ["switch", "switch"]) as [$what, $workload, $limit]
	  | ("stable", "linux-board") as $kernel
	  | def of($policy): result($kernel; "meter_pages"; null; $workload; $policy);
	  [$what, name($kernel), cell([of("stock", "lazy").instructions] | together),
	   cell({value: (100 * of("lazy").instructions / of("stock").instructions - 100), places: 1}
		| at_most(if $kernel == "stable" then $limit else null end)),
	   cell([of("lazy").atomics] | together), cell([of("lazy").module] | together)])];

def meter_tables:
	{crowd: crowd, pages: pages, ranges: ranges, bystander: bystander, fault_refills: fault_refills, waking: waking,
	 wake_counts: wake_counts, eqs: eqs};
