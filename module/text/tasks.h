/* SPDX-License-Identifier: GPL-2.0-only */
/* Tasks that are in the middle of code that is about to change, or to go. */
#ifndef RVTLB_TASKS_H
#define RVTLB_TASKS_H

#include <linux/sched.h>

/**
 * struct rvtlb_search - which preempted tasks are of interest
 * @matches: whether an address is in the code
 * @data: for @matches
 * @searcher: the task that asks, which is elsewhere but has the addresses on its stack
 * @first_pid: lower ones are passed over
 */
struct rvtlb_search {
	bool (*matches)(unsigned long address, const void *data);
	const void *data;
	const struct task_struct *searcher;
	pid_t first_pid;
};

/**
 * rvtlb_find_preempted() - find a task that may resume in some code
 * @search: which code
 *
 * Context: The machine is stopped, and the result is good for as long as it is.
 * Return: Of those tasks, the one with the lowest pid; or NULL.
 */
struct task_struct *rvtlb_find_preempted(const struct rvtlb_search *search);

/**
 * rvtlb_any_task_in_ioctl() - whether a task may be in the middle of an ioctl
 * @command: the ioctl's
 *
 * Context: Any.
 * Return: true if that was the last system call of some task.
 */
bool rvtlb_any_task_in_ioctl(unsigned int command);

/**
 * rvtlb_synchronize_tasks() - wait until no task is in a replacement or in displaced instructions
 * @reaped_too: a task that is on no list may be there, which only Tasks RCU can find
 *
 * Nothing may lead into that code any more.
 *
 * Context: It sleeps, and may stop the machine.
 */
void rvtlb_synchronize_tasks(bool reaped_too);

#endif
