// SPDX-License-Identifier: GPL-2.0-only

#include <stdint.h>
#include <string.h>

#include "sys/code.h"

#define INSN_LI_A0(value)	(0x00000513U | (uint32_t)(value) << 20)
#define INSN_RET		0x00008067U

void code_write(char *at, unsigned char value)
{
	const uint32_t insns[] = { INSN_LI_A0(value), INSN_RET };

	memcpy(at, insns, sizeof(insns));
}

void code_publish(char *start, size_t size)
{
	__builtin___clear_cache(start, start + size);
}

int code_run(const char *at)
{
	return ((int (*)(void))at)();
}
