# SPDX-License-Identifier: GPL-2.0-only
# The user-space programs of the tests. Run from the top of the tree.

include debugfs-ui/rvtlbctl/flags.mk

GUEST_CC := riscv64-linux-gnu-gcc -O2 -g -Werror $(TOOL_FLAGS)
GUEST_PARTS := $(patsubst $(TOOL)/%.c,build/tool/%.o,$(TOOL_SOURCES))
GUEST_FOLDERS := tests/guest tests/guest/lazy tests/guest/tool
GUEST_PROGRAMS := $(patsubst %.c,build/guest/%,$(notdir $(wildcard $(GUEST_FOLDERS:=/*.c))))
vpath %.c $(GUEST_FOLDERS)

HOST_CC := gcc -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all $(TOOL_FLAGS)
TOOL_LIB := $(wildcard $(TOOL)/lib/*.c)
HOST_PARTS := $(patsubst $(TOOL)/%.c,build/host/tool/%.o,$(TOOL_SOURCES))
HOST_HEADERS := $(wildcard include/rvtlb/*.h module/*/*.h tests/host/*.h tests/host/*/*.h) \
	tests/plugin/rules.h

HOST_TESTS := plan rules move strict statistics fit figures climb trials sentences conclusions symbols

.PHONY: guest host
guest: build/plugin/tlb.so build/guest/rvtlbctl build/guest/data build/guest/known-shared \
	$(GUEST_PROGRAMS)
host: $(addprefix build/host/,$(HOST_TESTS) loops mover recognise rvtlbctl rvtlbctl-plain \
	terminal) build/plugin/tlb.so build/plugin/bare

build/tool/%.o: $(TOOL)/%.c $(TOOL_HEADERS)
	mkdir -p $(@D)
	$(GUEST_CC) -c -o $@ $<

build/tool/parts.a: $(GUEST_PARTS)
	rm -f $@
	riscv64-linux-gnu-ar rc $@ $^

build/guest/rvtlbctl: $(GUEST_PARTS)
	mkdir -p $(@D)
	$(GUEST_CC) -static -s -o $@ $^ -lm

build/guest/%: %.c build/tool/parts.a tests/plugin/marks.h $(wildcard tests/guest/*.h)
	mkdir -p $(@D)
	$(GUEST_CC) -Itests -static -s -o $@ $(filter-out %.h,$^) -lm

# With its symbols, and with Debian's C library or whatever malloc is preloaded.
build/guest/known-shared: tests/guest/tool/known.c build/tool/parts.a
	mkdir -p $(@D)
	$(GUEST_CC) -g0 -fno-optimize-sibling-calls -fomit-frame-pointer -o $@ $^ -lm

build/guest/data: $(wildcard tests/guest/data/*.[ch]) build/tool/parts.a
	mkdir -p $(@D)
	$(GUEST_CC) -static -s -o $@ $(filter-out %.h,$^) -lm

build/plugin/tlb.so: $(wildcard tests/plugin/*.[ch])
	mkdir -p $(@D)
	gcc -O2 -g -flto -Werror $(TOOL_FLAGS) -Wno-unused-parameter -shared -fPIC \
		-fvisibility=hidden -o $@ $(filter %.c,$^)

build/plugin/bare: $(wildcard tests/plugin/bare/* tests/plugin/*.h)
	mkdir -p $(@D)
	$(GUEST_CC) -O1 -march=rv64gc_svinval -mcmodel=medany -mno-relax -fno-pie -ffreestanding \
		-nostdlib -static -Wno-main \
		-Wl,-N,--section-start=.init=0x80000000,--build-id=none,--no-warn-rwx-segments \
		-o $@ $(filter %.c %.S,$^)

build/host/tool/%.o: $(TOOL)/%.c $(TOOL_HEADERS)
	mkdir -p $(@D)
	$(HOST_CC) -O0 -c -o $@ $<

build/host/rvtlbctl: $(HOST_PARTS)
	$(HOST_CC) -o $@ $^ -lm

# Without the sanitizers, which take over signals and need much address space.
build/host/rvtlbctl-plain: $(TOOL_SOURCES) $(TOOL_HEADERS)
	mkdir -p $(@D)
	gcc -Werror $(TOOL_FLAGS) -o $@ $(TOOL_SOURCES) -lm

build/host/trials: tests/host/trials.c tests/host/ktap.c $(TOOL_LIB) \
		$(filter-out %/verification.c,$(wildcard $(TOOL)/stale/*.c)) \
		$(addprefix $(TOOL)/,sys/code.c sys/cpus.c sys/journal.c sys/undo.c \
			workloads/migration.c) \
		$(HOST_HEADERS) $(TOOL_HEADERS)
	mkdir -p $(@D)
	gcc -Werror $(TOOL_FLAGS) -o $@ $(filter %.c,$^) -lm

build/host/terminal: tests/guest/tool/terminal.c $(TOOL_LIB)
	mkdir -p $(@D)
	gcc -Werror $(TOOL_FLAGS) -o $@ $^ -lm

$(addprefix build/host/,sentences conclusions symbols): build/host/%: tests/host/tool/%.c \
		tests/host/ktap.c $(filter-out %/main.o,$(HOST_PARTS)) $(HOST_HEADERS)
	$(HOST_CC) -Itests/host -o $@ $(filter %.c %.o,$^) -lm

$(addprefix build/host/,statistics fit figures climb): build/host/%: tests/host/%.c \
		tests/host/ktap.c $(HOST_HEADERS) \
		$(filter $(addprefix build/host/tool/,lib/% math/% parse/%),$(HOST_PARTS))
	$(HOST_CC) -o $@ $(filter %.c %.o,$^) -lm

# The module's sources compile on the host as they are: every kernel header
# that they name is empty, and tests/host/kernel/ supplies what they use.
build/host/include: $(wildcard module/*.[ch] module/*/*.[ch])
	rm -rf $@
	sed -n 's,^#include <\(\(linux\|asm\|trace\)/.*\)>,\1,p' $^ | grep -v "errno\|limits" | sort -u | \
		xargs -I{} install -D /dev/null $@/{}

AS_KERNEL := -Ibuild/host/include -Itests/host -include tests/host/kernel/basics.h

build/host/plan: tests/host/plan.c tests/host/ktap.c $(HOST_HEADERS) build/host/include
	$(HOST_CC) $(AS_KERNEL) -Imodule -o $@ $(filter %.c,$^)

build/host/rules: tests/host/rules.c tests/host/ktap.c $(HOST_HEADERS)
	mkdir -p $(@D)
	$(HOST_CC) -o $@ $(filter %.c,$^)

build/host/recognise: tests/host/fault/recognise.c module/text/decode.c module/fault/recognise.c \
		      $(HOST_HEADERS) build/host/include
	$(HOST_CC) $(AS_KERNEL) -include errno.h -Imodule -o $@ $(filter %.c,$^)

build/host/loops: tests/host/fault/loops.c \
		  $(addprefix module/,fault/loop.c text/decode.c text/move.c) \
		  $(HOST_HEADERS) build/host/include
	$(HOST_CC) $(AS_KERNEL) -include errno.h -include string.h -Imodule -o $@ $(filter %.c,$^)

MOVER := tests/host/ktap.c tests/host/same.c module/text/decode.c module/text/move.c
build/host/move build/host/mover: build/host/%: tests/host/%.c $(MOVER) $(HOST_HEADERS) \
		build/host/include
	$(HOST_CC) $(AS_KERNEL) -include errno.h -include string.h -Imodule -o $@ $(filter %.c,$^)

# The strict TLB model, around the module's sources or a wrong variant's copy of them.
STRICT_CC := gcc -g -Werror $(TOOL_FLAGS) -Wno-unused-parameter -Wno-sign-compare $(AS_KERNEL) \
	-D__initconst= -include tests/host/kernel/linux.h
STRICT_PARTS := $(patsubst tests/host/%.c,build/host/%.o,$(wildcard tests/host/model/*.c) \
	tests/host/ktap.c)
MODELLED := fence/remote.c lazy/track.c lazy/lazy.c lazy/park.c lazy/deferred.c fault/fault.c \
	lazy/callers.c lazy/eqs.c lazy/isolated.c \
	config/change.c config/policies.c $(addprefix flush/,batch.c code.c entry.c flush.c \
		icache.c kernel_code.c pending.c ranges.c reclaim.c refault.c report.c state.c) \
	hook/hook.c

build/host/%.o: tests/host/%.c $(HOST_HEADERS) build/host/include
	mkdir -p $(@D)
	$(STRICT_CC) -O2 -Imodule -c -o $@ $<

build/host/strict: $(STRICT_PARTS) $(addprefix module/,$(MODELLED))
	$(STRICT_CC) -O1 -fsanitize=undefined -fno-sanitize-recover=all -Imodule -o $@ $^

# The model takes RVTLB_MAX_THRESHOLD from the planner, so that part is rebuilt too.
build/host/wrong/strict: $(filter-out %/policies.o,$(STRICT_PARTS)) tests/host/model/policies.c \
			 $(wildcard $(addprefix build/host/wrong/,module/*/*.[ch] include/*/*.h))
	$(subst -Iinclude,-I$(@D)/include,$(STRICT_CC)) -I$(@D)/module -o $@ \
		$(filter %.o tests/%.c,$^) $(addprefix $(@D)/module/,$(MODELLED))
