# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The sources keep to the map that docs/architecture.md opens with.

TOOL=debugfs-ui/rvtlbctl

# mapped PATTERN: the folders of the map that match, from the bottom up.
mapped() {
	awk -F'`' -v pattern="$1" '/^## The path/ { exit } /^\| `/ && $2 ~ pattern { print $2 }' docs/architecture.md
}

# includes ROOT FOLDER...: "includer included", for the headers that are named from ROOT or lie beside.
includes() {
	root=$1
	shift
	grep -rE --include='*.[chS]' '^#include ("|<rvtlb/)' "$@" | awk -F'[:"<>]' -v root="$root" '{
		folder = $1; sub(/[^\/]*$/, "", folder)
		print $1, ($3 ~ /^rvtlb\// ? "include/" : $3 ~ /\// ? root "/" : folder) $3 }'
}

module_includes() { includes module include module debugfs-ui/kernel | grep -v '^module/main.c'; }
tool_includes() { includes $TOOL include $TOOL | grep -v "^$TOOL/[a-z]*\.[ch] "; }

# upward FOLDERS: those of the includes on the input that name a later folder, or one that is not among them.
upward() {
	awk -v folders="$1" 'BEGIN { for (i = split(folders, list, "\n"); i; i--) rank[list[i]] = i }
		{ from = $1; to = $2; sub(/[^\/]*$/, "", from); sub(/[^\/]*$/, "", to) }
		!rank[from] || !rank[to] || rank[to] > rank[from]
		END { if (NR < 100) print "only " NR " includes" }'
}

test_a_folder_uses_only_those_before_it() {
	expect module "$(module_includes | upward "$(mapped '^(include|module|debugfs-ui/kernel)/')")" ""
	expect rvtlbctl "$(tool_includes | upward "$(mapped "^(include|$TOOL)/")")" ""
}

# A .c file and its header count as one.
test_no_files_include_each_other_in_a_circle() {
	{ module_includes && tool_includes; } | sed 's/\.[chS]\b//g' | tsort >/dev/null
}

test_one_file_fills_in_the_machine() {
	expect files "$(grep -rlE '^(extern )?struct rvtlb_machine rvtlb_machine|rvtlb_machine\.[a-z_0-9]+ *[|&+-]?= ' \
		--include='*.[ch]' module debugfs-ui/kernel | sort | xargs)" "module/base/machine.h module/config/machine.c"
}

test_no_folder_has_more_than_a_dozen_c_files() {
	expect folders "$(find module debugfs-ui tests -name '*.c' ! -name '*.mod.c' | sed 's,[^/]*$,,' |
		sort | uniq -c | awk '$1 > 12')" ""
}

test_a_flush_and_a_write_only_go_down_the_map() {
	for path in flush write; do
		files=$(awk -F'`' -v heading="## The path of one $path" '/^## / { inside = $0 == heading }
			inside && /^\| [a-z ]+ \| `/ { print $2 }' docs/architecture.md)
		[ "$(echo "$files" | wc -l)" -ge 5 ] || fail "the path of one $path has only $files"
		echo "$files" | xargs ls >/dev/null
		for file in $files; do
			mapped . | grep -nx "${file%/*}/"
		done | sort -csnr -t: -k1,1
	done
}
