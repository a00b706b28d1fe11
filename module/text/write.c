// SPDX-License-Identifier: GPL-2.0-only
/*
 * The only file that writes text. The kernel's own writers share one fixmap slot
 * under text_mutex, which is a variable, and so is hidden without
 * CONFIG_KALLSYMS_ALL. A mapping of our own needs no lock, and our callers see
 * to it that nobody else writes the same bytes.
 */

#include <linux/cacheflush.h>
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/stop_machine.h>
#include <linux/vmalloc.h>

#include "base/sections.h"
#include "text/tasks.h"
#include "text/write.h"

/* How often, and how far apart, to look again for a task that is in the way. */
#define MAX_TRIES	200
#define RETRY_MS	20

static struct page *text_page(unsigned long address)
{
	return pfn_to_page(rvtlb_image_pfn(address));
}

static void unmap_aliases(struct rvtlb_write *writes, unsigned int count)
{
	while (count--)
		vunmap(PTR_ALIGN_DOWN(writes[count].alias, PAGE_SIZE));
	/* Or a TLB could keep the text writable until the next purge. */
	vm_unmap_aliases();
}

static int map_aliases(struct rvtlb_write *writes, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		unsigned long first = writes[i].address, last = first + writes[i].size - 1;
		struct page *pages[] = { text_page(first), text_page(last) };
		void *alias = vmap(pages, ARRAY_SIZE(pages), VM_MAP, PAGE_KERNEL);

		if (!alias) {
			unmap_aliases(writes, i);
			return -ENOMEM;
		}
		writes[i].alias = alias + offset_in_page(first);
	}
	return 0;
}

int rvtlb_write_unused_text(struct rvtlb_write *write)
{
	int err = map_aliases(write, 1);

	if (err)
		return err;

	memcpy(write->alias, write->insns, write->size);
	/* Another hart's fence.i takes in only those of our stores that it can see. */
	mb();
	flush_icache_all();
	unmap_aliases(write, 1);
	return 0;
}

/* What the harts share while the machine is stopped. */
struct rewrite {
	const struct rvtlb_write *writes;
	unsigned int count;
	const struct task_struct *requester;
	atomic_t arrivals;
	int finished;
	int result;
};

/* To resume at the first instruction is as good as to arrive there anew. */
static bool is_overwritten(unsigned long address, const void *data)
{
	const struct rewrite *rewrite = data;
	const struct rvtlb_write *write;

	for (write = rewrite->writes; write < rewrite->writes + rewrite->count; write++)
		if (address > write->address && address < write->address + write->size)
			return true;
	return false;
}

static int write_all(const struct rewrite *rewrite)
{
	const struct rvtlb_search search = {
		.matches = is_overwritten, .data = rewrite, .searcher = rewrite->requester,
	};
	const struct rvtlb_write *write;

	if (rvtlb_find_preempted(&search))
		return -EBUSY;

	for (write = rewrite->writes; write < rewrite->writes + rewrite->count; write++)
		memcpy(write->alias, write->insns, write->size);
	return 0;
}

/* On every hart, since each needs its own fence.i and no IPI can be taken here. */
static int rewrite_stopped(void *data)
{
	struct rewrite *rewrite = data;

	if (atomic_inc_return(&rewrite->arrivals) == 1) {
		rewrite->result = write_all(rewrite);
		/* The text comes first; pairs with the wait below. */
		smp_store_release(&rewrite->finished, true);
	}
	smp_cond_load_acquire(&rewrite->finished, VAL);
	local_flush_icache_all();
	return rewrite->result;
}

int rvtlb_write_live_text(struct rvtlb_write *writes, unsigned int count)
{
	int tries = MAX_TRIES, err;

	err = map_aliases(writes, count);
	if (err)
		return err;

	for (;;) {
		struct rewrite rewrite = { .writes = writes, .count = count, .requester = current };

		err = stop_machine(rewrite_stopped, &rewrite, cpu_online_mask);
		if (err != -EBUSY || !--tries)
			break;
		msleep(RETRY_MS);
	}

	unmap_aliases(writes, count);
	return err;
}
