# SPDX-License-Identifier: GPL-2.0-only
# A run's records as text: for the terminal, and for the pages of the docs.

include "statistics";
include "records";
include "figures";

def show:
	if type != "object" then . // "" else
		(.places // 2) as $places
		| .text // (.value | fixed($places)) + if .low then " (\(.low | fixed($places)) to \(.high | fixed($places)))" else "" end
	end;

def markdown:
	map("| " + (map(show) | join(" | ")) + " |")
	| [.[0], (.[0] | gsub("[^|]+"; "---")), .[1:][]] | join("\n");

def targets:
	tables | to_entries[] | .key as $table | .value[0] as $headings | .value[1:][] | . as $row
	| to_entries[] | select(.value | type == "object" and .target) | $headings[.key] as $heading | .value.target
	| .met = if .relation == ">=" then .subject >= .limit else .subject <= .limit end
	| .text = "\($table): \([$row[] | strings] + [$heading] | join(", ")): \(.subject | fixed(3)), for a target of \(if .relation == ">=" then "at least" else "at most" end) \(.limit)";

def missed: targets | select(.met | not);

# A hart that has to wait for a core is dearer still to wake, which flatters lazy.
# One second is allowed for the coarseness of ticks.
def disturbed: .[] | select(.ticks and .ticks - .our_ticks > 0.05 * .ticks + 100);

def disturbances:
	disturbed | "the host gave \(100 - 100 * .our_ticks / .ticks | round)% of its time to others during \(.kernel)/\(.name)";

# Why this run may not be the source of the docs. A missed target is no reason: they give what is.
def objections:
	(.[0] | select(.only != "") | "it is not a whole run"), disturbances;

def setting:
	"QEMU \(.[0].qemu) on \(.[0].cores) host cores, running Linux "
	+ ([.[].release // empty] | unique | sort_by(split(".") | map(tonumber? // 0)) | join(", ")) + ".";

def with_interval: "\(.value | fixed(2)) (95% interval: \(.low | fixed(2)) to \(.high | fixed(2)))";

# Every speed of plain lazy against stock that has been taken by the clock, as {what, speed}.
def timed:
	((lazy, park)[1:][] | {what: "`\(.[0])` with sleeping siblings, on \(.[1])", speed: .[3]}),
	(no_loss | .[0] as $headings | .[1] | range(2; length) as $column
	 | {what: "`mprotect` with a busy sibling, on \($headings[$column])", speed: .[$column]}),
	(wake[1:][] | {what: "`wake`, on \(.[0])\(if .[1] == "no" then ", without ASIDs" else "" end)", speed: .[2]});

def headline:
	version("stable") as $kernel | ([timed] | sort_by(.speed.value)) as $speeds
	| "These counts are from Linux \($kernel) in QEMU. Each is the mean of three runs of a real program,\n"
	+ "with the stock kernel's flush code / with `lazy`:\n\n"
	+ (programs | .[:1] + map(select(.[1] == $kernel)) | map([.[0, 2, 3]]) | markdown)
	+ "\n\nOf the built-in workloads that are timed, these have `lazy`'s best and worst speed against the stock kernel:\n\n"
	+ ([["", "workload", "speed"], (["best", $speeds[-1]], ["worst", $speeds[0]] | [.[0], .[1].what, (.[1].speed | with_interval)])]
	   | markdown);

def misses:
	[missed | "- \(.text)"] | if length == 0 then "The run met every target." else join("\n") end;

def summary:
	"Nothing here was measured on a board: \(setting)",
	(tables | to_entries[] | "\n\(.key)\n\(.value | markdown)"), "",
	(targets | "\(if .met then "met   " else "MISSED" end) \(.text)"),
	(disturbances | "Warning: \(.).");

def fill_in($page):
	((tables | map_values(markdown))
	 + {setting: setting, headline: headline, misses: misses, command: "```\n\(.[].text // empty)```"}) as $texts
	| $page | gsub("<!-- bench: (?<name>[a-z_]+) -->[\\s\\S]*?<!-- /bench -->";
		       "<!-- bench: \(.name) -->\n\n\($texts[.name] // error("no such figures: \(.name)"))\n\n<!-- /bench -->");
