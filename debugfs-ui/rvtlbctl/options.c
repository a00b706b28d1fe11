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

/* Options that are WORK or go only with it, and others that all who measure take. */
#define WORK		"-wsCmfLHpSUkg"
#define MEASURING	WORK "jrt"

#define MAX_MILLISECONDS	3600000
#define MIN_BUDGET		60
#define MAX_BUDGET		(24 * 3600)

static const struct verb verbs[] = {
	{ "doctor", "", "say what will work here, before insmod", 0, 0, "j", cmd_doctor },
	{ "report", "[FILE]", "all that this machine can tell, in one file", 0, 1, "jkB",
	  cmd_report },
	{ "status", "", "show the settings, and what the module found", 0, 0, "j", cmd_status },
	{ "set", "CONFIG", "change the settings", 1, INT_MAX, "j", cmd_set },
	{ "stats", "", "show the counters", 0, 0, "j", cmd_stats },
	{ "top", "", "show their rates, live", 0, 0, "jicR", cmd_top },
	{ "explain", "[--pid PID|-- COMMAND]", "say why that, or the machine, flushes", 0, 0,
	  "-jkPt", cmd_explain },
	{ "ab", "CONFIG CONFIG... WORK", "compare with the first", 2, INT_MAX, MEASURING "bM",
	  cmd_ab },
	{ "sweep", "KNOB VALUE... WORK", "the same, over one knob", 2, INT_MAX, MEASURING "bM",
	  cmd_sweep },
	{ "run", "WORK", "measure the kernel as it is; needs no module", 0, 0, MEASURING "b",
	  cmd_run },
	{ "tune", "[WORK]", "find the best settings for it, or the machine", 0, 0, MEASURING "aM",
	  cmd_tune },
	{ "verify", "[CONFIG...]", "look for stale translations", 0, INT_MAX, "jr", cmd_verify },
	{ "costs", "", "time each fence and each transport", 0, 0, "jr", cmd_costs },
};

