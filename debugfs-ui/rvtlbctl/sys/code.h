/* SPDX-License-Identifier: GPL-2.0-only */
/* Making code at run time, as a JIT does. It is RISC-V code, wherever we were built. */
#ifndef RVTLBCTL_CODE_H
#define RVTLBCTL_CODE_H

#include <stddef.h>

#define CODE_SIZE	8

/* Write a function that returns @value, in CODE_SIZE bytes. */
void code_write(char *at, unsigned char value);

/* Have every thread of this process fetch what has been written in that range. */
void code_publish(char *start, size_t size);

/* Call the function at @at. */
int code_run(const char *at);

#endif
