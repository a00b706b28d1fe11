# SPDX-License-Identifier: GPL-2.0-only

# Before 6.10, $(src) does not lead to the source of a kernel that is built with O=.
here := $(dir $(lastword $(MAKEFILE_LIST)))

ifdef KBUILD_EXTMOD
CONFIG_RVTLB := m
endif
obj-$(CONFIG_RVTLB) := rvtlb.o

# On the path of a flush, a fault or a context switch. Not traceable: patch sites would cost time.
flush-path := $(addprefix module/lazy/,track.o park.o lazy.o deferred.o uaccess.o \
		eqs.o callers.o isolated.o) \
	module/fence/remote.o \
	$(addprefix module/flush/,entry.o flush.o batch.o code.o icache.o ranges.o report.o \
		kernel_code.o pending.o reclaim.o refault.o) module/fault/fault.o

include $(here)module/base/compat.mk

# The slots come after the other hot text, since their last ones are cold.
rvtlb-y := module/base/sections.o module/lazy/switch_to.o
rvtlb-y += $(if $(ftrace-redirects),module/hook/trampoline.o)
rvtlb-y += $(flush-path) module/hook/slots.o module/main.o
rvtlb-y += $(if $(ftrace-redirects),module/hook/ftrace.o)
rvtlb-y += $(addprefix module/base/,image.o machine.o symbols.o waiting.o)
rvtlb-y += $(addprefix module/text/,calls.o decode.o jump.o move.o tasks.o write.o)
rvtlb-y += $(addprefix module/hook/,hook.o hooks.o kprobes.o displaced.o patch.o)
rvtlb-$(CONFIG_KPROBES) += module/hook/insn_slots.o
rvtlb-y += $(addprefix module/fence/,costs.o stats.o) $(addprefix module/lazy/,ftrace_update.o tables.o)
rvtlb-y += $(addprefix module/watch/,caller.o mapping.o note_hooks.o notes.o origin.o rows.o \
		task.o watch.o)
rvtlb-y += $(addprefix module/flush/,reclaim_ends.o state.o)
rvtlb-y += $(addprefix module/fault/,loop.o patch.o recognise.o stubs.o)
rvtlb-y += $(addprefix module/config/,change.o knobs.o machine.o policies.o)
rvtlb-y += $(addprefix debugfs-ui/kernel/,files.o params.o reports.o timing.o watches.o)
# Only a module can have been built with other headers than the kernel was.
rvtlb-y += $(if $(filter m,$(CONFIG_RVTLB)),module/base/layout.o,module/base/text_end.o)

$(foreach o,$(flush-path),$(eval CFLAGS_REMOVE_$(o) := $(CC_FLAGS_FTRACE)))

# These hooks run for each flush, executable PTE, switch and wake: a frame would be much of them.
# An unwinder that finds s0 untouched only misses these functions.
no-frames := -fomit-frame-pointer -ffixed-x8 -foptimize-sibling-calls
CFLAGS_module/flush/entry.o := $(no-frames)
CFLAGS_module/flush/icache.o := $(no-frames)
CFLAGS_module/lazy/eqs.o := $(no-frames)
CFLAGS_module/lazy/track.o := $(no-frames)

ccflags-y += -I$(here)include -I$(here)module
# kbuild's -Wa,-mno-relax does not reach clang's assembler, and a module may have no R_RISCV_ALIGN.
asflags-y := -I$(here)module -mno-relax
