// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keys by the user code that has entered the kernel. A C library's wrapper of a system call is a
 * leaf, so ra still names its caller, with no frame pointer. The file is looked up now, since the
 * process may be gone by the time that someone reads the watch.
 */

#include <linux/fs.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/spinlock.h>
#include <asm/tlb.h>
#include <asm/unistd.h>

#include "base/compat.h"
#include "base/symbols.h"
#include "watch/key.h"

#define CACHE_BITS	6
#define SHORTEST_INSN	2

/* For when mmap_lock cannot be had: threads that unmap a lot always have a writer waiting. */
static struct last_answer {
	const struct mm_struct *mm;
	pid_t tgid;
	unsigned long address, offset, inode;
	char name[NAME_MAX + 1];
} cache[1 << CACHE_BITS];

static DEFINE_RAW_SPINLOCK(cache_lock);

/* The kernel's d_absolute_path(), which is not exported. It sees through a chroot. */
static char *(*absolute_path)(const struct path *path, char *buffer, int size) __read_mostly;

/* A path that is too long, or whose locks may sleep, gives way to the base name. */
static void name_file(struct rvtlb_key *key, struct file *file)
{
	char *end = key->name + sizeof(key->name), *path = NULL;

	if (absolute_path && (!IS_ENABLED(CONFIG_PREEMPT_RT) || preemptible()))
		path = absolute_path(file_user_path(file), key->name, sizeof(key->name));
	if (IS_ERR_OR_NULL(path))
		snprintf(key->name, sizeof(key->name), "%pD", file);
	else
		memmove(key->name, path, end - path);
	path = key->name + strlen(key->name);
	memset(path, 0, end - path);
}

/* Returns whether there is code at @address. That of a JIT has no name, and its own address. */
static bool describe(struct rvtlb_key *key, unsigned long address)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, address);

	if (!vma || !(vma->vm_flags & VM_EXEC))
		return false;
	key->start = address;
	if (vma->vm_file) {
		key->start += (vma->vm_pgoff << PAGE_SHIFT) - vma->vm_start;
		key->inode = d_inode(file_user_path(vma->vm_file)->dentry)->i_ino;
		name_file(key, vma->vm_file);
	}
	return true;
}

/* Returns false if mmap_lock cannot be had. */
static bool look_up(struct rvtlb_key *key, unsigned long address, bool has_lock)
{
	struct mm_struct *mm = current->mm;
	bool ours = has_lock || mmap_write_lock_is_ours(mm);

	if (irqs_disabled() || (!ours && !mmap_read_trylock(mm)))
		return false;
	/* Code that makes its own system calls may have anything in ra. */
	if (!describe(key, address))
		describe(key, task_pt_regs(current)->epc);
	if (!ours)
		mmap_read_unlock(mm);
	return true;
}

static void find_caller(struct rvtlb_key *key, bool has_lock)
{
	const struct pt_regs *regs = task_pt_regs(current);
	int syscall = rvtlb_current_syscall();
	unsigned long address, flags;
	struct last_answer *last;
	bool found;

	key->start = 0;
	key->size = 0;
	memset(key->name, 0, sizeof(key->name));
	/* The kernel may flush its own addresses under the locks of a path. */
	if (!rvtlb_has_trap() || !current->mm || key->origin == RVTLB_ORIGIN_KERNEL)
		return;
	/* The registers are still the old program's. */
	if (syscall == __NR_execve || syscall == __NR_execveat)
		return;

	address = syscall == RVTLB_NO_SYSCALL ? regs->epc : regs->ra - SHORTEST_INSN;
	found = look_up(key, address, has_lock);

	last = &cache[hash_long(address + current->tgid, CACHE_BITS)];
	raw_spin_lock_irqsave(&cache_lock, flags);
	if (found) {
		*last = (struct last_answer) {
			current->mm, current->tgid, address, key->start, key->inode,
		};
		memcpy(last->name, key->name, sizeof(key->name));
	} else if (last->mm == current->mm && last->tgid == current->tgid &&
		   last->address == address) {
		key->start = last->offset;
		key->inode = last->inode;
		memcpy(key->name, last->name, sizeof(key->name));
	}
	raw_spin_unlock_irqrestore(&cache_lock, flags);
}

void rvtlb_key_by_caller(struct rvtlb_key *key)
{
	find_caller(key, false);
}

int rvtlb_caller_watches;

void rvtlb_note_caller(struct mmu_gather *tlb)
{
	struct rvtlb_key key;

	if (!READ_ONCE(rvtlb_caller_watches) || tlb->mm != current->mm)
		return;
	key = (struct rvtlb_key) { };
	find_caller(&key, true);
}

void __init rvtlb_callers_init(void)
{
	absolute_path = (void *)rvtlb_symbol("d_absolute_path");
}
