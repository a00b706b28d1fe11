# SPDX-License-Identifier: GPL-2.0-only
# A run's records as text: for the terminal, and for the pages of the docs.

include "statistics";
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
	| .text = "\($table): \([$row[] | strings] + [$heading] | join(", ")): \(.subject | fixed(4)) \(.relation) \(.limit)";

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

def headline:
	lazy[1] as [$workload, $kernel, $calls, $speed, $ceiling, $share]
	| "These counts are from Linux \($kernel) in QEMU. Each is the mean of three runs of a real program,\n"
	+ "with the stock kernel's flush code / with `lazy`:\n\n"
	+ (programs | .[:1] + map(select(.[1] == $kernel)) | map([.[0, 2, 3]]) | markdown)
	+ "\n\nIn an \($workload) loop on 4 harts, with the process's other threads asleep, `lazy` cuts the remote\n"
	+ "calls per iteration from \($calls.text | sub("/"; "to")). The loop runs \($speed.value | fixed(1)) times as fast as on the stock kernel\n"
	+ "(95% interval: \($speed.low | fixed(1)) to \($speed.high | fixed(1))). The ceiling, measured with no other threads at all, is\n"
	+ "\($ceiling.value | fixed(1)) times (\($ceiling.low | fixed(1)) to \($ceiling.high | fixed(1))). So `lazy` reaches \($share.value | fixed(2)) of the ceiling.";

def summary:
	"Nothing here was measured on a board: \(setting)",
	(tables | to_entries[] | "\n\(.key)\n\(.value | markdown)"), "",
	(targets | "\(if .met then "met   " else "MISSED" end) \(.text)"),
	(disturbances | "Warning: \(.).");

def fill_in($page):
	((tables | map_values(markdown))
	 + {setting: setting, headline: headline, command: "```\n\(.[].text // empty)```"}) as $texts
	| $page | gsub("<!-- bench: (?<name>[a-z_]+) -->[\\s\\S]*?<!-- /bench -->";
		       "<!-- bench: \(.name) -->\n\n\($texts[.name] // error("no such figures: \(.name)"))\n\n<!-- /bench -->");
