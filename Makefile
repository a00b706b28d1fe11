# SPDX-License-Identifier: GPL-2.0-only

# KERNEL_SRC is Yocto's name for KDIR. It asks for the module alone, and has no C library then.
KDIR ?= $(or $(KERNEL_SRC),/lib/modules/$(shell uname -r)/build)
NAMES_A_KERNEL = $(KERNEL_SRC)$(filter-out file,$(origin KDIR))
.DEFAULT_GOAL := $(if $(KERNEL_SRC),modules,all)

RUNNING_KERNEL = "$$(uname -r)" "$$(uname -v)" /proc/config.gz "/boot/config-$$(uname -r)"
PREFIX ?= /usr/local
DESTDIR ?= $(INSTALL_MOD_PATH)
CFLAGS ?= -O2 -g
LINKAGE ?= -static

include debugfs-ui/rvtlbctl/flags.mk
include packaging/compilers.mk

RVTLB_VERSION := $(shell sed -n 's/.*RVTLB_VERSION.*"\(.*\)"/\1/p' include/rvtlb/interface.h)

FETCH := tests/harness/fetch
ROOT := tools
RUN = tests/harness/enter $(ROOT)

# For "make demo" and "make shell": see tests/harness/machines.
KERNEL ?= stable
MACHINE ?= sbi

BUILT_KERNELS = $(shell grep -o '^linux-[a-z-]*' tests/kernels/list)
SHORT_KERNELS := linux-board linux-plain

# A name may lack its "linux-". Any other KERNEL is a directory in which the user has built one,
# which the harness calls "own".
ifeq ($(filter-out stable backports $(BUILT_KERNELS) $(BUILT_KERNELS:linux-%=%),$(value KERNEL)),)
GUEST := $(or $(filter linux-$(KERNEL),$(BUILT_KERNELS)),$(KERNEL))
TESTED := $(GUEST)
TEST_RUNS := $(if $(filter stable,$(GUEST)),quick check,short kernels)
SOAKED := stable backports linux-board linux-debug
else
export RVTLB_KERNEL := $(value KERNEL)
GUEST := own
TESTED := own
TEST_RUNS := own
SOAKED := own
endif

# These need clang, or what links a kernel.
ifneq ($(filter own linux-clang linux-built-in,$(GUEST)),)
ROOT := builders
endif
test-kernels test-builds: ROOT := builders

# $(call run-tests,TABLES,KERNELS,MORE PARTS OF THE CACHE,SECONDS FOR A GUEST): see tests/runs/check.
define run-tests
	@$(FETCH) $(ROOT) busybox stressors $(2) $(3)
	@$(RUN) env RUNS='$(1)' KERNELS='$(2)' GUEST_SECONDS=$(4) tests/harness/test '$(value ONLY)'
endef

.PHONY: all module modules modules_install in-tree mend-headers clean
.PHONY: install install-module install-tool install-dkms uninstall deb
.PHONY: demo shell check test test-short test-tool test-wrong test-kernels test-builds test-install
.PHONY: soak bench lint help

all: modules rvtlbctl ## rvtlb.ko and rvtlbctl, for the running kernel or KDIR

modules: ## rvtlb.ko alone
	@COMPILER='$(MODULE_CC)' SOURCE='$(KDIR)' packaging/headers check '$(OBJTREE)' \
		$(if $(NAMES_A_KERNEL),,$(RUNNING_KERNEL))
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' $(TOOLCHAIN) modules

# Or make would take this for the folder, and do nothing.
module: modules

modules_install: $(filter all modules,$(MAKECMDGOALS)) ## install it as kbuild does, under INSTALL_MOD_PATH
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' $(TOOLCHAIN) \
		INSTALL_MOD_PATH='$(or $(INSTALL_MOD_PATH),$(DESTDIR))' modules_install

in-tree: ## add rvtlb to the kernel's source in KDIR, as CONFIG_RVTLB
	@packaging/in-tree '$(if $(NAMES_A_KERNEL),$(KDIR))'

mend-headers: ## rebuild the programs of a headers package that was made on a PC
	@packaging/headers mend '$(OBJTREE)'

