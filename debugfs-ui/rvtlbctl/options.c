// SPDX-License-Identifier: GPL-2.0-only

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <rvtlb/interface.h>

#include "lib/util.h"
#include "options.h"

/* COMMAND stands for "--" and what follows it. getopt_long() returns 1 for a plain word. */
enum flag_id {
	OPT_COMMAND = 2, OPT_WORKLOAD, OPT_SUITE, OPT_COUNTER, OPT_ROUNDS, OPT_TIME, OPT_MARGIN,
	OPT_METRIC, OPT_HIGHER, OPT_LOWER, OPT_FIGURE, OPT_SETUP, OPT_PREPARE, OPT_CLEANUP,
	OPT_JSON, OPT_PROMETHEUS, OPT_MARKDOWN, OPT_BENCHSTAT, OPT_SVG, OPT_PID, OPT_CPU,
	OPT_INTERVAL, OPT_COUNT, OPT_REMOTE, OPT_BUDGET, OPT_APPLY, OPT_HELP, OPT_VERSION,
	NR_OPTS
};

#define OPT(name)	(1U << OPT_##name)
_Static_assert(NR_OPTS <= 32, "a set of options is an unsigned int");

/* Options that are WORK or go only with it, and others that all who measure take. */
#define WORK		(OPT(COMMAND) | OPT(WORKLOAD) | OPT(SUITE) | OPT(COUNTER) | OPT(METRIC) | \
			 OPT(FIGURE) | OPT(LOWER) | OPT(HIGHER) | OPT(SETUP) | OPT(PREPARE) |	  \
			 OPT(CLEANUP) | OPT(MARKDOWN) | OPT(SVG))
#define MEASURING	(WORK | OPT(JSON) | OPT(ROUNDS) | OPT(TIME))

#define MAX_MILLISECONDS	3600000
#define MIN_BUDGET		60
#define MAX_BUDGET		(24 * 3600)

static const struct verb verbs[] = {
	{ "doctor", "", "say what will work here, before insmod", 0, 0, OPT(JSON), cmd_doctor },
	{ "report", "[FILE]", "all that this machine can tell, in one file", 0, 1,
	  OPT(JSON) | OPT(MARKDOWN) | OPT(BUDGET), cmd_report },
	{ "status", "", "show the settings, and what the module found", 0, 0,
	  OPT(JSON), cmd_status },
	{ "set", "CONFIG", "change the settings", 1, INT_MAX, OPT(JSON), cmd_set },
	{ "stats", "", "show the counters", 0, 0, OPT(JSON) | OPT(PROMETHEUS), cmd_stats },
	{ "top", "", "show their rates, live", 0, 0,
	  OPT(JSON) | OPT(INTERVAL) | OPT(COUNT) | OPT(REMOTE), cmd_top },
	{ "explain", "[--pid PID|-- COMMAND]", "say why that, or the machine, flushes", 0, 0,
	  OPT(COMMAND) | OPT(JSON) | OPT(MARKDOWN) | OPT(PID) | OPT(CPU) | OPT(TIME),
	  cmd_explain },
	{ "ab", "CONFIG CONFIG... WORK", "compare with the first", 2, INT_MAX,
	  MEASURING | OPT(BENCHSTAT) | OPT(MARGIN), cmd_ab },
	{ "sweep", "KNOB VALUE... WORK", "the same, over one knob", 2, INT_MAX,
	  MEASURING | OPT(BENCHSTAT) | OPT(MARGIN), cmd_sweep },
	{ "run", "WORK", "measure the kernel as it is; needs no module", 0, 0,
	  MEASURING | OPT(BENCHSTAT), cmd_run },
	{ "tune", "[WORK]", "find the best settings for it, or the machine", 0, 0,
	  MEASURING | OPT(APPLY) | OPT(MARGIN), cmd_tune },
	{ "verify", "[CONFIG...]", "look for stale translations", 0, INT_MAX,
	  OPT(JSON) | OPT(ROUNDS), cmd_verify },
	{ "costs", "", "time each fence and each transport", 0, 0,
	  OPT(JSON) | OPT(ROUNDS), cmd_costs },
};

