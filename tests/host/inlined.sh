# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Taking over a loop of fences in the middle of a function: see fault/loops.c. The guests have the real ones.

LOOP="	beqz a1, 2f; slli a5, a1, 12; add a5, a5, a0; lui a3, 0xfffff; add a5, a5, a3
1:	sfence.vma a5; mv a4, a5; add a5, a5, a3; bne a0, a4, 1b
2:	ret"

# verdict PATTERN SOURCE: with compressed instructions and without, or for those of ISAS.
verdict() {
	for isa in ${ISAS:-rv64gc rv64g}; do
		code=$(mktemp)
		echo "$2" | riscv64-linux-gnu-as -march="${isa}_svinval" -mno-relax -o "$code.o"
		riscv64-linux-gnu-objcopy -O binary "$code.o" "$code"
		expect_like "$2 ($isa)" "$(build/host/loops "$code")" "$1"
	done
}

# edited PATTERN SED-SCRIPT: the verdict on the loop above, after that edit.
edited() {
	[ "$(echo "$LOOP" | sed "$2")" != "$LOOP" ] || fail "$2 changes nothing"
	verdict "$1" "$(echo "$LOOP" | sed "$2")"
}

test_the_stub_fences_the_same_pages_and_leaves_the_same_registers() {
	verdict 1 "$LOOP"
	edited 1 's/a5/t3/g; s/a4/s5/g'
	edited 1 's/sfence.vma a5/sinval.vma a5, a7/'
	verdict 1 "beqz a1, 2f; addiw a5, a1, -1; li a2, -1
	1:	slli a4, a5, 32; srli a3, a4, 20; add a3, a3, a0; sfence.vma a3; addiw a5, a5, -1; bne a5, a2, 1b
	2:	ret"
	verdict 1 "beqz a1, 2f; lui a3, 1; 1: mv a4, a0; add a0, a0, a3; sfence.vma a4; addi a1, a1, -1; bnez a1, 1b; 2: ret"
}

test_also_where_the_loop_reloads_from_its_frame() {
	edited 1 's/beqz/sd a0, 8(sp); &/; s/mv a4/ld a2, 8(sp); &/; s/bne a0/bne a2/'
	edited 1 's/beqz/addi s0, sp, 16; sd a0, 8(sp); &/; s/mv a4/ld a2, -8(s0); &/; s/bne a0/bne a2/'
}

# As clang writes it. It needs room for two more instructions.
test_also_where_the_loop_has_no_register_to_spare() {
	for operands in a0 t1 a0,t1; do
		address=${operands%,*}
		loop="beqz a1, 2f; slli a5, a1, 12; add $address, a0, a5; lui a5, 1; sub $address, $address, a5
		1: sfence.vma $operands; addi a1, a1, -1; .rept 2; addi $address, $address, -2048; .endr; bnez a1, 1b
		2: ret"
		ISAS=rv64gc verdict 1 "$loop"
		ISAS=rv64g verdict "*no room or no register for a jump" "$loop"
	done
}

test_a_loop_that_is_too_short_does_not_keep_another_from_being_taken() {
	edited 1 's/2:.*/& ; 3: sfence.vma a0; add a0, a0, a3; bne a0, a4, 3b/'
}

test_a_fence_that_is_in_no_loop_is_left_alone() {
	verdict 0 "sfence.vma a0; ret"
	verdict 0 "1: addi a1, a1, -1; bnez a1, 1b; sfence.vma a0; ret"
	verdict 0 "1: ret; sfence.vma a0; j 2f; bnez a1, 1b; 2: ret"
}

test_a_loop_that_is_not_understood_is_refused() {
	for insn in "sd a1, 0(a2)" "ld a2, 0(a1)" "csrw satp, a2" "call f" nop ebreak "addi sp, sp, 0" "beqz a2, 2f"; do
		edited "*an instruction that a loop of fences does not need" "s/mv a4/$insn; &/; s/2:/f: &/"
	done
	edited "*depends on the stack pointer" 's/mv a4/addi a2, sp, 8; &/'
	edited "*one page in each pass" 's/mv a4/sfence.vma a0; &/'
	edited "*one page in each pass" 's/vma a5/vma a5, a4/'
	edited "*no room or no register for a jump" 's/mv a4, a5; //; s/a0, a4/a0, a5/'
	edited "*it is too long" 's/mv a4/.rept 6; addi a2, a2, 99; .endr; &/'
	edited "*a branch leads into it" 's/beqz a1, 2f/beqz a1, 3f/; s/mv a4/3: &/'
}
