# SPDX-License-Identifier: GPL-2.0-only
# The README's plot: lazy's speed against stock, with its interval and its ceiling.

include "statistics";
include "figures";

def text($x; $y; $style): "<text x=\"\($x)\" y=\"\($y)\" \($style)>\(@html)</text>";
def line($x1; $y1; $x2; $y2; $colour; $width):
	"<path d=\"M\($x1) \($y1)L\($x2) \($y2)\" stroke=\"\($colour)\" stroke-width=\"\($width)\"/>";

def plot:
	(version("stable") as $kernel | lazy[1:] | map(select(.[1] == $kernel))) as $rows
	| ([$rows[][3, 4].high] | max | ceil) as $most
	| (48 + 30 * ($rows | length)) as $bottom
	| def x: 120 + 460 * . / $most | round;
	["<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"\($bottom + 52)\" font-family=\"sans-serif\" font-size=\"13\">",
	 "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
	 ("Speed of lazy against stock: Linux \($rows[0][1]) in QEMU, 4 harts, sleeping siblings"
	  | text(16; 26; "font-size=\"15\" font-weight=\"bold\"")),
	 ($rows | to_entries[] | (63 + 30 * .key) as $y | .value as [$workload, $_, $_, $speed, $ceiling]
	  | ($workload | text(16; $y + 4; "")),
	    line(0 | x; $y; $speed.value | x; $y; "#9ecae8"; 18),
	    line($speed.low | x; $y; $speed.high | x; $y; "#0072b2"; 3),
	    line($ceiling.value | x; $y - 11; $ceiling.value | x; $y + 11; "#d55e00"; 2),
	    ($speed | "\(.value | fixed(2)) (\(.low | fixed(2)) to \(.high | fixed(2)))" | text(596; $y + 4; ""))),
	 line(1 | x; 46; 1 | x; $bottom; "#222"; 1),
	 (range($most + 1) | x as $x | tostring | text($x; $bottom + 16; "text-anchor=\"middle\"")),
	 ("Dark line: the 95% interval. Orange: the ceiling, which is the same work with no siblings. Emulated: no board's figures."
	  | text(16; $bottom + 40; "fill=\"#555\" font-size=\"11\"")),
	 "</svg>\n"] | join("\n");
