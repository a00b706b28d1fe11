/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a watch sorts the flushes by. Each function describes the flush that the current
 * task has just done, and fills in its part of a key that the caller has zeroed.
 */
#ifndef RVTLB_KEY_H
#define RVTLB_KEY_H

#include <linux/limits.h>
#include <rvtlb/interface.h>

#include "fence/request.h"

#define RVTLB_NO_SYSCALL	(-1)

struct mmu_gather;
struct pid_namespace;
struct vm_area_struct;

/**
 * struct rvtlb_key - what one row of a watch is about
 * @start: the address of an anonymous mapping, or the offset of a caller in its file
 * @size: of an anonymous mapping that is being unmapped
 * @inode: the number of a caller's file
 * @pid: the id of a process
 * @syscall: the number of a system call, or RVTLB_NO_SYSCALL
 * @origin: an enum rvtlb_origin
 * @detail: an enum rvtlb_detail
 * @mapping: an enum rvtlb_mapping
 * @cpu: the one that has counted, so that harts share few rows
 * @name: of the process, kernel thread or file; or "fault", "exit" and the like
 *
 * It has no padding, so keys are hashed and compared as bytes.
 */
struct rvtlb_key {
	unsigned long start, size, inode;
	int pid, syscall;
	unsigned int origin, detail, mapping, cpu;
	char name[NAME_MAX + 1];
};

/* Whether the current task's registers are those with which it has just left user mode. */
bool rvtlb_has_trap(void);

/* The system call that the current task is in, or RVTLB_NO_SYSCALL. */
int rvtlb_current_syscall(void);

/* By what the task is doing, and by who it is in @ns. */
void rvtlb_key_by_cause(struct rvtlb_key *key);
void rvtlb_key_by_process(struct rvtlb_key *key, struct pid_namespace *ns);

/* By the part of the kernel that has asked for @req. NULL is the fence.i of user code. */
void rvtlb_key_by_origin(struct rvtlb_key *key, const struct rvtlb_request *req);

/* By the mapping in which @req starts. Returns its size, or 0 if it is not known. */
unsigned long rvtlb_key_by_mapping(struct rvtlb_key *key, const struct rvtlb_request *req);

/* The same for @vma, which the caller keeps alive. Returns its size. */
unsigned long rvtlb_key_by_vma(struct rvtlb_key *key, const struct vm_area_struct *vma);

/* By the user code that has entered the kernel. This one replaces the mapping's name and place. */
void rvtlb_key_by_caller(struct rvtlb_key *key);

/* Look the caller up ahead of its flush. This comes before unmap_vmas(), under mmap_lock. */
void rvtlb_note_caller(struct mmu_gather *tlb);

/* How many watches go by caller. Without one, no caller is noted. */
extern int rvtlb_caller_watches;

/* Look up the kernel's functions that these need, in the module's init. */
void rvtlb_origins_init(void);
void rvtlb_callers_init(void);

#endif
