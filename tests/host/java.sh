# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# rvtlbctl explain on Debian's OpenJDK, which gets into the guest as any user's program would.

# The package's installation would have made the archive of classes. The JVM refuses Sv57.
test_jvm_leaves_its_archive() {
	share=$(mktemp -d)
	cp -a /cache/java/. "$share"
	# shellcheck disable=SC2016 # the guest expands it
	RVTLB_SHARE=$share RVTLB_COMMAND='mkdir -p proc && mount -t proc none proc
		set -- chroot . $(echo usr/lib/jvm/java-??-openjdk-riscv64/bin/java)
		"$@" -Xshare:dump >/dev/null
		rvtlbctl explain --json -- "$@" -version >relocated.json
		rvtlbctl explain --json -- "$@" $(sed "s/.*To have fewer, add \(.*\) so that .*/\1/" relocated.json) -version >in-place.json
		rm usr/lib/jvm/java-??-openjdk-riscv64/lib/server/classes.jsa' \
		tests/harness/shell stable svinval </dev/null
	jq -r '.conclusion' "$share"/*.json >&2
	expect_like conclusion "$(jq -r .conclusion "$share/relocated.json")" \
		"*top origin is copy-on-write*fell in file classes.jsa (1? MiB)*caller is */libjvm.so*"
	expect "an option removes most" "$(jq -s '.[0].total.harts_interrupted > 4 * .[1].total.harts_interrupted' \
		"$share/relocated.json" "$share/in-place.json")" true
}
