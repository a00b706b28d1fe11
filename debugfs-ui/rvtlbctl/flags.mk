# SPDX-License-Identifier: GPL-2.0-only
# How rvtlbctl is built, for the top Makefile and for the tests that link its parts.

TOOL := debugfs-ui/rvtlbctl
TOOL_SOURCES := $(wildcard $(TOOL)/*.c $(TOOL)/*/*.c)
TOOL_HEADERS := $(wildcard $(TOOL)/*.h $(TOOL)/*/*.h include/rvtlb/*.h)
TOOL_FLAGS := -std=gnu11 -D_GNU_SOURCE -Iinclude -idirafter $(TOOL) -pthread -Wall -Wextra
