/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rvtlb

#if !defined(RVTLB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define RVTLB_TRACE_H

#include <linux/tracepoint.h>

#include "fence/masks.h"
#include "fence/plan.h"
#include "flush/original.h"

/* Eight digits and a comma for each 32 CPUs. */
#define MASK_TEXT_SIZE	(BITS_TO_LONGS(nr_cpu_ids) * 2 * 9)

TRACE_DEFINE_ENUM(RVTLB_VIA_LOCAL);
TRACE_DEFINE_ENUM(RVTLB_VIA_SBI);
TRACE_DEFINE_ENUM(RVTLB_VIA_IPI);
TRACE_DEFINE_ENUM(RVTLB_VIA_KERNEL);

/*
 * One event for each plan, of which only a tracked batch has several. @plan is
 * NULL if the kernel flushes. The transport's field keeps its released name,
 * "route", which filters may use. The harts are text: a filter on a field that is a mask
 * would accept "harts & 8", and then test the field's length and offset.
 */
TRACE_EVENT(flush,
	    TP_PROTO(const struct rvtlb_request *req, unsigned long asid,
		     const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		     const struct cpumask *others),

	    TP_ARGS(req, asid, plan, transport, others),

	    TP_STRUCT__entry(__array(char, entry, 32)
			     __field(unsigned long, start)
			     __field(unsigned long, size)
			     __field(unsigned long, stride)
			     __field(long, asid)
			     __field(unsigned int, count)
			     __field(unsigned int, route)
			     __field(unsigned int, interrupted)
			     __field(bool, sinval)
			     __dynamic_array(char, harts, MASK_TEXT_SIZE)),

	    TP_fast_assign(strscpy(__entry->entry, rvtlb_entries[req->entry].name,
				   sizeof(__entry->entry));
			   __entry->start = req->start;
			   __entry->size = req->size;
			   __entry->stride = req->stride;
			   __entry->asid = asid;
			   __entry->count = plan ? plan->count : 0;
			   __entry->route = transport;
			   __entry->interrupted = rvtlb_nr_harts(others);
			   __entry->sinval = plan && plan->sinval;
			   snprintf(__get_str(harts), MASK_TEXT_SIZE, "%*pb",
				    round_up(nr_cpu_ids, BITS_PER_LONG), cpumask_bits(others));),

	    TP_printk("entry=%s start=%#lx size=%#lx stride=%#lx asid=%ld plan=%s count=%u via=%s harts=%s",
		      __entry->entry, __entry->start, __entry->size, __entry->stride,
		      __entry->asid,
		      __entry->route == RVTLB_VIA_KERNEL ? "kernel" :
		      !__entry->count ? "whole" : __entry->sinval ? "sinval" : "sfence",
		      __entry->count,
		      __print_symbolic(__entry->route,
				       { RVTLB_VIA_LOCAL, "local" }, { RVTLB_VIA_SBI, "sbi" },
				       { RVTLB_VIA_IPI, "ipi" }, { RVTLB_VIA_KERNEL, "kernel" }),
		      __get_str(harts))
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH flush
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
