# SPDX-License-Identifier: GPL-2.0-only
# Which compiler builds the module, and which rvtlbctl.

# kbuild heeds these two only on the command line.
given = $(if $(filter command,$(origin $(1))),$($(1)))

# Where the kernel's .config and generated headers are.
output = $(or $(call given,O),$(KBUILD_OUTPUT))
OBJTREE = $(if $(filter /%,$(firstword $(output))),,$(KDIR)$(if $(output),/))$(output)

kernel_has = $(shell grep -sx CONFIG_$(1)=y '$(OBJTREE)/.config')

# Unless the user has chosen, a kernel that clang has built gets clang, with the same tools.
clang_tools = $(if $(call kernel_has,LD_IS_LLD),LLVM=1,CC=clang) \
	$(if $(call kernel_has,AS_IS_GNU),LLVM_IAS=0)
TOOLCHAIN = $(if $(LLVM)$(call given,CC),,$(if $(call kernel_has,CC_IS_CLANG),$(clang_tools)))

# LLVM may be a folder, or a suffix such as -19.
clang = $(filter %/,$(LLVM))clang$(filter -%,$(LLVM))
MODULE_CC = $(or $(call given,CC),$(if $(LLVM)$(TOOLCHAIN),$(clang),$(CROSS_COMPILE)gcc))

# For a kernel, CC=clang takes its target from CROSS_COMPILE. So it does here, unless CC names one.
tool_cc = $(if $(filter default,$(origin CC)),$(if $(LLVM),$(clang),$(CROSS_COMPILE)gcc),$(CC))
target = $(if $(filter clang%,$(notdir $(tool_cc))),$(notdir $(CROSS_COMPILE:%-=%)))
TOOL_CC = $(tool_cc) $(if $(filter --target% -target,$(tool_cc)),,$(target:%=--target=%))
