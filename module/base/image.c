// SPDX-License-Identifier: GPL-2.0-only

#include <linux/mm.h>
#include <linux/module.h>

#include "base/sections.h"

#ifdef MODULE
bool rvtlb_is_own_text(unsigned long address)
{
	return within_module_core(address, THIS_MODULE);
}
#else
bool rvtlb_is_own_text(unsigned long address)
{
	const char *at = (void *)address;

	return (at >= rvtlb_text_start && at < rvtlb_text_end) ||
	       (at >= rvtlb_unlikely_start && at < rvtlb_unlikely_end);
}
#endif

unsigned long rvtlb_image_pfn(unsigned long address)
{
	if (is_kernel_mapping(address))
		return PHYS_PFN(__pa_symbol(address));
	return vmalloc_to_pfn((void *)address);
}
