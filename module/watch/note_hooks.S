/* SPDX-License-Identifier: GPL-2.0-only */

#include "hook/before.S"
#include "watch/notes.h"

/* Vendors add arguments, so all eight registers are kept. */
.macro	note name, work, nth
	before	\name, \work, 8, rvtlb_note_functions, \nth
.endm

	.text
	note	rvtlb_unmap_page_range, rvtlb_note_unmap, RVTLB_NOTE_UNMAP
	note	rvtlb_do_wp_page, rvtlb_note_write, RVTLB_NOTE_WRITE
	note	rvtlb_wake_up_new_task, rvtlb_watches_fork, RVTLB_NOTE_FORK
	note	rvtlb_unmap_vmas, rvtlb_note_caller, RVTLB_NOTE_CALLER