static const struct flag {
	const char *name, *value;
	int letter;
	const char *job;
} flags[] = {
	{ "workload", "NAME[:KEYS]", 'w', "a built-in workload; may be repeated" },
	{ "suite", NULL, 's', "all of them" },
	{ "counter", "SCRIPT", 'C', "the rate of the growing number that it prints" },
	{ "rounds", "N", 'r', "samples of each CONFIG (24; tune 12, verify 4)" },
	{ "time", "TIME", 't', "of a sample (200ms; --counter 1s), or explain (10s)" },
	{ "margin", "PERCENT", 'M', "call a difference within this equivalent" },
	{ "metric", "REGEX", 'm', "take a figure from the output; may be repeated" },
	{ "higher-is-better", NULL, 'H', "of --metric and --counter (the default)" },
	{ "lower-is-better", NULL, 'L', "of those" },
	{ "figure", "NAME[:lower]=REGEX", 'f', "the same, with its own name and direction" },
	{ "setup", "SCRIPT", 'S', "start a service, once the settings are in place" },
	{ "prepare", "SCRIPT", 'p', "run this before each sample, untimed" },
	{ "cleanup", "SCRIPT", 'U', "stop the service before they change, or on exit" },
	{ "json", NULL, 'j', "print one JSON document" },
	{ "markdown", NULL, 'k', "print Markdown, as for a pull request" },
	{ "benchstat", NULL, 'b', "print the samples for benchstat" },
	{ "svg", "FILE", 'g', "also draw the result" },
	{ "pid", "PID", 'P', "explain: this process and its descendants" },
	{ "interval", "SECONDS", 'i', "top: between updates (1)" },
	{ "count", "N", 'c', "top: stop after this many" },
	{ "remote", NULL, 'R', "top: show the sizes of remote flushes alone" },
	{ "budget", "DURATION", 'B', "report: end within this (15min)" },
	{ "apply", NULL, 'a', "tune: set what it recommends" },
	{ "help", NULL, 'h', "this text" },
	{ "version", NULL, 'V', "the version" },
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

static void add_figure(struct options *options, int letter, const char *text)
{
	struct figure *figure = &options->figures[options->nr_figures];

	if (options->nr_figures++ == MAX_FIGURES)
		die_usage("a command may have up to %d figures", MAX_FIGURES);
	if (letter == 'm')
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

static void take_option(struct options *options, int letter)
{
	switch (letter) {
	case 'h':
		help(stdout);
		exit(EXIT_SUCCESS);
	case 'V':
		puts("rvtlbctl " RVTLB_VERSION);
		exit(EXIT_SUCCESS);
	case 'w':
		options->workloads[options->nr_workloads++] = workload_parse(optarg);
		break;
	case 'r':
		options->rounds = (int)parse_number("--rounds", optarg, 1, 100000);
		break;
	case 't':
		parse_time(options, optarg);
		break;
	case 'B':
		options->budget = parse_seconds(optarg);
		if (!(options->budget >= MIN_BUDGET && options->budget <= MAX_BUDGET))
			die_usage("--budget takes a time with its unit, 1min to 24h, not \"%s\"",
				  optarg);
		break;
	case 'c':
		options->count = parse_number("--count", optarg, 1, INT_MAX);
		break;
	case 'P':
		if (options->pid)
			die_usage("--pid takes one process: give the parent of them all");
		options->pid = (int)parse_number("--pid", optarg, 1, INT_MAX);
		break;
	case 'M':
		options->margin = parse_amount("--margin", optarg, "%", 50) / 100;
		break;
	case 'i':
		options->interval = parse_amount("--interval", optarg, "s", 3600);
		break;
	case 'm':
	case 'f':
		add_figure(options, letter, optarg);
		break;
	case 'C':
		if (options->counter)
			die_usage("give --counter once: one script can have several figures");
		options->counter = optarg;
		break;
	case 'S':
		join_script(&options->scripts.setup, optarg);
		break;
	case 'p':
		join_script(&options->scripts.prepare, optarg);
		break;
	case 'U':
		join_script(&options->scripts.cleanup, optarg);
		break;
	case 'g':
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

	if (!verb || !strchr(verb->options, '-'))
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

static void read_arguments(struct options *options, bool *given, int argc, char **argv)
{
	struct option known[ARRAY_SIZE(flags) + 1] = { };
	bool lacks_work = !may_name_work(argv + 1);

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		known[i] = (struct option) {
			flags[i].name, !!flags[i].value, NULL, flags[i].letter
		};

	for (;;) {
		const char *as_typed = argv[optind];
		int letter = getopt_long(argc, argv, "-:h", known, NULL);

		if (letter == -1)
			break;
		if (letter == 1)
			options->words[options->nr_words++] = optarg;
		if (letter == '?' || (letter == 1 && lacks_work))
			refuse_stray_command(options);
		if (letter == '?')
			die_usage("no such option: %s; see rvtlbctl --help", as_typed);
		if (letter == ':')
			die_usage("%s needs a value", as_typed);
		take_option(options, letter);
		given[letter] = true;
	}
	options->command = optind < argc ? argv + optind : NULL;
	given['-'] = options->command;
}

static void take_switches(struct options *options, const bool *given)
{
	options->suite = given['s'];
	options->json = given['j'];
	options->benchstat = given['b'];
	options->markdown = given['k'];
	options->apply = given['a'];
	options->remote = given['R'];
	options->lower_is_better = given['L'];
	for (const char *letter = WORK "M"; *letter; letter++)
		options->names_work |= given[(int)*letter];

	if (given['L'] && given['H'])
		die_usage("give either --higher-is-better or --lower-is-better; %s",
			  "with --figure each figure has its own direction");
	if ((given['L'] || given['H']) && given['f'] && !given['m'])
		die_usage("a --figure has its own direction: say NAME:lower=REGEX");
	if ((given['L'] || given['H']) && !given['m'] && !given['C'])
		die_usage("only --metric and --counter can be better higher or lower: add one");
	for (int i = 0; i < options->nr_figures; i++)
		options->figures[i].lower_is_better |= given['L'] && !options->figures[i].name;
}

const struct verb *options_parse(struct options *options, int argc, char **argv)
{
	bool given[UCHAR_MAX + 1] = { };
	const struct verb *verb;

	options->words = xcalloc(argc, sizeof(*options->words));
	options->workloads = xcalloc(argc, sizeof(*options->workloads));
	options->figures = xcalloc(MAX_FIGURES, sizeof(*options->figures));
	read_arguments(options, given, argc, argv);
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
	    (options->command && !strchr(verb->options, '-')))
		die_usage("usage: rvtlbctl %s %s", verb->name, verb->arguments);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (given[flags[i].letter] && !strchr(verb->options, flags[i].letter))
			die_usage("%s does not take --%s", verb->name, flags[i].name);
	return verb;
}
