// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/recommendation.h"
#include "report/words.h"

#define for_each_step(each, climb) \
	for (const struct step *each = (climb)->steps; each < (climb)->steps + (climb)->nr_steps; \
	     each++)

void print_modprobe_line(const char *settings)
{
	printf("For /etc/modprobe.d/" RVTLB_NAME ".conf:\n  options " RVTLB_NAME " %s\n", settings);
}

static void print_steps(const struct climb *climb)
{
	if (climb->nr_steps)
		puts("The winner of each race, in fresh rounds:");
	for_each_step(step, climb) {
		bool faster = judge(step->speedup, climb->margin) == FASTER;

		printf("  %s=%s on %s: ", step->change->name, step->change->value, step->from);
		print_ratio(step->speedup);
		printf(", %s\n", step->taken ? "taken" :
		       faster ? "but another figure is worse" : "not taken");
	}
	putchar('\n');
}

void recommendation_print(const struct advice *advice, bool applied, bool markdown)
{
	const struct comparison *last = &advice->last;
	char *best = pairs_format(&advice->climb.best);

	puts(markdown ? "\n```" : "");
	print_steps(&advice->climb);
	if (advice->recommended) {
		printf("Recommended%s: %s\n", applied ? ", and now set" : "", best);
		printf("Check it on this machine first:\n  rvtlbctl verify '%s'\n", best);
		print_modprobe_line(best);
	} else if (last->results[1].verdict == FASTER) {
		puts("Nothing is recommended: the best that was found makes another figure worse.");
	} else {
		puts("Nothing is recommended: no setting beats the stock kernel beyond noise.");
	}
	if (platform_is_emulated())
		puts("\nWarning: an emulator's answer does not carry over to a board.");
	if (markdown)
		puts("```");
	free(best);
}

void json_estimate(const char *key, struct estimate estimate)
{
	json_object(key);
	json_number("value", estimate.value);
	json_number("ci_low", estimate.low);
	json_number("ci_high", estimate.high);
	json_close();
}

void recommendation_json(const struct advice *advice, bool applied)
{
	json_array("trials");
	for_each_step(step, &advice->climb) {
		char *change = xasprintf("%s=%s", step->change->name, step->change->value);

		json_object(NULL);
		json_string("config", change);
		json_string("against", step->from);
		json_estimate("speedup", step->speedup);
		json_bool("taken", step->taken);
		json_close();
		free(change);
	}
	json_close();
	json_pairs("recommended", advice->recommended ? &advice->climb.best : &(struct pairs) { });
	json_bool("applied", applied);
}
