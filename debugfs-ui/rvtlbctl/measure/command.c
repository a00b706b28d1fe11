// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "measure/command.h"
#include "sys/cpus.h"
#include "sys/undo.h"

#define SHOWN_OUTPUT	1000	/* bytes, of a command that failed */

struct workload command_workload(char **argv, const char *metric, bool lower_is_better)
{
	struct command *command = xcalloc(1, sizeof(*command));
	struct workload workload = {
		.unit = metric ? "metric" : "s",
		.higher_is_better = metric && !lower_is_better,
		.command = command,
	};
	int err = metric ? regcomp(&command->pattern, metric, REG_EXTENDED | REG_NEWLINE) : 0;
	char reason[100];

	if (err) {
		regerror(err, &command->pattern, reason, sizeof(reason));
		die_usage("--metric \"%s\": %s", metric, reason);
	}
	command->argv = argv;
	command->metric = metric;
	for (char **word = argv; *word; word++)
		append(&workload.name, "%s%s", word == argv ? "" : " ", *word);
	return workload;
}

/* With a space for each NUL. */
static char *read_output(int fd)
{
	size_t size = lseek(fd, 0, SEEK_END);
	char *text = xcalloc(size + 1, 1);

	if (pread(fd, text, size, 0) < 0)
		die("cannot read the command's output: %s", strerror(errno));
	for (size_t i = 0; i < size; i++)
		text[i] = (char)(text[i] ?: ' ');
	close(fd);
	return text;
}

static void show_end_of(char *output)
{
	size_t len = strlen(trim(output));

	if (len)
		fprintf(stderr, "%s\n", output + (len > SHOWN_OUTPUT ? len - SHOWN_OUTPUT : 0));
}

static _Noreturn void become(char **argv, int output)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	setpgid(0, 0);
	if (nothing >= 0)
		dup2(nothing, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	execvp(argv[0], argv);
	fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
	_exit(127);
}

/* On all our CPUs, and in a group that a signal to us ends too. Returns all that it printed. */
static char *run(const char *what, char **argv, double *seconds)
{
	int fd = memfd_create("output", MFD_CLOEXEC), status;
	double start;
	char *output;
	pid_t child;

	if (fd < 0)
		die("memfd_create: %s", strerror(errno));
	cpus_unpin();

	start = now();
	child = undo_fork();
	if (!child)
		become(argv, fd);
	setpgid(child, child);
	undo_kill_group(child);
	status = wait_for(child);
	*seconds = now() - start;
	undo_kill_group(0);

	output = read_output(fd);
	if (status)
		show_end_of(output);
	if (WIFSIGNALED(status))
		die("%s was killed (%s), so the run stops", what, strsignal(WTERMSIG(status)));
	if (status)
		die("%s failed with exit status %d, so the run stops", what, WEXITSTATUS(status));
	return output;
}

/* The last match's first group, or all of it; or NULL. */
static char *last_match(const regex_t *pattern, const char *output)
{
	const char *at = output;
	regmatch_t match[2];
	char *found = NULL;

	while (*at && !regexec(pattern, at, ARRAY_SIZE(match), match,
			       at == output || at[-1] == '\n' ? 0 : REG_NOTBOL)) {
		const regmatch_t *part = &match[match[1].rm_so >= 0];

		if (part->rm_eo > part->rm_so) {
			free(found);
			found = xasprintf("%.*s", part->rm_eo - part->rm_so, at + part->rm_so);
		}
		at += match->rm_eo ?: 1;
	}
	return found;
}

static double read_metric(const struct command *command, char *output)
{
	char *found = last_match(&command->pattern, output), *start, *end;
	double value;

	if (!found) {
		show_end_of(output);
		die("nothing in the command's output matches --metric \"%s\"", command->metric);
	}

	start = found + strcspn(found, "0123456789");
	start -= start > found && start[-1] == '.';
	start -= start > found && start[-1] == '-';
	value = strtod(start, &end);
	/* 1,234 is a thousand to some and one to others. */
	if (end == start || strpbrk(end, "0123456789"))
		die("--metric matched \"%s\", which is not one plain number: put that in a (group)",
		    one_line(found));
	if (value <= 0 || !isfinite(value))
		die("--metric matched \"%s\", but a ratio needs figures above 0", one_line(found));
	free(found);
	return value;
}

struct sample sample_command(const struct workload *workload)
{
	const struct command *command = workload->command;
	struct sample sample = { .operations = 1 };
	char *output;

	counts_start(&sample.counts);
	output = run("the command", command->argv, &sample.value);
	counts_stop(&sample.counts);

	if (command->metric)
		sample.value = read_metric(command, output);
	free(output);
	return sample;
}

void run_preparation(const char *script)
{
	double seconds;

	free(run("--prepare", (char *[]) { "sh", "-c", (char *)script, NULL }, &seconds));
}
