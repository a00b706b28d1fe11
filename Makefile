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
SHORT_KERNELS := stable linux-plain linux-debug

# Any other KERNEL is a directory in which the user has built one. The harness calls it "own".
ifeq ($(filter-out stable backports $(BUILT_KERNELS),$(value KERNEL)),)
GUEST := $(KERNEL)
TESTED := stable backports linux-board
TEST_RUNS := tests/harness/runs
else
export RVTLB_KERNEL := $(value KERNEL)
GUEST := own
TESTED := own
TEST_RUNS := tests/harness/own-runs
endif

.PHONY: all module mend-headers install install-module install-tool install-dkms uninstall deb clean
.PHONY: demo shell check test test-short test-kernels test-install soak bench lint help

all: module rvtlbctl ## rvtlb.ko and rvtlbctl, for the running kernel or KDIR

module:
	@packaging/headers check '$(KDIR)' $(if $(filter file,$(origin KDIR)),$(RUNNING_KERNEL))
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

shell: ## a guest prompt with the module loaded (KERNEL=stable|backports|DIRECTORY MACHINE=...)
	@$(FETCH) tools busybox stressors $(GUEST)
	@$(RUN) tests/harness/shell $(GUEST) $(MACHINE)

check: ## the quick tests that need no guest
	@$(FETCH) tools
	@$(RUN) tests/harness/test '^host/(harness|layout|bench|rvtlbctl|plan|plugin|rules|probes|headers|mov|strict|recogniser|inlined|statistics|fit|figures|climb|trials|commands)'

test: ## all tests (ONLY=REGEX picks among the runs), or with KERNEL=DIRECTORY that kernel's
	@$(FETCH) tools busybox stressors $(TESTED)
	@$(RUN) env RUNS=$(TEST_RUNS) KERNELS='$(TESTED)' tests/harness/test '$(value ONLY)'

test-short: ## a little of test-kernels: Linux 6.1, the debug kernel, failures and leaks
	@$(FETCH) tools busybox stressors $(SHORT_KERNELS)
	@$(RUN) env RUNS=tests/kernels/short-runs KERNELS='$(SHORT_KERNELS)' \
		tests/harness/test '^(stable|linux-)'

test-kernels: ## build the other small kernels, once, and run the long tests (ONLY=REGEX)
	@$(FETCH) tools busybox stressors stable backports $(BUILT_KERNELS)
	@$(RUN) env RUNS=tests/kernels/runs KERNELS='stable backports $(BUILT_KERNELS)' \
		tests/harness/test '$(value ONLY)'

test-install: deb ## install the packages, and a clone, in an emulated Debian
	@$(FETCH) tools stable debian
	@tests/install/prepare
	@$(RUN) tests/install/run

soak: ## ten minutes of stress and changes, on each kernel and transport (ONLY=KERNEL/MACHINE)
	@$(FETCH) tools busybox stressors $(TESTED)
	@$(RUN) env SOAK_SECONDS=600 RUNS=tests/harness/soaks KERNELS='$(TESTED)' \
		tests/harness/test '$(value ONLY).*/soak'

bench: ## measure the figures, and write them into the docs; ONLY=REGEX just prints some
	@$(FETCH) tools busybox stressors programs stable backports linux-plain linux-board
	@$(RUN) tests/bench/run '$(value ONLY)'

lint: ## checkpatch, sparse, W=1, clang-tidy and shellcheck
	@$(FETCH) tools linters stable backports
	@tests/harness/enter linters tests/harness/lint

help: ## this list
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' Makefile | expand -t 16
