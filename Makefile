# SPDX-License-Identifier: GPL-2.0-only

KDIR ?= /lib/modules/$(shell uname -r)/build
RUNNING_KERNEL = "$$(uname -r)" "$$(uname -v)" /proc/config.gz "/boot/config-$$(uname -r)"
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
LINKAGE ?= -static

include debugfs-ui/rvtlbctl/flags.mk

RVTLB_VERSION := $(shell sed -n 's/.*RVTLB_VERSION.*"\(.*\)"/\1/p' include/rvtlb/interface.h)

FETCH := tests/harness/fetch
RUN := tests/harness/enter tools

# For "make demo" and "make shell": see tests/harness/machines.
KERNEL ?= stable
MACHINE ?= sbi

BUILT_KERNELS = $(shell grep -o '^linux-[a-z]*' tests/kernels/list)
SHORT_KERNELS := linux-board linux-plain

# A name may lack its "linux-". Any other KERNEL is a directory in which the user has built one,
# which the harness calls "own".
ifeq ($(filter-out stable backports $(BUILT_KERNELS) $(BUILT_KERNELS:linux-%=%),$(value KERNEL)),)
GUEST := $(or $(filter linux-$(KERNEL),$(BUILT_KERNELS)),$(KERNEL))
TESTED := stable
TEST_RUNS := quick check
SOAKED := stable backports linux-board
else
export RVTLB_KERNEL := $(value KERNEL)
GUEST := own
TESTED := own
TEST_RUNS := own
SOAKED := own
endif

# $(call run-tests,TABLES,KERNELS,MORE PARTS OF THE CACHE,SECONDS FOR A GUEST): see tests/runs/check.
define run-tests
	@$(FETCH) tools busybox stressors $(2) $(3)
	@$(RUN) env RUNS='$(1)' KERNELS='$(2)' GUEST_SECONDS=$(4) tests/harness/test '$(value ONLY)'
endef

.PHONY: all module mend-headers install install-module install-tool install-dkms uninstall deb clean
.PHONY: demo shell check test test-short test-tool test-wrong test-kernels test-install
.PHONY: soak bench lint help

all: module rvtlbctl ## rvtlb.ko and rvtlbctl, for the running kernel or KDIR

module:
	@COMPILER='$(if $(filter default,$(origin CC)),$(CROSS_COMPILE)gcc,$(CC))' \
		packaging/headers check '$(KDIR)' $(if $(filter file,$(origin KDIR)),$(RUNNING_KERNEL))
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

mend-headers: ## rebuild the programs of a headers package that was made on a PC
	@packaging/headers mend '$(KDIR)'

rvtlbctl: $(TOOL_SOURCES) $(TOOL_HEADERS)
	$(CROSS_COMPILE)gcc $(TOOL_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(LINKAGE) -o $@ \
		$(TOOL_SOURCES) -lm

install: install-module install-tool ## install both, under DESTDIR and PREFIX; loads nothing

install-module: module
	@packaging/files install module '$(DESTDIR)' '$(PREFIX)' '$(KDIR)'

install-tool: rvtlbctl
	@packaging/files install tool '$(DESTDIR)' '$(PREFIX)'

install-dkms: ## put the module's source where DKMS looks for it
	@packaging/files install source '$(DESTDIR)' '$(PREFIX)'
	@echo 'To build it now and for each new kernel: dkms install rvtlb/$(RVTLB_VERSION)'

uninstall: ## remove what "make install" and "make install-dkms" put there
	@packaging/files remove 'source module tool' '$(DESTDIR)' '$(PREFIX)' '$(KDIR)'

deb: ## build/deb/rvtlb-dkms_*.deb and rvtlbctl_*.deb, checked by lintian
	@$(FETCH) packagers
	@tests/harness/enter packagers env MAINTAINER='$(MAINTAINER)' packaging/deb

clean: ## remove what was built; the cache stays
	rm -rf build rvtlbctl
	if test -d '$(KDIR)'; then $(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean; fi

demo: ## boot a stock kernel in QEMU, load the module and print an A/B table
	@$(FETCH) tools busybox $(GUEST)
	@$(RUN) tests/harness/demo $(GUEST) $(MACHINE)

# These are the user's text, which make is not to expand.
unexport SHARE COMMAND
shell: export RVTLB_SHARE := $(value SHARE)
shell: export RVTLB_COMMAND := $(value COMMAND)
shell: ## a guest with the module loaded (KERNEL=... MACHINE=... SHARE=DIRECTORY COMMAND='...')
	@RVTLB_SHARE= $(FETCH) tools busybox stressors $(GUEST) </dev/null
	@$(RUN) tests/harness/build $(GUEST) </dev/null >&2
	@$(RUN) tests/harness/shell $(GUEST) $(MACHINE)

check: ## the quick tests that need no guest
	@$(FETCH) tools dkms
	@$(RUN) env RUNS=check tests/harness/test '$(value ONLY)'

test: ## those, and guests on Debian's kernel or on KERNEL=DIRECTORY (ONLY=REGEX picks runs)
	$(call run-tests,$(TEST_RUNS),$(TESTED),dkms,$(if $(filter own,$(TESTED)),2400,600))

test-short: ## build a kernel like a board's and one that cannot batch, once, and test on them
	$(call run-tests,short,$(SHORT_KERNELS),,900)

test-tool: ## the long tests of rvtlbctl
	$(call run-tests,tool,stable linux-board,programs subjects java,1800)

test-wrong: ## the protocol's model, and the wrong variants that the tests have to catch
	$(call run-tests,wrong,stable $(SHORT_KERNELS),,1200)

test-kernels: ## build the other small kernels, once, and test all kernels and machines
	$(call run-tests,kernels,stable backports $(BUILT_KERNELS),uefi,2400)

test-install: deb ## upgrade the packages, and install a clone, in an emulated Debian
	@$(FETCH) tools stable debian
	@tests/install/prepare
	@$(RUN) tests/install/run '$(value ONLY)'

soak: ## ten minutes of stress and changes, on each kernel and transport (ONLY=KERNEL/MACHINE)
	@$(FETCH) tools busybox stressors $(SOAKED)
	@$(RUN) env SOAK_SECONDS=600 RUNS=soak KERNELS='$(SOAKED)' tests/harness/test '$(value ONLY)'

bench: ## measure the figures, and write them into the docs; ONLY=REGEX just prints some
	@$(FETCH) tools busybox stressors programs stable backports linux-plain linux-board
	@$(RUN) tests/bench/run '$(value ONLY)'

lint: ## checkpatch, sparse, W=1, clang-tidy and shellcheck
	@$(FETCH) tools linters stable backports
	@tests/harness/enter linters tests/harness/lint

help: ## this list
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' Makefile | expand -t 16
