// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/load.h"
#include "sys/module.h"
#include "sys/undo.h"

static bool modprobe(void)
{
	pid_t child = undo_fork();

	if (!child) {
		setenv("PATH", "/usr/sbin:/usr/bin:/sbin:/bin", true);
		execlp("modprobe", "modprobe", "-q", RVTLB_NAME, "policy=observe", NULL);
		_exit(EXIT_FAILURE);
	}
	return !wait_for(child);
}

char *module_load(void)
{
	int fd = open(BUILT_MODULE, O_RDONLY | O_CLOEXEC), err;

	if (geteuid())
		return xstrdup("run this as root");
	if (fd < 0)
		return modprobe() ? NULL : xstrdup("no " BUILT_MODULE ", and modprobe failed");

	err = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;
	close(fd);
	return err ? xasprintf("insmod " BUILT_MODULE ": %s", strerror(err)) : NULL;
}

void module_unload(void)
{
	if (syscall(SYS_delete_module, RVTLB_NAME, O_NONBLOCK) && errno != ENOENT)
		notice("the module stays loaded: %s", strerror(errno));
}

const char *module_boot_place(void)
{
	return module_is_built_in() ? "the kernel's command line" :
				      "/etc/modprobe.d/" RVTLB_NAME ".conf";
}

char *module_boot_line(const char *settings)
{
	char *line = NULL;

	if (!module_is_built_in())
		return xasprintf("options " RVTLB_NAME " %s", settings);

	for (size_t length; (length = strcspn(settings, " ")); settings += strspn(settings, " ")) {
		append(&line, "%s" RVTLB_NAME ".%.*s", line ? " " : "", (int)length, settings);
		settings += length;
	}
	return line;
}