static const struct flag {
	const char *name, *value;
	enum flag_id id;
	const char *job;
} flags[] = {
	{ "workload", "NAME[:KEYS]", OPT_WORKLOAD, "a built-in workload; may be repeated" },
	{ "suite", NULL, OPT_SUITE, "all of them" },
	{ "counter", "SCRIPT", OPT_COUNTER, "the rate of the growing number that it prints" },
	{ "rounds", "N", OPT_ROUNDS, "samples of each CONFIG (24; tune 12, verify 4)" },
	{ "time", "TIME", OPT_TIME, "of a sample (200ms; --counter 1s), or explain (10s)" },
	{ "margin", "PERCENT", OPT_MARGIN, "call a difference within this equivalent" },
	{ "metric", "REGEX", OPT_METRIC, "take a figure from the output; may be repeated" },
	{ "higher-is-better", NULL, OPT_HIGHER, "of --metric and --counter (the default)" },
	{ "lower-is-better", NULL, OPT_LOWER, "of those" },
	{ "figure", "NAME[:lower]=REGEX", OPT_FIGURE, "the same, with its own name and direction" },
	{ "setup", "SCRIPT", OPT_SETUP, "start a service, once the settings are in place" },
	{ "prepare", "SCRIPT", OPT_PREPARE, "run this before each sample, untimed" },
	{ "cleanup", "SCRIPT", OPT_CLEANUP, "stop the service before they change, or on exit" },
	{ "json", NULL, OPT_JSON, "print one JSON document; top: one for each update" },
	{ "prometheus", NULL, OPT_PROMETHEUS, "stats: print for node_exporter's text files" },
	{ "markdown", NULL, OPT_MARKDOWN, "print Markdown, as for a pull request" },
	{ "benchstat", NULL, OPT_BENCHSTAT, "print the samples for benchstat" },
	{ "svg", "FILE", OPT_SVG, "also draw the result" },
	{ "pid", "PID", OPT_PID, "explain: this process and its descendants" },
	{ "cpu", "N", OPT_CPU, "explain: what that CPU received, and from whom" },
	{ "interval", "TIME", OPT_INTERVAL, "top: between updates (1s)" },
	{ "count", "N", OPT_COUNT, "top: stop after this many" },
	{ "remote", NULL, OPT_REMOTE, "top: show the sizes of remote flushes alone" },
	{ "budget", "DURATION", OPT_BUDGET, "report: end within this (15min)" },
	{ "apply", NULL, OPT_APPLY, "tune: set what it recommends" },
	{ "help", NULL, OPT_HELP, "this text" },
	{ "version", NULL, OPT_VERSION, "the version" },
};

static void help(FILE *out)
{
	fputs("usage: rvtlbctl COMMAND [OPTION...]\n\n", out);
	for (const struct verb *verb = verbs; verb < verbs + ARRAY_SIZE(verbs); verb++)
		fprintf(out, "  %-7s %-23s %s\n", verb->name, verb->arguments, verb->job);
	fputs("\nA CONFIG is a policy, or knob=value words joined by commas or spaces.\n"
	      "WORK is --workload, --suite, --counter, or -- and a command, which is run with\n"
	      "no shell. A SCRIPT is run with sh.\n\n", out);
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++)
		fprintf(out, "  --%s %-*s %s\n", flag->name, 24 - (int)strlen(flag->name),
			flag->value ?: "", flag->job);
	fputs("\nWorkloads, each with one operation and its defaults. The KEYS are pages,\n"
	      "threads, processes, siblings=none|asleep|busy, folio and working_set.\n", out);
	workload_help(out);
	fputs("\nExamples:\n"
	      "  rvtlbctl report --budget 5min\n"
	      "  rvtlbctl explain -- make -j4\n"
	      "  rvtlbctl ab stock lazy --workload mprotect\n"
	      "  rvtlbctl ab stock lazy --suite --margin 1% --svg lazy.svg\n"
	      "  rvtlbctl ab stock lazy --figure 'time:lower=Time: (.*)' -- hackbench\n"
	      "  rvtlbctl ab stock lazy --counter 'redis-cli get jobs_done' --time 5s\n"
	      "  rvtlbctl sweep threshold 0 8 64 511 --workload refill:pages=32\n"
	      "  rvtlbctl tune -- git grep -c flush\n"
	      "  rvtlbctl set eager threshold=16\n", out);
}

/* Above 0 and at most @max, with @unit after it or not. */
static double parse_amount(const char *what, char *text, const char *unit, double max)
{
	char *end;
	double value = strtod(trim(text), &end);

	end += strspn(end, " ");
	if (end == text || (*end && strcasecmp(end, unit) != 0) || !(value > 0 && value <= max))
		die_usage("%s takes a number above 0 and up to %g%s, not \"%s\"", what, max, unit,
			  text);
	return value;
}

/* Returns 0 unless it is a number and a unit of time. A lone "m" after it is minutes. */
static double parse_seconds(char *text)
{
	char *word;
	double value = strtod(trim(text), &word);
	const struct unit *unit;

	word += strspn(word, " ");
	if (!strcmp(word, "m"))
		return value * 60;
	unit = unit_find(word, strlen(word));
	return unit && unit->dimension == TIME ? value * unit->scale : 0;
}

