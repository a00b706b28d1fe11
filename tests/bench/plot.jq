# SPDX-License-Identifier: GPL-2.0-only
# The docs' plots.

include "statistics";
include "records";
include "meter";
include "figures";

def text($x; $y; $style): "<text x=\"\($x)\" y=\"\($y)\" \($style)>\(@html)</text>";
def line($x1; $y1; $x2; $y2; $colour; $width):
	"<path d=\"M\($x1) \($y1)L\($x2) \($y2)\" stroke=\"\($colour)\" stroke-width=\"\($width)\"/>";

def picture($height; $title; $footnote):
	["<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"\($height)\" font-family=\"sans-serif\" font-size=\"13\">",
	 "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
	 ($title | text(16; 26; "font-size=\"15\" font-weight=\"bold\"")),
	 .[],
	 ($footnote | text(16; $height - 12; "fill=\"#555\" font-size=\"11\"")),
	 "</svg>\n"] | join("\n");

# The README's: lazy's speed against stock, with its interval.
def lazy_plot:
	(version("stable") as $kernel | lazy[1:] | map(select(.[1] == $kernel))) as $rows
	| ([$rows[][3].high] | max | ceil) as $most
	| (48 + 30 * ($rows | length)) as $bottom
	| def x: 120 + 460 * . / $most | round;
	[($rows | to_entries[] | (63 + 30 * .key) as $y | .value as [$workload, $_, $_, $speed]
	  | ($workload | text(16; $y + 4; "")),
	    line(0 | x; $y; $speed.value | x; $y; "#9ecae8"; 18),
	    line($speed.low | x; $y; $speed.high | x; $y; "#0072b2"; 3),
	    ($speed | "\(.value | fixed(2)) (\(.low | fixed(2)) to \(.high | fixed(2)))" | text(596; $y + 4; ""))),
	 line(1 | x; 46; 1 | x; $bottom; "#222"; 1),
	 (range($most + 1) | x as $x | tostring | text($x; $bottom + 16; "text-anchor=\"middle\""))]
	| picture($bottom + 52; "Speed of lazy against stock: Linux \($rows[0][1]) in QEMU, 4 harts, sleeping siblings";
		  "Dark line: the 95% interval. Not measured on a board.");

# Curves coincide for much of their way, so each is narrower than the one beneath it.
def curves: [[thresholds], ["#d9d9d9", "#e69f00", "#56b4e9", "#000"], [11, 7, 4, 1.5]] | transpose[];

def ranges_panel($tlb; $nth; $left; $top):
	([range_misses($tlb; range_sizes; thresholds) | if $nth == 0 then .[0] else .[1:][] end] | max) as $most
	| (pow(10; $most | log10 | floor) / 2 | . * ($most / . | ceil)) as $most
	| def x: $left + 20 * log2 + 8 | round;
	def y: $top + 130 - 130 * . / $most | round;
	("\($tlb) TLB: \(["sender", "sibling, by IPI", "sibling, by SBI"][$nth])" | text($left; $top - 14; "")),
	line($left; $top; $left; 0 | y; "#222"; 1), line($left; 0 | y; $left + 176; 0 | y; "#222"; 1),
	((0, $most) | y as $y | tostring | text($left - 5; $y + 4; "text-anchor=\"end\" font-size=\"11\"")),
	(1, 8, 64, 256 | x as $x | tostring | text($x; $top + 146; "text-anchor=\"middle\" font-size=\"10\"")),
	(curves as [$threshold, $colour, $width]
	 | [range_sizes as $pages | "\($pages | x),\(range_misses($tlb; $pages; $threshold)[$nth] | y)"]
	 | "<polyline points=\"\(join(" "))\" fill=\"none\" stroke=\"\($colour)\" stroke-width=\"\($width)\" stroke-linejoin=\"round\"/>");

def ranges_plot:
	[([curves] | to_entries[] | (60 + 170 * .key) as $x | .value as [$threshold, $colour, $width]
	  | line($x; 50; $x + 28; 50; $colour; $width), ("threshold=\($threshold)" | text($x + 34; 54; ""))),
	 (([tlbs] | to_entries[]) as $row | range(3) as $nth | ranges_panel($row.value; $nth; 60 + 235 * $nth; 100 + 195 * $row.key))]
	| picture(480; "Simulated TLB misses for each munmap, by the number of pages that it unmaps";
		  "Small: 40 entries, and a working set of 16 pages. Large: 1,024 entries in 4 ways, and 512 pages. Not measured on a board.");

# Both axes are logarithmic.
def scaling_panel($workload; $left):
	def x: $left + 20 + 55 * (log2 - 2) | round;
	def y: 90 - 45 * log10 | round;
	($workload | text($left; 66; "")),
	((1, 0.1, 0.01, 0.001, 0.0001) | y as $y | line($left; $y; $left + 270; $y; "#ddd"; 1),
		(tostring | text($left - 5; $y + 4; "text-anchor=\"end\" font-size=\"11\""))),
	(scaling_harts | x as $x | "\(.) harts" | text($x; 292; "text-anchor=\"middle\"")),
	((["lazy", "#0072b2"], ["stock", "#d55e00"]) as [$policy, $colour]
	 | [scaling_harts as $harts | [$harts, speed_kept($workload; $policy; $harts).value]] as $points
	 | "<polyline points=\"\($points | map("\(.[0] | x),\(.[1] | y)") | join(" "))\" fill=\"none\" stroke=\"\($colour)\" stroke-width=\"3\"/>",
	   ($points[-1] as [$harts, $value] | "\($policy): \($value | count)"
	    | text($harts | x; ($value | y) - 9; "text-anchor=\"end\" fill=\"\($colour)\"")));

def scaling_plot:
	[scaling_panel("mprotect"; 70), scaling_panel("unmap"; 430)]
	| picture(330; "Speed with a sleeping sibling on every other hart, relative to the speed with no siblings";
		  "By instructions, in QEMU. Under stock, the count includes waiting for each emulated hart's turn. Not measured on a board.");
