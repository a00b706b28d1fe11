# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The mover, on what an assembler makes of each kind of instruction. What it
# moves is run both ways: see same.c.

FRAME="addi sp, sp, -16; sd s0, 0(sp); sd ra, 8(sp); addi s0, sp, 16"

# verdict ISA PATTERN SOURCE
verdict() {
	code=$(mktemp)
	echo "$3" | riscv64-linux-gnu-as -march="$1"_zba_zbb_zcb_svinval -mno-relax -o "$code.o"
	riscv64-linux-gnu-ld -e 0 -Ttext=0 --oformat=elf64-littleriscv -o "$code.elf" "$code.o"
	riscv64-linux-gnu-objcopy -O binary -j .text "$code.elf" "$code"
	expect_like "$3 ($1)" "$(build/host/mover 8 ffffffff80012346 "$(od -An -v -tx1 "$code" | tr -d ' \n')")" "$2"
}

# both PATTERN SOURCE: with compressed instructions and without.
both() {
	verdict rv64gc "$1" "$2"
	verdict rv64gc "$1" ".option norvc; $2"
}

test_a_frame_is_copied() {
	both "moved 8" "$FRAME; ret"
	both "moved *" "sh3add a0, a1, a2; lbu a1, 1(a0); sw a1, 4(a0); $FRAME; ret"
	both "moved 8" "csrrci a5, sstatus, 2; sfence.vma; ret"
}

test_an_instruction_that_the_jump_cuts_goes_whole() {
	verdict rv64gc "moved 10" "addi sp, sp, -16; xor a0, a1, a2; lui a3, 0x12345; ret"
}

test_auipc_gives_the_address_that_it_gave() {
	for offset in 0 1 0x7ff 0xfffff 0xff000; do
		both "moved 8" "auipc a5, $offset; lw a5, -8(a5); $FRAME; ret"
	done
	both "an address is out of range, at +0" "auipc a5, 0x7ffff; lw a5, 0(a5); ret"
}

# The way back must not be through the register of a tail call that is half done.
test_a_temporary_that_they_write_is_kept() {
	verdict rv64gc "moved 10" "li a2, -1; li a1, 0; li a0, 0; auipc t1, 16; jr t1"
	verdict rv64gc "moved 8" "li t1, 1; li t3, 1; li t4, 1; li t5, 1; ret"
	both "moved 8" "auipc t1, 16; jalr x0, -6(t1)"
}

test_each_branch_and_jump_leads_where_it_led() {
	for branch in "beq a0, a1," "bne a0, a1," "blt a0, a1," "bge a0, a1," "bltu a0, a1," \
		"bgeu a0, a1," "beqz a0," "bnez s1," j; do
		both "moved *" "$branch 1f; $FRAME; .skip 200, 1; 1: ret"
		both "moved *" "nop; $branch . - 100; $FRAME; ret"
	done
	verdict rv64gc "moved 8" "beqz a0, 1f; bnez a1, 1f; beqz a2, 1f; j 1f; nop; 1: ret"
	both "moved *" "ret; $FRAME"
}

test_a_call_is_refused() {
	for call in "jal 1f" "jal t0, 1f" "jalr a0" "call 1f"; do
		both "a call would return into the moved code, at +*" "$call; $FRAME; 1: ret"
	done
}

test_so_is_what_it_does_not_know() {
	both "a breakpoint is in the way, at +0x[24]" "nop; ebreak; $FRAME"
	both "a landing pad *" "auipc x0, 0; $FRAME"
	for insn in sret wfi ecall "lr.d a0, (a1)" "sc.d a0, a2, (a1)" "fsd fa0, 8(sp)" unimp \
		".insn r CUSTOM_0, 1, 0, a0, a1, a2"; do
		verdict rv64gc "an instruction is not known to be safe to move, at +0" "$insn; $FRAME"
	done
}

test_and_a_function_that_is_too_short() {
	verdict rv64gc "its 4 bytes are too few for a jump" "li a0, 1; ret"
	verdict rv64gc "its 8 bytes are too few for a jump" "nop; nop; nop; .half 0x0013"
}

test_and_one_with_another_way_into_its_start() {
	both "the branch at +* leads to +0x[24], *" "nop; 1: $FRAME; bltu a0, a1, 1b; ret"
	both "the branch at +* leads to +0, *" "1: $FRAME; bnez a0, 1b; ret"
	both "the branch at +0 leads to +0x4, *" "beq a0, a1, 1f; 1: $FRAME; ret"
	both "the branch at +* leads to +0x[24], *" "nop; 1: $FRAME; tail 1b"
	both "the indirect jump at +* may lead anywhere" "$FRAME; jr a5"
	both "moved 8" "1: $FRAME; call 1b; ret"
	both "moved 8" "xor a0, a1, a2; xor a0, a1, a2; 1: bnez a0, 1b; ret"
}
