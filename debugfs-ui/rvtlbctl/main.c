// SPDX-License-Identifier: GPL-2.0-only
/* rvtlbctl: look at, change and compare the TLB flush settings of rvtlb. */

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "cmd/commands.h"
#include "lib/util.h"

#define MEASURING	"jwsrtmLHpbg"

static const struct verb {
	const char *name, *arguments, *job;
	int min_words, max_words;
	const char *options;	/* the letters of those that it takes */
	void (*run)(const struct options *options);
} verbs[] = {
	{ "doctor", "", "say what will work here, before insmod", 0, 0, "j", cmd_doctor },
	{ "status", "", "show the settings, and what the module found", 0, 0, "j", cmd_status },
	{ "set", "CONFIG", "change the settings", 1, INT_MAX, "j", cmd_set },
	{ "stats", "", "show the counters", 0, 0, "j", cmd_stats },
	{ "top", "", "show their rates, live", 0, 0, "jic", cmd_top },
	{ "ab", "CONFIG CONFIG... WORK", "compare with the first", 2, INT_MAX, MEASURING "M",
	  cmd_ab },
	{ "sweep", "KNOB VALUE... WORK", "the same, over one knob", 2, INT_MAX, MEASURING "M",
	  cmd_sweep },
	{ "run", "WORK", "measure the kernel as it is; needs no module", 0, 0, MEASURING, cmd_run },
	{ "tune", "", "find this machine's best settings", 0, 0, "jrta", cmd_tune },
	{ "verify", "[CONFIG...]", "look for stale translations", 0, INT_MAX, "jr", cmd_verify },
};

static const struct flag {
	const char *name, *value;
	int letter;
	const char *job;
} flags[] = {
	{ "workload", "NAME[:KEYS]", 'w', "a built-in workload; may be repeated" },
	{ "suite", NULL, 's', "all of them" },
	{ "rounds", "N", 'r', "samples of each CONFIG (24; tune 12, verify 4)" },
	{ "time", "MS", 't', "the length of a workload's sample (200; tune 30)" },
	{ "margin", "PERCENT", 'M', "call a difference within this equivalent" },
	{ "metric", "REGEX", 'm', "take the figure from the command's output" },
	{ "higher-is-better", NULL, 'H', "of that figure (the default)" },
	{ "lower-is-better", NULL, 'L', "of that figure" },
	{ "prepare", "SCRIPT", 'p', "run this with sh before each sample, untimed" },
	{ "json", NULL, 'j', "print one JSON document" },
	{ "benchstat", NULL, 'b', "print the samples for benchstat" },
	{ "svg", "FILE", 'g', "also draw the result" },
	{ "interval", "SECONDS", 'i', "top: between updates (1)" },
	{ "count", "N", 'c', "top: stop after this many" },
	{ "apply", NULL, 'a', "tune: set what it recommends" },
	{ "help", NULL, 'h', "this text" },
	{ "version", NULL, 'V', "the version" },
};

static void help(FILE *out)
{
	fputs("usage: rvtlbctl COMMAND [OPTION...]\n\n", out);
	for (const struct verb *verb = verbs; verb < verbs + ARRAY_SIZE(verbs); verb++)
		fprintf(out, "  %-6s %-23s %s\n", verb->name, verb->arguments, verb->job);
	fputs("\nA CONFIG is a policy, or knob=value words joined by commas or spaces.\n"
	      "WORK is --workload, --suite, or -- and a command, which is run with no shell.\n\n",
	      out);
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++)
		fprintf(out, "  --%s %-*s %s\n", flag->name, 20 - (int)strlen(flag->name),
			flag->value ?: "", flag->job);
	fputs("\nWorkloads, each with one operation and its defaults. The KEYS are pages,\n"
	      "threads, siblings=none|asleep|busy, folio and working_set.\n", out);
	workload_help(out);
	fputs("\nExamples:\n"
	      "  rvtlbctl ab stock lazy --workload mprotect\n"
	      "  rvtlbctl ab stock lazy --suite --margin 1% --svg lazy.svg\n"
	      "  rvtlbctl ab stock lazy --metric 'Time: (.*)' --lower-is-better -- hackbench\n"
	      "  rvtlbctl sweep threshold 0 8 64 511 --workload refill:pages=32\n"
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

static void take_option(struct options *options, int letter, const char *as_typed)
{
	switch (letter) {
	case 'h':
		help(stdout);
		exit(EXIT_SUCCESS);
	case 'V':
		puts("rvtlbctl " RVTLB_VERSION);
		exit(EXIT_SUCCESS);
	case 1:
		options->words[options->nr_words++] = optarg;
		break;
	case 'w':
		options->workloads[options->nr_workloads++] = workload_parse(optarg);
		break;
	case 'r':
		options->rounds = (int)parse_number("--rounds", optarg, 1, 100000);
		break;
	case 't':
		options->milliseconds = parse_number("--time", optarg, 1, 3600000);
		break;
	case 'c':
		options->count = parse_number("--count", optarg, 1, INT_MAX);
		break;
	case 'M':
		options->margin = parse_amount("--margin", optarg, "%", 50) / 100;
		break;
	case 'i':
		options->interval = parse_amount("--interval", optarg, "s", 3600);
		break;
	case 'm':
		options->metric = optarg;
		break;
	case 'p':
		options->prepare = optarg;
		break;
	case 'g':
		options->svg = optarg;
		break;
	case ':':
		die_usage("%s needs a value", as_typed);
	case '?':
		die_usage("no such option: %s; see rvtlbctl --help", as_typed);
	default:
		break;
	}
}

static void parse_options(struct options *options, bool *given, int argc, char **argv)
{
	struct option known[ARRAY_SIZE(flags) + 1] = { };
	int letter;

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		known[i] = (struct option) {
			flags[i].name, !!flags[i].value, NULL, flags[i].letter
		};

	options->words = xcalloc(argc, sizeof(*options->words));
	options->workloads = xcalloc(argc, sizeof(*options->workloads));
	while ((letter = getopt_long(argc, argv, "-:h", known, NULL)) != -1) {
		take_option(options, letter, argv[optind - 1]);
		given[letter] = true;
	}
	options->command = optind < argc ? argv + optind : NULL;
	options->suite = given['s'];
	options->json = given['j'];
	options->benchstat = given['b'];
	options->apply = given['a'];
	options->lower_is_better = given['L'];

	if (given['L'] && given['H'])
		die_usage("give either --higher-is-better or --lower-is-better");
	if ((given['L'] || given['H']) && !given['m'])
		die_usage("only the figure of --metric can be better higher or lower: add it");
}

static const struct verb *find_verb(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		if (!strcasecmp(name, verbs[i].name))
			return &verbs[i];
	die_usage("no such command: \"%s\"; see rvtlbctl --help", name);
}

int main(int argc, char **argv)
{
	bool given[UCHAR_MAX + 1] = { };
	static struct options options;
	const struct verb *verb;

	parse_options(&options, given, argc, argv);
	if (!options.nr_words) {
		help(stderr);
		return EXIT_USAGE;
	}

	verb = find_verb(*options.words++);
	options.nr_words--;
	if (options.nr_words < verb->min_words || options.nr_words > verb->max_words ||
	    (options.command && !strchr(verb->options, 'w')))
		die_usage("usage: rvtlbctl %s %s", verb->name, verb->arguments);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (given[flags[i].letter] && !strchr(verb->options, flags[i].letter))
			die_usage("%s does not take --%s", verb->name, flags[i].name);

	verb->run(&options);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return EXIT_SUCCESS;
}