/* In milliseconds, unless it has a unit. */
static void parse_time(struct options *options, char *text)
{
	double value;
	char *word;

	strtod(trim(text), &word);
	options->time_lacks_unit = !*word;
	if (!*word)
		value = (double)parse_number("--time", text, 1, MAX_MILLISECONDS);
	else
		value = round(parse_seconds(text) * 1000);
	if (!(value >= 1 && value <= MAX_MILLISECONDS))
		die_usage("--time takes milliseconds, or a time from 1ms to 1h, not \"%s\"", text);
	options->milliseconds = (long)value;
}

/* In seconds, unless it has a unit. */
static double parse_interval(char *text)
{
	char *word;
	double value = strtod(trim(text), &word);

	if (*word)
		value = parse_seconds(text);
	if (!(value > 0 && value <= MAX_MILLISECONDS / 1000.0))
		die_usage("--interval takes seconds, or a time of up to 1h, not \"%s\"", text);
	return value;
}

static void add_figure(struct options *options, enum flag_id id, const char *text)
{
	struct figure *figure = &options->figures[options->nr_figures];

	if (options->nr_figures++ == MAX_FIGURES)
		die_usage("a command may have up to %d figures", MAX_FIGURES);
	if (id == OPT_METRIC)
		return figure_from_pattern(figure, "--metric", text);

	figure_from_text(figure, text);
	for (const struct figure *other = options->figures; other < figure; other++)
		if (other->name && !strcmp(other->name, figure->name))
			die_usage("two figures are named \"%s\"", figure->name);
}

/* Several run in their order, until one fails. */
static void join_script(const char **script, const char *more)
{
	*script = *script ? xasprintf("(%s\n) && (%s\n)", *script, more) : more;
}

static void take_option(struct options *options, enum flag_id id)
{
	switch (id) {
	case OPT_HELP:
		help(stdout);
		exit(EXIT_SUCCESS);
	case OPT_VERSION:
		puts("rvtlbctl " RVTLB_VERSION);
		exit(EXIT_SUCCESS);
	case OPT_WORKLOAD:
		options->workloads[options->nr_workloads++] = workload_parse(optarg);
		break;
	case OPT_ROUNDS:
		options->rounds = (int)parse_number("--rounds", optarg, 1, 100000);
		break;
	case OPT_TIME:
		parse_time(options, optarg);
		break;
	case OPT_BUDGET:
		options->budget = parse_seconds(optarg);
		if (!(options->budget >= MIN_BUDGET && options->budget <= MAX_BUDGET))
			die_usage("--budget takes a time with its unit, 1min to 24h, not \"%s\"",
				  optarg);
		break;
	case OPT_COUNT:
		options->count = parse_number("--count", optarg, 1, INT_MAX);
		break;
	case OPT_PID:
		if (options->pid)
			die_usage("--pid takes one process: give the parent of them all");
		options->pid = (int)parse_number("--pid", optarg, 1, INT_MAX);
		break;
	case OPT_CPU:
		if (options->has_cpu)
			die_usage("--cpu takes one CPU: rvtlbctl top shows what each has received");
		options->cpu = (int)parse_number("--cpu", optarg, 0, INT_MAX);
		options->has_cpu = true;
		break;
	case OPT_MARGIN:
		options->margin = parse_amount("--margin", optarg, "%", 50) / 100;
		break;
	case OPT_INTERVAL:
		options->interval = parse_interval(optarg);
		break;
	case OPT_METRIC:
	case OPT_FIGURE:
		add_figure(options, id, optarg);
		break;
	case OPT_COUNTER:
		if (options->counter)
			die_usage("give --counter once: one script can have several figures");
		options->counter = optarg;
		break;
	case OPT_SETUP:
		join_script(&options->scripts.setup, optarg);
		break;
	case OPT_PREPARE:
		join_script(&options->scripts.prepare, optarg);
		break;
	case OPT_CLEANUP:
		join_script(&options->scripts.cleanup, optarg);
		break;
	case OPT_SVG:
		options->svg = optarg;
		break;
	default:
		break;
	}
}

static const struct verb *find_verb(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		if (!strcasecmp(name, verbs[i].name))
			return &verbs[i];
	return NULL;
}

static bool is_program(const char *word)
{
	char *folders = xstrdup(getenv("PATH") ?: ""), *rest = folders, *folder;
	bool found = strchr(word, '/');

	while (!found && (folder = strsep(&rest, ":"))) {
		char *path = xasprintf("%s/%s", folder, word);
		struct stat status;

		found = !stat(path, &status) && S_ISREG(status.st_mode) && status.st_mode & 0111;
		free(path);
	}
	free(folders);
	return found;
}

