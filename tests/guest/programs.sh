# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Debian's own programs at work, for "make bench". Each run_* is one run, from start to exit.

prepare_programs() {
	mkdir /tmp/sources /tmp/tree
	for header in stdio stdlib string signal pthread time math unistd; do
		printf '#include <%s.h>\nint square_%s(int n) { return n * n; }\n' $header $header \
			>/tmp/sources/$header.c
	done
	cp -r /usr/include/linux /tmp/tree
	git -C /tmp/tree init --quiet --template= --initial-branch=main
	git -C /tmp/tree add .
	cat /tmp/tree/linux/*.h /usr/bin/git >/tmp/data
}

ask_redis() {
	redis-cli -s /tmp/redis "$@"
}

run_redis() {
	local server

	redis-server --port 0 --unixsocket /tmp/redis --dir /tmp --save "" --enable-debug-command yes \
		>/tmp/redis.log &
	server=$!
	until [ -S /tmp/redis ]; do
		kill -0 $server || return
		usleep 100000
	done
	ask_redis debug populate 50000 key 200
	ask_redis bgsave
	redis-benchmark -s /tmp/redis -q -t set -r 50000 -n 10000 -d 200 -P 16
	while ask_redis info persistence | grep -q bgsave_in_progress:1; do usleep 200000; done
	ask_redis shutdown nosave
	wait $server
	rm /tmp/dump.rdb
}

run_make() {
	# shellcheck disable=SC2046 # a list
	make -B -j"$HARTS" -C /tmp/sources CC=gcc CFLAGS=-O2 $(cd /tmp/sources && echo ./*.c | sed 's/\.c/.o/g')
}

run_git() {
	git -C /tmp/tree grep --cached --count 'struct [a-z_]*_info'
}

run_zstd() {
	zstd --quiet --force -T"$HARTS" -B1M /tmp/data
}

# count_program NAME CONFIG: a line of JSON with the module's totals for one run.
count_program() {
	configure "$2" profile=on
	echo 1 >"$R/reset"
	"run_$1" >/tmp/output 2>&1 || { cat /tmp/output && return 1; }
	awk -v program="$1" -v config="$2" 'NR == 1 { split($0, names) } $1 == "total" {
		printf "{\"workload\": \"%s\", \"config\": \"%s\"", program, config
		for (i = 2; i <= NF; i++) printf ", \"%s\": %s", names[i], $i
		print "}"
	}' "$R/stats"
}
