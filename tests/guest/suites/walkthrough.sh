# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=busybox
# The walk-through of Redis in docs/jobs.md, with its commands as they stand there.

test_each_step_runs() {
	rmmod rvtlb
	install -D /rvtlb.ko "/lib/modules/$(uname -r)/rvtlb.ko"
	depmod
	# The benchmark runs, but an emulator's times would decide nothing. So lazy doubles its first figure.
	mkdir /tmp/bin
	cat >/tmp/bin/redis-benchmark <<-END
		#!/bin/sh
		grep -q lazy $PARAMS/policy && rate=200 || rate=100
		$(command -v redis-benchmark) "\$@" | sed "s/^\"SET\",.*/\"SET\",\"\$rate\",\"1.0\",\"2.0\"/"
	END
	chmod +x /tmp/bin/redis-benchmark
	PATH=/tmp/bin:$PATH
	# The rounds are fewer, since an emulator would take an hour.
	cat >/tmp/steps <<-'END'
		rvtlbctl() {
			verb=$1
			shift
			case $verb in
			ab | tune | verify) set -- --rounds 2 "$@" ;;
			esac
			command rvtlbctl "$verb" "$@"
		}
	END
	# shellcheck disable=SC2016 # these are Markdown's
	sed -n '/^## .*service/,/^## /p' /tests/jobs.md | sed -n '/^```sh/,/^```$/{/^```/!p}' >>/tmp/steps
	sh -e /tmp/steps >/tmp/said 2>&1 || fail "$(cat /tmp/said)"
	expect_like "what they said" "$(squeeze </tmp/said)" "*copy-on-write (after-fork) [1-9]*top origin is *write*throughput of*p99 of*\
Recommended: policy=lazy *policy=lazy: ok*policy lazy*commands of*baseline*"
	[ ! -d "$PARAMS" ] || fail "the module is still loaded"
}
