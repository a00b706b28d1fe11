// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: filters COUNT
 *
 * Start so many processes, one after the other. Each installs a seccomp filter, as a
 * hardened service does, and exits. The kernel frees the filter later, in a kworker.
 */

#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"

/* The kernel has to run this one for each getppid(), since the answer rests on an argument. */
static struct sock_filter program[] = {
	BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
	BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 4242, 0, 1),
	BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EDOM),
	BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
};

static void be_filtered(void)
{
	struct sock_fprog filter = { ARRAY_SIZE(program), program };

	if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter))
		die("seccomp: %s", strerror(errno));
	if (syscall(SYS_getppid, 4242) != -1 || errno != EDOM)
		die("the filter has not run");
	_exit(0);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		die_usage("usage: filters COUNT");

	for (long left = parse_number("COUNT", argv[1], 1, INT_MAX); left; left--) {
		pid_t child = fork();

		if (!child)
			be_filtered();
		await_success(child, "a filtered process");
	}
	return 0;
}
