// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as a picture: an interval and the samples for each result, or a sweep's curves. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/replace.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/report.h"
#include "report/words.h"

#define WIDTH		880
#define MARGIN		16
#define LINE		16
#define ROW		26
#define CURVE_HEIGHT	260
#define CAPTION_CHARS	130
#define MAX_GRID_LINES	8
#define FARTHEST	1e100

#define INK		"#222"
#define FAINT		"#777"
#define AT_END		"text-anchor=\"end\""
#define AT_MIDDLE	"text-anchor=\"middle\""

static const char * const verdict_colours[] = {
	[BASELINE] = FAINT, [FASTER] = "#0072b2", [SLOWER] = "#d55e00", [INCONCLUSIVE] = FAINT,
	[EQUIVALENT] = "#009e73",
};

static const char * const curve_colours[] = {
	"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000",
};

/* Logarithmic, so that half is as far from 1 as double. */
struct axis {
	double low, high;
	double from, to;	/* in the picture */
};

static FILE *out;

static double place(const struct axis *axis, double value)
{
	value = fmin(fmax(value, axis->low), axis->high);
	return axis->from + (axis->to - axis->from) * log(value / axis->low) /
	       log(axis->high / axis->low);
}

/* Of @content, at most @chars characters. */
static void text(double x, double y, const char *style, int chars, const char *content)
{
	fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
	for (size_t length; *content && chars; content += length ?: 1, chars--) {
		length = utf8_length(content);
		if (!length || ((unsigned char)*content < ' ' && !strchr("\n\t", *content)))
			fputs("&#xfffd;", out);
		else if (strchr("<>&\"'\n\t", *content))
			fprintf(out, "&#%d;", *content);
		else
			fwrite(content, 1, length, out);
	}
	fprintf(out, "%s</text>\n", *content ? "&#x2026;" : "");
}

/* The same, and it frees @content. */
static void take_text(double x, double y, const char *style, int chars, char *content)
{
	text(x, y, style, chars, content);
	free(content);
}

static void line(double x1, double y1, double x2, double y2, const char *colour, double width)
{
	fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n",
		x1, y1, x2, y2, colour, width);
}

static void dot(double x, double y, const char *colour, bool faint)
{
	fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\" opacity=\"%g\"/>\n",
		x, y, faint ? 2 : 4, colour, faint ? 0.35 : 1);
}

/* A baseline's samples are drawn against their own mean. */
static double sample_speedup(const struct comparison *all, const struct result *result, int round)
{
	double ratio = result->samples[round] / geometric_mean(result->samples, all->rounds);

	if (result->verdict != BASELINE)
		return result_round_speedup(all, result, round);
	return result->workload->higher_is_better ? ratio : 1 / ratio;
}

/* It holds every sample and interval. */
static struct axis make_axis(const struct comparison *all, double from, double to)
{
	struct axis axis = { 0.99, 1.01, from, to };
	double room;

	for_each_result(result, all) {
		axis.low = fmax(fmin(axis.low, result->speedup.low), 1 / FARTHEST);
		axis.high = fmin(fmax(axis.high, result->speedup.high), FARTHEST);
		for (int round = 0; round < all->rounds; round++) {
			axis.low = fmin(axis.low, sample_speedup(all, result, round));
			axis.high = fmax(axis.high, sample_speedup(all, result, round));
		}
	}
	room = pow(axis.high / axis.low, 0.05);
	axis.low /= room;
	axis.high *= room;
	return axis;
}

/* Lines at round speedups, between @start and @end on the other axis. */
static void draw_grid(const struct axis *axis, bool upright, double start, double end,
		      bool labelled)
{
	static const double steps[] = { 0.005, 0.01, 0.02, 0.05, 0.1, 0.25 };
	double octaves = log2(axis->high / axis->low);
	double factor = octaves <= MAX_GRID_LINES ? 2 : exp10(ceil(octaves / log2(10) / 6));
	size_t step = octaves > 3 ? ARRAY_SIZE(steps) : 0;

	while (step < ARRAY_SIZE(steps) && (axis->high - axis->low) / steps[step] > MAX_GRID_LINES)
		step++;

	for (int i = -MAX_GRID_LINES; i <= MAX_GRID_LINES; i++) {
		double value = step < ARRAY_SIZE(steps) ? 1 + i * steps[step] : pow(factor, i);
		double at = place(axis, value);
		char label[20];

		if (value < axis->low || value > axis->high)
			continue;
		snprintf(label, sizeof(label), "%.4g", value);
		if (upright) {
			line(start, at, end, at, i ? "#ddd" : INK, 1);
			text(start - 6, at + 4, AT_END, -1, label);
		} else {
			line(at, start, at, end, i ? "#ddd" : INK, 1);
			if (labelled)
				text(at, end + LINE, AT_MIDDLE, -1, label);
		}
	}
}

