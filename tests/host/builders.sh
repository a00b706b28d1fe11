# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The calls of Yocto's module.bbclass and of Buildroot's pkg-kernel-module.mk, each with a
# toolchain of its own, and a guest that runs what they have installed.

KERNEL=/cache/linux-board/headers
DEBIANS=riscv64-linux-gnu-

# No cross tool is on the PATH that the builds get.
before_test() {
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	sdk=$work/sdk image=$work/image release=$(cat /cache/linux-board/release)
	mkdir "$sdk" "$image" "$work/path" "$work/rvtlb"
	find /usr/bin -mindepth 1 ! -name "$DEBIANS*" -exec ln -st "$work/path" {} +
	for tool in gcc as ld ld.bfd ar nm objcopy objdump readelf strip; do
		printf '#!/bin/sh\nexec /usr/bin/%s "$@"\n' $DEBIANS$tool >"$sdk/riscv64-sdk-linux-$tool"
	done
	chmod +x "$sdk"/*
	cp -r CHANGELOG.md Kbuild Makefile README.md debugfs-ui docs include module packaging tests "$work/rvtlb"
}

# in_package PATH COMMAND...
in_package() {
	path=$1
	shift
	env -C "$work/rvtlb" PATH="$path" "$@"
}

# The guest starts with the harness's own module, and has to end up with the installed ones.
boots() {
	depmod -b "$image" "$release" 2>/dev/null
	RVTLB_SHARE=$image RVTLB_COMMAND="set -e; rmmod rvtlb; rm /rvtlb.ko /usr/bin/rvtlbctl
		cp -a /share/lib/modules/* /lib/modules; cp -a /share/usr/sbin/rvtlbctl /usr/bin; cd /
		modprobe rvtlb policy=lazy; rvtlbctl doctor; rvtlbctl verify policy=lazy
		. /tests/ktap.sh; . /tests/lib.sh; . /tests/libc.sh" \
		tests/harness/shell linux-board sbi </dev/null
}

# Yocto keeps the kernel's source apart from what its build has made.
split_kernel() {
	cp -r "$KERNEL" "$work/source"
	for made in .config Module.symvers include/config include/generated arch/riscv/include/generated; do
		mkdir -p "$work/built/$(dirname $made)"
		mv "$work/source/$made" "$work/built/$made"
	done
	cp -r "$KERNEL/scripts" "$work/built"
}

test_yocto_with_glibc() {
	cross=riscv64-sdk-linux-
	split_kernel
	# The module's compiler has no sysroot, and so no C library.
	set -- env ARCH=riscv CROSS_COMPILE=$cross KBUILD_OUTPUT="$work/built" make -s -j2 KERNEL_SRC="$work/source" \
		CC="${cross}gcc -fuse-ld=bfd -nostdlib" LD="${cross}ld.bfd " OBJCOPY="${cross}objcopy " \
		STRIP="${cross}strip " O="$work/built" KBUILD_EXTRA_SYMBOLS=
	in_package "$sdk:$work/path" "$@" KERNEL_PATH="$work/source" KERNEL_VERSION="$release" AR="${cross}ar "
	in_package "$sdk:$work/path" "$@" DEPMOD=echo MODLIB="$image/lib/modules/$release" \
		INSTALL_FW_PATH="$image/lib/firmware" modules_install

	# A recipe for a program gets its flags from the environment.
	in_package "$sdk:$work/path" env CC="${cross}gcc -march=rv64gc" CFLAGS="-O1 -frecord-gcc-switches" \
		CPPFLAGS=-D_FORTIFY_SOURCE=2 LDFLAGS=-Wl,--defsym=from_ldflags=1 make install-tool DESTDIR="$image" PREFIX=/usr >/dev/null
	${DEBIANS}readelf -p .GCC.command.line -s "$image/usr/sbin/rvtlbctl" >"$work/elf"
	for trace in " -O1 " __sprintf_chk\\\|__snprintf_chk from_ldflags; do
		grep -q "$trace" "$work/elf" || fail "rvtlbctl has no sign of $trace"
	done
	boots
}

# Debian's musl, with the kernel's headers and nothing of glibc's.
add_musl() {
	sed 's,/usr/\(lib\|include\)/riscv64-linux-musl,/cache/musl&,g' \
		/cache/musl/usr/lib/riscv64-linux-musl/musl-gcc.specs >"$work/specs"
	mkdir "$work/include"
	cp -rL /usr/riscv64-linux-gnu/include/linux /usr/riscv64-linux-gnu/include/asm* "$work/include"
	sed "s,gcc,& -specs $work/specs -idirafter $work/include," "$sdk/riscv64-sdk-linux-gcc" >"$sdk/musl-gcc"
	chmod +x "$sdk/musl-gcc"
}

test_buildroot_with_musl() {
	for goal in modules modules_install; do
		in_package "$work/path" make -s -j2 -C "$KERNEL" HOSTCC="gcc -O2" ARCH=riscv INSTALL_MOD_PATH="$image" \
			CROSS_COMPILE="$sdk/riscv64-sdk-linux-" WERROR=0 REGENERATE_PARSERS=1 DEPMOD=true INSTALL_MOD_STRIP=1 \
			PWD="$work/rvtlb/." M="$work/rvtlb/." $goal
	done

	add_musl
	in_package "$work/path" make -s CC="$sdk/musl-gcc" CPPFLAGS=-D_FILE_OFFSET_BITS=64 CFLAGS="-Os -Werror" LDFLAGS= \
		install-tool DESTDIR="$image" PREFIX=/usr >/dev/null
	! grep -q _IO_2_1_stdout_ "$image/usr/sbin/rvtlbctl" || fail "rvtlbctl has glibc"
	boots
}

test_plain_make_takes_the_compiler_of_a_clang_kernel() {
	set -- make -s -j2 KDIR=/cache/linux-clang/headers ARCH=riscv CROSS_COMPILE=$DEBIANS
	expect_exit 2 '*built with clang [1-9]*, and "gcc" is missing or no clang*' in_package "$PATH" "$@" CC=gcc modules
	rm "$work/path/clang"
	expect_exit 2 "*built with clang*install clang*" in_package "$work/path" "$@" modules

	in_package "$PATH" "$@" modules modules_install INSTALL_MOD_PATH="$image" DEPMOD=true
	in_package "$PATH" "$@" modules_install DESTDIR="$image/2" DEPMOD=true
	expect "copies by clang" "$(grep -rl --include=rvtlb.ko "clang version" "$image" | wc -l)" 2
}

test_clang_builds_rvtlbctl_for_the_target() {
	expect_exit 2 "*needs a compiler for RISC-V*" in_package "$PATH" make -s ARCH=riscv LLVM=1 rvtlbctl
	expect_exit 2 "*needs a compiler for RISC-V*" in_package "$PATH" env CC=gcc make -s CROSS_COMPILE=$DEBIANS rvtlbctl
	in_package "$PATH" make -s CC=clang CROSS_COMPILE=$DEBIANS CFLAGS="-O2 -Werror" install-tool DESTDIR="$image" PREFIX=/usr >/dev/null
	grep -q "clang version" "$image/usr/sbin/rvtlbctl"
	install -D -t "$image/lib/modules/$release" build/linux-board/rvtlb.ko
	boots
}
