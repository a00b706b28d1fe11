/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a watch sorts the flushes by. Each function describes the flush that the current
 * task has just done, and fills in its part of a key that the caller has zeroed.
 */
#ifndef RVTLB_KEY_H
#define RVTLB_KEY_H

#include <rvtlb/interface.h>

#include "fence/request.h"

#define RVTLB_NO_SYSCALL	(-1)

/**
 * struct rvtlb_key - what one row of a watch is about
 * @start: the address of an anonymous mapping
 * @pid: the id of a process
 * @syscall: the number of a system call, or RVTLB_NO_SYSCALL
 * @origin: an enum rvtlb_origin
 * @mapping: an enum rvtlb_mapping
 * @name: of the process, kernel thread, file or kernel caller; or "fault", "exit" and the like
 *
 * It has no padding, so keys are hashed and compared as bytes.
 */
struct rvtlb_key {
	unsigned long start;
	int pid, syscall;
	unsigned int origin, mapping;
	char name[40];
};

/* The system call that the current task is in, or RVTLB_NO_SYSCALL. */
int rvtlb_current_syscall(void);

/* By what the task is doing, and by who it is. */
void rvtlb_key_by_cause(struct rvtlb_key *key);
void rvtlb_key_by_process(struct rvtlb_key *key);

/* By the part of the kernel that has asked for @req. NULL is the fence.i of user code. */
void rvtlb_key_by_origin(struct rvtlb_key *key, const struct rvtlb_request *req);

/* By the mapping in which @req starts. Returns its size, or 0 if it is not known. */
unsigned long rvtlb_key_by_mapping(struct rvtlb_key *key, const struct rvtlb_request *req);

/* Look up the kernel's functions that tell the origins apart, in the module's init. */
void rvtlb_origins_init(void);

#endif