static void draw_row(const struct comparison *all, const struct result *result,
		     const struct axis *axis, double y)
{
	const char *colour = verdict_colours[result->verdict];
	struct estimate speedup = result->speedup;
	char label[80];

	text(2 * MARGIN, y + 4, "", 24, result->config->name);
	for (int round = 0; round < all->rounds; round++)
		dot(place(axis, sample_speedup(all, result, round)),
		    y - 7 + 14.0 * (round + 0.5) / all->rounds, colour, true);

	if (result->verdict == BASELINE) {
		char *mean = format_figure(geometric_mean(result->samples, all->rounds));
		char *unit = workload_unit(result->workload);

		snprintf(label, sizeof(label), "%s %s", mean, unit);
		free(mean);
		free(unit);
	} else if (isnan(speedup.low)) {
		snprintf(label, sizeof(label), "%.2f", speedup.value);
	} else {
		line(place(axis, speedup.low), y, place(axis, speedup.high), y, colour, 3);
		snprintf(label, sizeof(label), "%.2f (%.2f to %.2f) %s", speedup.value, speedup.low,
			 speedup.high, verdict_words[result->verdict]);
	}
	dot(place(axis, speedup.value), y, colour, false);
	text(axis->to + 10, y + 4, "", -1, label);
	take_text(WIDTH - MARGIN, y + 4, AT_END, -1, format_figure(result_remote_calls(result)));
}

/* These two return where they ended. */
static double draw_intervals(const struct comparison *all, double y)
{
	struct axis axis = make_axis(all, 200, WIDTH - 320);

	take_text(WIDTH - MARGIN, y + ROW - 6, AT_END, -1,
		  xasprintf("remote calls/%s", workload_per(all->workloads)));
	for_each_result(result, all) {
		if (result->verdict == BASELINE) {
			take_text(MARGIN, y + ROW - 6, "font-weight=\"bold\"", 90,
				  workload_title(result->workload));
			y += ROW;
			draw_grid(&axis, false, y, y + all->nr_configs * ROW,
				  result + all->nr_configs == all->results + all->nr_results);
		}
		draw_row(all, result, &axis, y + ROW / 2.0);
		y += ROW;
	}
	return y + 2 * LINE;
}

static const char *swept_value(const struct comparison *all, const struct result *result)
{
	return pairs_get(&result->config->settings, all->swept_knob);
}

/* The baseline is given first, but a curve goes by value: numbers rising, then words. */
static int column_of(const struct comparison *all, const struct result *result)
{
	const struct result *first = result_baseline(all, result);
	int column = 0;

	for (const struct result *other = first; other < first + all->nr_configs; other++) {
		int order = strverscmp(swept_value(all, other), swept_value(all, result));

		column += order < 0 || (!order && other < result);
	}
	return column;
}

static const struct result *left_neighbour(const struct comparison *all,
					   const struct result *result)
{
	const struct result *first = result_baseline(all, result);
	int column = column_of(all, result) - 1;

	for (const struct result *other = first; other < first + all->nr_configs; other++)
		if (column_of(all, other) == column)
			return other;
	return NULL;
}

static void draw_calls(const struct result *result, double x, double y, const char *colour)
{
	char *style = xasprintf(AT_MIDDLE " fill=\"%s\"", colour);

	take_text(x, y, style, -1, format_figure(result_remote_calls(result)));
	free(style);
}

