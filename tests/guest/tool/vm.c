// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: vm ROUNDS
 *
 * A KVM guest on hart 1 reads a word of its memory, and exits with it. While that hart is
 * idle, a thread on hart 0 gives the guest a new page with another word. Fails if the
 * guest or its thread ever reads an old one.
 */

#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <semaphore.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/siblings.h"

#define PAGE	4096UL

/* The guest starts at address 0, and has no memory past its second page. */
static const uint32_t code[] = {
	0x000012b7,	/* lui t0, 1 */
	0x0002a303,	/* lw t1, 0(t0) */
	0x000022b7,	/* lui t0, 2 */
	0x0062a023,	/* sw t1, 0(t0) */
	0xff1ff06f,	/* j 0 */
};

static sem_t go, done;
static struct kvm_run *run;
static uint32_t *word, expected;
static int vcpu;

static int must(int result, const char *what)
{
	if (result < 0)
		die("%s: %s", what, strerror(errno));
	return result;
}

static void run_guest(int hart)
{
	(void)hart;
	sem_wait(&go);
	must((int)TEMP_FAILURE_RETRY(ioctl(vcpu, KVM_RUN, 0)), "KVM_RUN");
	if (run->exit_reason != KVM_EXIT_MMIO || READ_ONCE(*word) != expected ||
	    memcmp(run->mmio.data, &expected, sizeof(expected)) != 0)
		die("round %u: exit %u, with %u", expected, run->exit_reason, *run->mmio.data);
	sem_post(&done);
}

int main(int argc, char **argv)
{
	char *memory = xmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
	struct kvm_userspace_memory_region region = {
		.memory_size = 2 * PAGE, .userspace_addr = (uintptr_t)memory,
	};
	int kvm = must(open("/dev/kvm", O_RDWR), "/dev/kvm");
	int vm = must(ioctl(kvm, KVM_CREATE_VM, 0), "KVM_CREATE_VM");
	long rounds = parse_number("ROUNDS", argc == 2 ? argv[1] : "", 1, 1000);

	memcpy(memory, code, sizeof(code));
	word = (uint32_t *)(memory + PAGE);
	must(ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region), "KVM_SET_USER_MEMORY_REGION");
	vcpu = must(ioctl(vm, KVM_CREATE_VCPU, 0), "KVM_CREATE_VCPU");
	run = mmap(NULL, sizeof(*run), PROT_READ | PROT_WRITE, MAP_SHARED, vcpu, 0);

	sem_init(&go, 0, 0);
	sem_init(&done, 0, 0);
	cpus_pin(0);
	siblings_start(1, 1, run_guest);
	for (expected = 1; expected <= rounds; expected++) {
		usleep(10000);
		madvise(word, PAGE, MADV_DONTNEED);
		WRITE_ONCE(*word, expected);
		sem_post(&go);
		sem_wait(&done);
	}
	return 0;
}
