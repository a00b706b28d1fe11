# SPDX-License-Identifier: GPL-2.0-only
# A figure is {value}, and may have an interval, {low, high}.

def mean: add / length;

# Student's 97.5% point by its series in 1 / $df, which is right to 0.1% from 5 on.
def student($df):
	1.959964 + 2.372272 / $df + 2.822499 / pow($df; 2) + 2.555850 / pow($df; 3) + 1.589534 / pow($df; 4);

# The speed of one record against another of the same rounds: the geometric mean
# of the rounds' ratios, and from six rounds on its 95% interval.
def speed($of; $against):
	[$of.samples, $against.samples] | transpose
	| map(.[0] / .[1] | log | if $of.higher_is_better then . else -. end)
	| mean as $mean | length as $n
	| {value: ($mean | exp)} + if $n < 6 then {} else
		(map(pow(. - $mean; 2)) | add / ($n - 1) / $n | sqrt * student($n - 1)) as $half
		| {low: ($mean - $half | exp), high: ($mean + $half | exp)}
	end;

def fixed($places):
	. * pow(10; $places) | round | (if . < 0 then "-" else "" end) as $sign
	| fabs | tostring | ("0" * ($places + 1 - length) // "") + .
	| $sign + if $places == 0 then . else .[:-$places] + "." + .[-$places:] end;

# Two digits, or all those before the point.
def count:
	if . >= 9.95 then fixed(0) elif . < 0.00005 then "0" else fixed([1 - (log10 | floor), 4] | min) | tonumber + 0 | tostring end;
