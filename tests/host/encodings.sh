# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The fences in the built module, as a disassembler that knows Svinval reads them.

# Each form that occurs, with "r" for any register but x0.
forms() {
	riscv64-linux-gnu-objdump -d -M max,no-aliases "build/$1/rvtlb.ko" |
		awk '$3 ~ /^(sfence|sinval|hfence|hinval|\.insn)/ { print $3, $4 }' |
		sed 's/\b[ast][0-9]\+\b/r/g; s/ $//' | sort -u | xargs
}

test_each_form_is_there_and_no_other() {
	for kernel in $KERNELS; do
		expect "forms on $kernel" "$(forms "$kernel")" "sfence.inval.ir sfence.vma r,r \
sfence.vma r,zero sfence.vma zero,r sfence.vma zero,zero sfence.w.inval sinval.vma r,r \
sinval.vma r,zero"
	done
}
