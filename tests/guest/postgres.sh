# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# Debian's PostgreSQL under pgbench, for "make bench". The server refuses to be root.

PATH=$PATH:$(echo /usr/lib/postgresql/*/bin)
export PGHOST=/tmp/postgres PGDATA=/tmp/postgres/data PGUSER=postgres PGDATABASE=template1 TZ=GMT

as_postgres() {
	local program

	program=$(which "$1")
	shift
	start-stop-daemon --start --chuid postgres --pidfile /none --exec "$program" -- "$@"
}

prepare_postgres() {
	mkdir -p /etc /dev/shm $PGHOST
	chmod 1777 /dev/shm $PGHOST
	echo postgres:x:70:70::$PGHOST:/bin/sh >/etc/passwd
	as_postgres initdb --no-sync --no-locale --auth=trust --set listen_addresses= \
		--set unix_socket_directories=$PGHOST --set autovacuum=off
	as_postgres pg_ctl start --timeout=600 --log=$PGHOST/log
	pgbench --initialize --init-steps=dtGp
}

# Each client has a process of the server's, whose exit belongs to the run.
run_pgbench() {
	local before

	before=$(pidof postgres)
	pgbench --no-vacuum --client=16 --jobs=8 --transactions=10 || return
	until [ "$(pidof postgres)" = "$before" ]; do sleep 1; done
}