/* The first of the words so far that seems to be a command, for which "--" was forgotten. */
static const char *stray_command(const struct options *options)
{
	const struct verb *verb = options->nr_words ? find_verb(*options->words) : NULL;

	if (!verb || !(verb->options & OPT(COMMAND)))
		return NULL;
	for (int i = 1 + (verb->run == cmd_sweep); i < options->nr_words; i++)
		if (is_program(options->words[i]))
			return options->words[i];
	return NULL;
}

/* Whether any word is "--", or may be an option that is WORK. */
static bool may_name_work(char **argv)
{
	for (; *argv; argv++)
		if (!strcmp(*argv, "--") || starts_with(*argv, "--w") ||
		    starts_with(*argv, "--su") || starts_with(*argv, "--counte"))
			return true;
	return false;
}

static void refuse_stray_command(const struct options *options)
{
	const char *command = stray_command(options);

	if (command)
		die_usage("put -- before the command, and our own options before that: -- %s ...",
			  command);
}

/* Returns the options that were given. */
static unsigned int read_arguments(struct options *options, int argc, char **argv)
{
	struct option known[ARRAY_SIZE(flags) + 1] = { };
	bool lacks_work = !may_name_work(argv + 1);
	unsigned int given = 0;

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		known[i] = (struct option) { flags[i].name, !!flags[i].value, NULL, flags[i].id };

	for (;;) {
		const char *as_typed = argv[optind];
		int id = getopt_long(argc, argv, "-:h", known, NULL);

		if (id == -1)
			break;
		if (id == 1)
			options->words[options->nr_words++] = optarg;
		if (id == '?' || (id == 1 && lacks_work))
			refuse_stray_command(options);
		if (id == '?')
			die_usage("no such option: %s; see rvtlbctl --help", as_typed);
		if (id == ':')
			die_usage("%s needs a value", as_typed);
		take_option(options, id == 'h' ? OPT_HELP : id);
		given |= 1U << id;
	}
	options->command = optind < argc ? argv + optind : NULL;
	return given | (options->command ? OPT(COMMAND) : 0);
}

static void take_switches(struct options *options, unsigned int given)
{
	bool has_direction = given & (OPT(LOWER) | OPT(HIGHER));

	options->suite = given & OPT(SUITE);
	options->json = given & OPT(JSON);
	options->prometheus = given & OPT(PROMETHEUS);
	options->benchstat = given & OPT(BENCHSTAT);
	options->markdown = given & OPT(MARKDOWN);
	options->apply = given & OPT(APPLY);
	options->remote = given & OPT(REMOTE);
	options->lower_is_better = given & OPT(LOWER);
	options->names_work = given & (WORK | OPT(MARGIN));

	if (given & OPT(LOWER) && given & OPT(HIGHER))
		die_usage("give either --higher-is-better or --lower-is-better; %s",
			  "with --figure each figure has its own direction");
	if (has_direction && given & OPT(FIGURE) && !(given & OPT(METRIC)))
		die_usage("a --figure has its own direction: say NAME:lower=REGEX");
	if (has_direction && !(given & (OPT(METRIC) | OPT(COUNTER))))
		die_usage("only --metric and --counter can be better higher or lower: add one");
	for (int i = 0; i < options->nr_figures; i++)
		options->figures[i].lower_is_better |= options->lower_is_better &&
						       !options->figures[i].name;
}

const struct verb *options_parse(struct options *options, int argc, char **argv)
{
	const struct verb *verb;
	unsigned int given;

	options->words = xcalloc(argc, sizeof(*options->words));
	options->workloads = xcalloc(argc, sizeof(*options->workloads));
	options->figures = xcalloc(MAX_FIGURES, sizeof(*options->figures));
	given = read_arguments(options, argc, argv);
	take_switches(options, given);
	if (!options->nr_words) {
		help(stderr);
		exit(EXIT_USAGE);
	}

	verb = find_verb(*options->words);
	if (!verb)
		die_usage("no such command: \"%s\"; see rvtlbctl --help", *options->words);
	options->words++;
	options->nr_words--;
	if (options->nr_words < verb->min_words || options->nr_words > verb->max_words ||
	    (options->command && !(verb->options & OPT(COMMAND))))
		die_usage("usage: rvtlbctl %s %s", verb->name, verb->arguments);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (given & ~verb->options & 1U << flags[i].id)
			die_usage("%s does not take --%s", verb->name, flags[i].name);
	return verb;
}
