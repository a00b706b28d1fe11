# SPDX-License-Identifier: GPL-2.0-only

obj-m := rvtlb.o

# On the path of a flush, a fault or a context switch. Not traceable: the patch sites would cost time.
flush-path := $(addprefix module/,batch.o entry.o fault.o flush.o lazy.o ledger.o remote.o \
	tracking.o)

rvtlb-y := $(flush-path)
rvtlb-y += $(addprefix module/,main.o hook/hooks.o knobs.o machine.o policy.o settings.o stats.o symbols.o)
rvtlb-y += $(addprefix module/,text/decode.o recognise.o splice.o)
rvtlb-y += $(addprefix debugfs-ui/kernel/,files.o params.o reports.o)
rvtlb-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) += module/hook/ftrace.o module/hook/trampoline.o
rvtlb-$(CONFIG_KPROBES) += module/hook/kprobes.o

$(foreach o,$(flush-path),$(eval CFLAGS_REMOVE_$(o) := $(CC_FLAGS_FTRACE)))

# No tail calls: module/hook/kprobes.c knows our own calls by their return address.
ccflags-y := -I$(src)/include -I$(src)/module -fno-optimize-sibling-calls

include $(src)/module/compat.mk
