# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What "make" says of a board's headers. See packaging/headers.

# A headers package of 6.6.63, with two programs whose sources only say their names.
before_test() {
	kdir="$(mktemp -d)/linux headers"
	mkdir -p "$kdir/include/generated" "$kdir/scripts/basic" "$kdir/scripts/mod"
	echo '#define UTS_RELEASE "6.6.63"' >"$kdir/include/generated/utsrelease.h"
	echo '#define UTS_VERSION "#1 SMP"' >"$kdir/include/generated/utsversion.h"
	printf '%s\n' CONFIG_GCC_VERSION=1 "# CONFIG_NUMA is not set" >"$kdir/.config"
	printf 'CONFIG_%s=y\n' 64BIT MMU SMP RISCV_SBI KALLSYMS MODULES >>"$kdir/.config"
	for program in basic/fixdep mod/modpost; do
		echo "int puts(const char *); int main(void) { puts(\"$program\"); }" >"$kdir/scripts/$program.c"
		gcc -o "$kdir/scripts/$program" "$kdir/scripts/$program.c"
	done
	cp "$kdir/scripts/mod/modpost.c" "$kdir/scripts/mod/mk_elfconfig.c"
	running=$(mktemp).gz
	sed s/VERSION=1/VERSION=2/ "$kdir/.config" | gzip >"$running"
}

# says STATUS PATTERN RELEASE VERSION: in one line at most.
says() {
	expect_exit "$1" "$2" packaging/headers check "$kdir" "$3" "$4" /no/such/config "$running"
	# shellcheck disable=SC2154 # expect_exit sets it
	expect lines "$(echo "$got_text" | wc -l)" 1
}

test_the_right_ones_pass_in_silence() {
	says 0 "" 6.6.63 "#1 SMP"
}

test_none_at_all() {
	expect_exit 2 "No kernel headers in /no/such: install them*" make -s KDIR=/no/such modules
	rm "$kdir/include/generated/utsrelease.h"
	says 1 "*not been prepared: run*modules_prepare*" 6.6.63 "#1 SMP"
}

test_those_of_another_kernel() {
	says 1 "*those of Linux 6.6.63, not of the running 6.6.36: install*" 6.6.36 "#1 SMP"
	# Whoever names them may be building for another.
	packaging/headers check "$kdir"
}

test_those_of_another_build() {
	says 0 'Warning: *another build*from "#1 SMP"*install*' 6.6.63 "#2 SMP"
	echo CONFIG_NUMA=y >>"$kdir/.config"
	says 0 "Warning: *another build*differ in CONFIG_NUMA*refuse to load*install*" 6.6.63 "#1 SMP"
}

# Here RISC-V is the foreign machine, as x86 is on a board.
test_programs_that_were_built_for_another_machine() {
	for program in mod/modpost basic/fixdep; do
		riscv64-linux-gnu-gcc -o "$kdir/scripts/$program" "$kdir/scripts/$program.c"
		says 1 "*scripts/$program was built for RISC-V, *make mend-headers*" 6.6.63 "#1 SMP"
	done
	make -s mend-headers KDIR="${kdir%/*}" O="${kdir##*/}"
	says 0 "" 6.6.63 "#1 SMP"
	expect "the new ones" "$("$kdir/scripts/basic/fixdep") $("$kdir/scripts/mod/modpost")" \
		"basic/fixdep mod/modpost"

	riscv64-linux-gnu-gcc -o "$kdir/scripts/mod/modpost" "$kdir/scripts/mod/modpost.c"
	make -s mend-headers KDIR="$kdir"
	says 0 "" 6.6.63 "#1 SMP"
}

test_a_compiler_older_than_the_kernels() {
	sed -i s/VERSION=1/VERSION=990200/ "$kdir/.config"
	# shellcheck disable=SC2016 # make expands it
	printf 'empty.o:\n\tgcc $(FLAG) -c -o $(M)/$@ $(M)/empty.c\n' >"$kdir/Makefile"
	says 0 "" 6.6.63 "#1 SMP"
	echo "FLAG := -fonly-in-gcc-99" >>"$kdir/Makefile"
	says 1 "*built with gcc 99, and gcc $(gcc -dumpfullversion) cannot*" 6.6.63 "#1 SMP"
}

# autoinstall RELEASE: with the real DKMS, which is to make no attempt at a build.
autoinstall() {
	root=$(mktemp -d)
	packaging/files install source "$root" /usr >/dev/null
	mkdir -p "$root/dkms" "$root/modules/$1"
	cp -r "$kdir" "$root/modules/$1/build"
	set -- --dkmstree "$root/dkms" --sourcetree "$root/usr/src" --installtree "$root/modules" -k "$1/riscv64"
	/cache/dkms/usr/sbin/dkms add "$root"/usr/src/rvtlb-* "$@" >/dev/null 2>&1
	/cache/dkms/usr/sbin/dkms autoinstall "$@"
}

test_dkms_skips_a_kernel_that_rvtlb_refuses() {
	# These headers have no Makefile, so a build fails.
	expect_exit 11 "*" autoinstall 6.6.63

	mkdir -p "$kdir/arch/riscv/include/asm"
	echo "cpumask_t tlb_stale_mask;" >"$kdir/arch/riscv/include/asm/mmu.h"
	expect_exit 0 "*tlb_stale_mask*skipped*" autoinstall 6.6.63
	echo CONFIG_RISCV_LAZY_TLB_FLUSH=y >>"$kdir/.config"
	expect_exit 0 "*without CONFIG_RISCV_LAZY_TLB_FLUSH*skipped*" autoinstall 6.6.63
	sed -i /CONFIG_SMP/d "$kdir/.config"
	expect_exit 0 "*CONFIG_SMP*skipped*" autoinstall 6.6.63
	echo '#define UTS_RELEASE "5.15.0"' >"$kdir/include/generated/utsrelease.h"
	expect_exit 0 "*6.1 or later*skipped*" autoinstall 5.15.0
}
