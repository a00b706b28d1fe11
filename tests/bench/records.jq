# SPDX-License-Identifier: GPL-2.0-only
# Finding what was measured among a run's records, which are the input, and its targets.

def debian: "stable", "backports";

def records($kernel; $name): .[] | select(.kernel == $kernel and .name == $name);

def result($kernel; $name; $machine; $workload; $config):
	records($kernel; $name) | select([.machine, .workload, .config] == [$machine, $workload, $config]);

def version($kernel):
	first((.[] | select(.kernel == $kernel).release // empty | split(".")[:2] | join(".")), $kernel);

def name($kernel): version($kernel) + if $kernel == "linux-board" then ", like a board's" else "" end;

def cell(figure): first(figure, null);

# A $limit of null is no target.
def target($relation; $limit; $subject):
	if $limit then .target = {$relation, $limit, $subject} else . end;
def at_least($limit): target(">="; $limit; .value);
def at_most($limit): target("<="; $limit; .value);