static double draw_curves(const struct comparison *all, double y)
{
	struct axis axis = make_axis(all, y + CURVE_HEIGHT, y);
	double left = 60, right = WIDTH - 220, step = (right - left) / all->nr_configs;
	double calls = axis.from + 3.5 * LINE;
	int call_rows = all->workloads->command ? 1 : all->nr_workloads;

	draw_grid(&axis, true, left, right, true);
	take_text(right + 26, calls, "", -1,
		  xasprintf("remote calls/%s", workload_per(all->workloads)));
	for_each_result(result, all) {
		const struct result *before = left_neighbour(all, result);
		int curve = (int)(result - all->results) / all->nr_configs;
		const char *colour = curve_colours[curve % ARRAY_SIZE(curve_colours)];
		double column = left + (column_of(all, result) + 0.5) * step;
		double x = column + (curve - (all->nr_workloads - 1) / 2.0) * 6;
		double at = place(&axis, result->speedup.value);

		for (int round = 0; round < all->rounds; round++)
			dot(x, place(&axis, sample_speedup(all, result, round)), colour, true);
		if (!isnan(result->speedup.low))
			line(x, place(&axis, result->speedup.low), x,
			     place(&axis, result->speedup.high), colour, 3);
		dot(x, at, colour, false);

		if (before) {
			line(x - step, place(&axis, before->speedup.value), x, at, colour, 1.5);
		} else {
			dot(right + MARGIN, y + curve * LINE + 4, colour, false);
			take_text(right + 26, y + curve * LINE + 8, "", 28,
				  workload_title(result->workload));
		}
		if (!curve)
			text(column, axis.from + LINE, AT_MIDDLE, 12, swept_value(all, result));
		if (curve < call_rows)
			draw_calls(result, column, calls + curve * LINE, colour);
	}
	text((left + right) / 2, axis.from + 2 * LINE, AT_MIDDLE, -1, all->swept_knob);
	return calls + call_rows * LINE;
}

/* Takes @content, which has no text of the user's but a CONFIG, and folds it at spaces. */
static double caption(double y, char *content)
{
	for (char *rest = content; rest; y += LINE) {
		char *fold = strlen(rest) > CAPTION_CHARS ? memrchr(rest, ' ',
								    CAPTION_CHARS) : NULL;

		if (fold)
			*fold++ = '\0';
		text(MARGIN, y + LINE, "fill=\"#555\" font-size=\"11\"", -1, rest);
		rest = fold;
	}
	free(content);
	return y;
}

static double draw_captions(const struct comparison *all, double y)
{
	char *machine = NULL;

	for_each_pair(fact, platform())
		append(&machine, "%s%s: %s", machine ? "; " : "", fact->name, fact->value);
	y = caption(y, machine);
	if (all->configs->settings.count)
		y = caption(y, comparison_settings(all, all->configs, false));
	for (int i = 0; !all->swept_knob && all->nr_configs > 1 && i < all->nr_configs; i++) {
		char *own = comparison_settings(all, &all->configs[i], true);

		if (*own && strcmp(own + strcspn(own, "=") + 1, all->configs[i].name) != 0)
			y = caption(y, xasprintf("%s: %s", all->configs[i].name, own));
		free(own);
	}
	for (int i = 0; i < all->nr_warnings; i++)
		y = caption(y, xasprintf("Warning: %s", all->warnings[i]));
	return platform_is_emulated() ? caption(y, xstrdup(EMULATOR_NOTE)) : y;
}

void report_svg(const struct comparison *all, const char *path)
{
	char *title = xasprintf("Speed against %s: %d rounds%s", all->nr_configs > 1 ?
				all->configs->name : "the mean", all->rounds,
				all->nr_configs > 1 ? ", and the 95% interval" : "");
	double y = 2.5 * LINE;
	char *body, *picture;
	size_t size;

	/* The height is known only at the end. */
	out = xmemstream(&body, &size);
	text(MARGIN, 1.5 * LINE, "font-size=\"15\" font-weight=\"bold\"", 90, title);
	y = all->swept_knob ? draw_curves(all, y) : draw_intervals(all, y);
	y = draw_captions(all, y - LINE / 2.0) + MARGIN;
	fclose(out);

	out = xmemstream(&picture, &size);
	fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" ",
		WIDTH, y);
	fprintf(out, "viewBox=\"0 0 %d %.0f\" font-family=\"sans-serif\" font-size=\"12\" ",
		WIDTH, y);
	fputs("fill=\"" INK "\">\n", out);
	fprintf(out, "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n", body);
	fclose(out);
	errno = replace_file(path, picture);
	if (errno)
		die("--svg %s: %s", path, strerror(errno));
	free(picture);
	free(body);
	free(title);
}