rvtlbctl: $(TOOL_SOURCES) $(TOOL_HEADERS)
	@test -z '$(findstring riscv,$(ARCH) $(CROSS_COMPILE))' || \
		$(TOOL_CC) -dumpmachine | grep -q ^riscv || \
		{ echo 'rvtlbctl needs a compiler for RISC-V: check CROSS_COMPILE and CC.' >&2; exit 1; }
	$(TOOL_CC) $(TOOL_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(LINKAGE) -o $@ \
		$(TOOL_SOURCES) -lm

install: install-module install-tool ## install both, under DESTDIR and PREFIX; loads nothing

install-module: modules
	@packaging/files install module '$(DESTDIR)' '$(PREFIX)' '$(OBJTREE)'

install-tool: rvtlbctl
	@packaging/files install tool '$(DESTDIR)' '$(PREFIX)'

install-dkms: ## put the module's source where DKMS looks for it
	@packaging/files install source '$(DESTDIR)' '$(PREFIX)'
	@echo 'To build it now and for each new kernel: dkms install rvtlb/$(RVTLB_VERSION)'

uninstall: ## remove what "make install" and "make install-dkms" put there
	@packaging/files remove 'source module tool' '$(DESTDIR)' '$(PREFIX)' '$(OBJTREE)'

deb: ## build/deb/rvtlb-dkms_*.deb and rvtlbctl_*.deb, checked by lintian
	@$(FETCH) packagers
	@tests/harness/enter packagers env MAINTAINER='$(MAINTAINER)' packaging/deb

clean: ## remove what was built; the cache stays
	rm -rf build rvtlbctl
	if test -d '$(KDIR)'; then $(MAKE) -C '$(KDIR)' M='$(CURDIR)' $(TOOLCHAIN) clean; fi

demo: ## boot a stock kernel in QEMU, load the module and print an A/B table
	@$(FETCH) $(ROOT) busybox $(GUEST)
	@$(RUN) tests/harness/demo $(GUEST) $(MACHINE)

# These are the user's text, which make is not to expand.
unexport SHARE COMMAND
shell: export RVTLB_SHARE := $(value SHARE)
shell: export RVTLB_COMMAND := $(value COMMAND)
shell: ## a guest with the module loaded (KERNEL=... MACHINE=... SHARE=DIRECTORY COMMAND='...')
	@RVTLB_SHARE= $(FETCH) $(ROOT) busybox stressors $(GUEST) </dev/null
	@$(RUN) tests/harness/build $(GUEST) </dev/null >&2
	@$(RUN) tests/harness/shell $(GUEST) $(MACHINE)

check: ## the quick tests that need no guest
	@$(FETCH) $(ROOT) dkms
	@$(RUN) env RUNS=check tests/harness/test '$(value ONLY)'

test: ## those, and guests on Debian's kernel; or on KERNEL=NAME|DIRECTORY (ONLY=REGEX picks runs)
	$(call run-tests,$(TEST_RUNS),$(TESTED),dkms,$(if $(filter stable,$(TESTED)),600,2400))

test-short: ## build a kernel like a board's and one that cannot batch, once, and test on them
	$(call run-tests,short,$(SHORT_KERNELS),,900)

test-tool: ## the long tests of rvtlbctl
	$(call run-tests,tool,stable linux-board,programs subjects java,1800)

test-wrong: ## the protocol's model, and the wrong variants that the tests have to catch
	$(call run-tests,wrong,stable $(SHORT_KERNELS),,1200)

test-kernels: ## build the other small kernels, once, and test all kernels and machines
	$(call run-tests,kernels compilers,stable backports $(BUILT_KERNELS),uefi,2400)

test-builds: ## build as Yocto and Buildroot do, and for each option that docs/kernels.md names
	$(call run-tests,builds,stable backports $(BUILT_KERNELS),musl,2400)

test-install: deb ## upgrade the packages, and install a clone, in an emulated Debian
	@$(FETCH) $(ROOT) stable debian
	@tests/install/prepare
	@$(RUN) tests/install/run '$(value ONLY)'

soak: ## ten minutes of stress and changes, on each kernel and transport (ONLY=KERNEL/MACHINE)
	@$(FETCH) $(ROOT) busybox stressors $(SOAKED)
	@$(RUN) env SOAK_SECONDS=600 GUEST_SECONDS=3000 RUNS=soak KERNELS='$(SOAKED)' \
		tests/harness/test '$(value ONLY)'

bench: ## measure the figures, and write them into the docs; ONLY=REGEX just prints some
	@$(FETCH) $(ROOT) busybox stressors programs stable backports linux-plain linux-board
	@$(RUN) tests/bench/run '$(value ONLY)'

lint: ## checkpatch, sparse, W=1, clang-tidy and shellcheck
	@$(FETCH) tools linters stable backports
	@tests/harness/enter linters tests/harness/lint

help: ## this list
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' Makefile | expand -t 16
