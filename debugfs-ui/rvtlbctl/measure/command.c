// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "measure/command.h"
#include "measure/process.h"
#include "sys/undo.h"

/* What a counter's script prints, if no pattern says otherwise. */
static struct figure whole_line;

static struct workload *make_workloads(struct command *command, char *name, struct figure *figures,
				       int nr_figures)
{
	struct workload *workloads = xcalloc(nr_figures, sizeof(*workloads));

	command->output = (struct output) { .figures = figures, .nr_figures = nr_figures };
	*workloads = (struct workload) { .name = name, .unit = "s", .command = command };
	for (int i = 0; i < nr_figures; i++)
		workloads[i] = (struct workload) {
			.name = name, .command = command, .figure = &figures[i],
			.higher_is_better = !figures[i].lower_is_better,
		};
	return workloads;
}

struct workload *command_workloads(char **argv, struct figure *figures, int nr_figures)
{
	struct command *command = xcalloc(1, sizeof(*command));
	char *name = NULL;

	command->argv = argv;
	for (char **word = argv; *word; word++)
		append(&name, "%s%s", word == argv ? "" : " ", *word);
	return make_workloads(command, name, figures, nr_figures);
}

struct workload *counter_workloads(const char *script, struct figure *figures, int nr_figures,
				   bool lower_is_better)
{
	struct command *command = xcalloc(1, sizeof(*command));
	char **argv = xcalloc(4, sizeof(*argv));

	argv[0] = "sh";
	argv[1] = "-c";
	argv[2] = xstrdup(script);
	*command = (struct command) { .argv = argv, .is_counter = true };
	if (nr_figures)
		return make_workloads(command, argv[2], figures, nr_figures);

	figure_from_pattern(&whole_line, "--counter", ".*[0-9].*");
	whole_line.lower_is_better = lower_is_better;
	return make_workloads(command, argv[2], &whole_line, 1);
}

static void check_one_number(const struct output *output)
{
	const char *first = strpbrk(output->text, "0123456789");

	if (first && !strpbrk(strchrnul(first, '\n'), "0123456789"))
		return;
	output_show(output);
	die("--counter must print one number, or have one picked by --metric or --figure");
}

/* Returns how long it took. */
static double run(struct command *command)
{
	struct output *output = &command->output;
	struct ending ending;

	output_clear(output);
	ending = process_run(command->is_counter ? "--counter" : "the command", command->argv,
			     output);
	command->left_running |= ending.left_running;
	return ending.seconds;
}

static void read_figures(const struct output *output)
{
	if (output->figures == &whole_line)
		check_one_number(output);

	for (int i = 0; i < output->nr_figures; i++) {
		bool matched = output->figures[i].last.text;
		char *trouble = figure_read(&output->figures[i]);

		if (trouble && !matched)
			output_show(output);
		if (trouble)
			die("%s", one_line(trouble));
	}
}

static void sample_run(struct command *command, struct sample *samples)
{
	const struct output *output = &command->output;

	*samples = (struct sample) { .operations = 1 };
	counts_start(&samples->counts);
	samples->value = run(command);
	counts_stop(&samples->counts);

	read_figures(output);
	for (int i = 0; i < output->nr_figures; i++) {
		samples[i] = *samples;
		samples[i].value = output->figures[i].value;
		if (samples[i].value <= 0)
			die("%s read %g, but a ratio needs figures above 0",
			    output->figures[i].option, samples[i].value);
	}
}

/* The counter is taken to be read halfway through its script. Returns when that was. */
static double read_counter(struct command *command)
{
	double start = now(), when = start + run(command) / 2;

	read_figures(&command->output);
	return when;
}

/* The flushes are counted while the script is not running, and scaled to the whole time. */
static void sample_counter(struct command *command, double nap, struct sample *samples)
{
	const struct output *output = &command->output;
	double start = read_counter(command), seconds;
	struct counts counts;

	for (int i = 0; i < output->nr_figures; i++)
		samples[i].value = output->figures[i].value;
	counts_start(&counts);
	undo_pause(nap);
	counts_stop(&counts);
	seconds = read_counter(command) - start;

	for (int i = 0; i < output->nr_figures; i++) {
		const struct figure *figure = &output->figures[i];
		double before = samples[i].value, rate = (figure->value - before) / seconds;

		if (rate <= 0)
			die("the counter%s%s went from %.15g to %.15g: %s", figure->name ? " " : "",
			    figure->name ?: "", before, figure->value,
			    rate < 0 ? "it must only grow; was the service restarted?" :
				       "give the service traffic, or raise --time");
		samples[i] = (struct sample) { rate, rate * nap, counts };
	}
}

void sample_command(struct command *command, long milliseconds, struct sample *samples)
{
	if (command->is_counter)
		sample_counter(command, (double)milliseconds / 1000, samples);
	else
		sample_run(command, samples);
}

char *workload_unit(const struct workload *workload)
{
	const char *unit = workload->figure ? figure_unit(workload->figure) : workload->unit;

	if (workload->command && workload->command->is_counter)
		return xasprintf("%s/s", *unit ? unit : "counts");
	return xstrdup(unit);
}

const char *workload_figure_name(const struct workload *workload)
{
	const struct figure *figure = workload->figure;

	if (!figure)
		return NULL;
	return figure->name ?: workload->command->output.nr_figures > 1 ? figure->pattern : NULL;
}
