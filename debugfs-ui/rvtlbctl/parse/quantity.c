// SPDX-License-Identifier: GPL-2.0-only
/*
 * The line is cut into numbers from its start, with no regard to the match. So a
 * pattern that takes only some of a number's digits, or leaves out its unit, cannot
 * change what is read.
 */

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "parse/quantity.h"

#define DIGITS		"0123456789"
#define LONGEST		64	/* bytes in a number */

struct number {
	const char *start, *end;
	const char *trouble;	/* why it has no value */
	double value;
	bool is_duration;	/* such as 1:02.5 or 1m2.5s; in seconds */
};

static bool is_digit(char c)
{
	return isdigit((unsigned char)c);
}

/* The bytes at @at if they part two digits of one number; else 0. */
static size_t separator_length(const char *at)
{
	static const char * const separators[] = {
		".", ",", "'", "_",
		"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99", /* spaces, apostrophe */
	};

	for (size_t i = 0; i < ARRAY_SIZE(separators); i++)
		if (starts_with(at, separators[i]) && is_digit(at[strlen(separators[i])]))
			return strlen(separators[i]);
	return 0;
}

/* The decimal point or comma among the separators from @start to @end, or @end. */
static const char *find_point(const char *start, const char *end, const char **trouble)
{
	const char *first = start + strspn(start, DIGITS), *last = end;

	while (last > first && is_digit(last[-1]))
		last--;
	if (last == first)
		return end;
	last--;
	if (!strchr(".,", *last) || (last != first && *last == *first))
		return end;
	if (*first == ',' && last == first && end - last == 4 && last - start <= 3 && *start != '0')
		*trouble = "is thousands to some, a fraction to others: change the comma with tr";
	return last;
}

/* Digits with separators, and an exponent. */
static struct number scan_decimal(const char *start)
{
	struct number number = { .start = start };
	const char *at = start + strspn(start, DIGITS), *point;
	char plain[LONGEST + 1], *out = plain;
	bool grouped = true;

	while (separator_length(at)) {
		at += separator_length(at);
		at += strspn(at, DIGITS);
	}
	point = find_point(start, at, &number.trouble);
	if (tolower(*at) == 'e' && is_digit(at[1 + (at[1] == '-' || at[1] == '+')]))
		at += 2 + strspn(at + 2, DIGITS);
	number.end = at;
	if (at - start > LONGEST) {
		number.trouble = "has too many digits";
		return number;
	}

	for (at = start; at < number.end; at++) {
		if (at < point && !is_digit(*at)) {
			grouped &= out > plain && strspn(start, DIGITS) <= 3;
			at += separator_length(at);
			grouped &= strspn(at, DIGITS) == 3;
		}
		*out++ = (char)(*at == ',' ? '.' : *at);
	}
	*out = '\0';
	if (!grouped)
		number.trouble = "is not one number";
	number.value = strtod(plain, NULL);
	return number;
}

static bool is_clock_colon(const char *at)
{
	return *at == ':' && strspn(at + 1, DIGITS) == 2 && at[1] < '6';
}

static bool is_whole(const struct number *number)
{
	return number->start + strspn(number->start, DIGITS) == number->end;
}

/* 1:02:03.5 */
static void scan_clock(struct number *number)
{
	for (struct number last = *number; is_whole(&last) && is_clock_colon(last.end);) {
		last = scan_decimal(last.end + 1);
		number->value = number->value * 60 + last.value;
		number->trouble = last.trouble;
		number->end = last.end;
		number->is_duration = true;
	}
}

/* The unit of time at *@at, which is moved past it; or 0. */
static double take_seconds(const char **at)
{
	const char *word = *at + (**at == ' ');
	const struct unit *unit = unit_find(word, unit_length(word));

	if (!unit || unit->dimension != TIME)
		return 0;
	*at = word + unit_length(word);
	return unit->scale;
}

/* 1m2.5s, or 1 h 2 min */
static void scan_duration(struct number *number)
{
	const char *at = number->end;
	double larger = take_seconds(&at), sum = number->value * larger;

	for (struct number last = *number; larger >= 1 && is_whole(&last);) {
		double smaller;

		at += *at == ' ';
		if (!is_digit(*at))
			return;
		last = scan_decimal(at);
		at = last.end;
		smaller = take_seconds(&at);
		if (smaller <= 0 || smaller >= larger || last.value * smaller > larger)
			return;

		larger = smaller;
		sum += last.value * smaller;
		*number = (struct number) { number->start, at, last.trouble, sum, true };
	}
}

/* The first number at or after @at, which has a digit. The 99 of p99 is no clock's. */
static struct number scan(const char *line, const char *at)
{
	const char *start = at + strcspn(at, DIGITS);
	struct number number;
	bool in_name;

	if (start > at && start[-1] == '.' &&
	    (start - 1 == line || (start[-2] != '.' && !isalnum((unsigned char)start[-2]))))
		start--;
	in_name = start > line && isalpha((unsigned char)start[-1]);

	number = scan_decimal(start);
	if (*number.end == 'x' && starts_with(start, "0x")) {
		number.end = start + 2 + strspn(start + 2, DIGITS "abcdefABCDEF");
		number.value = (double)strtoull(start, NULL, 16);
	} else if (!in_name) {
		scan_clock(&number);
		if (!number.is_duration)
			scan_duration(&number);
	}
	return number;
}

/* Whether the part leaves out a comma or a colon, which might as well part two numbers. */
static bool is_cut(const struct number *number, const char *from, const char *to)
{
	const char *start = number->start;

	start += strspn(start, "0:");
	for (const char *at = start; at < number->end; at++)
		if ((at < from || at >= to) && strchr(",:", *at))
			return true;
	return false;
}

/* 12 600 may be one number. Only a pattern that takes in both says that it is not. */
static bool may_go_on(const char *line, const struct number *number, const char *start,
		      const char *end)
{
	const char *at = number->start, *after = number->end;
	size_t digits = strspn(at, DIGITS);

	if (digits <= 3 && is_whole(number) && *after == ' ' && strspn(after + 1, DIGITS) == 3 &&
	    after + 1 >= end)
		return true;
	if (digits != 3 || at - line < 2 || at[-1] != ' ' || at - 1 > start)
		return false;
	for (at--; at > line && is_digit(at[-1]);)
		at--;
	digits = strspn(at, DIGITS);
	return digits && digits <= 3 && (at == line || (!isalpha((unsigned char)at[-1]) &&
							  !strchr(".,:", at[-1])));
}

/* The word at @at, and any "/s". Returns where they end. */
static const char *take_unit(struct quantity *quantity, const char *at)
{
	size_t len = unit_length(at);

	quantity->unit = unit_find(at, len);
	if (at[len] == '/' && unit_length(at + len + 1))
		len += 1 + unit_length(at + len + 1);
	snprintf(quantity->word, sizeof(quantity->word), "%.*s", (int)len, at);
	return at + len;
}

/* And past a terminal's colour codes. */
static const char *past_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t");
		if (starts_with(at, "\xc2\xa0"))
			at += 2;
		else if (starts_with(at, "\033[") && at[2 + strspn(at + 2, DIGITS ";")] == 'm')
			at += 3 + strspn(at + 2, DIGITS ";");
		else
			return at;
	}
}

/* A word with a value of its own, as in "min=3", is no unit. */
static void read_unit(struct quantity *quantity, const char *at, const char *to)
{
	const char *word = past_blanks(at), *end = take_unit(quantity, word);

	if (word > at && *end && strchr("=:" DIGITS, *end)) {
		*quantity = (struct quantity) { .value = quantity->value };
		return;
	}
	if (quantity->unit && quantity->unit->dimension == MULTIPLE) {
		quantity->value *= quantity->unit->scale;
		at = word + unit_length(word);
		word = past_blanks(at);
		end = take_unit(quantity, word);
	}
	quantity->is_unit = end > word && (quantity->unit || word == at || end <= to ||
					   strchr(quantity->word, '/'));
}

static const char *line_start(const char *text, const char *at)
{
	while (at > text && at[-1] != '\n')
		at--;
	return at;
}

/* As fio has it: "lat (usec): avg=5", and lines that go on from such a one with "|". */
static void read_label(struct quantity *quantity, const char *text, const char *number)
{
	const char *start = line_start(text, number);

	while (start > text && (*past_blanks(start) == '|' || *start == '\n'))
		start = line_start(text, start - 1);

	for (const char *at = start; at < number; at++) {
		struct quantity labelled = { .value = quantity->value, .is_unit = true };
		const char *end;

		if (*at != '(' && *at != '[')
			continue;
		end = take_unit(&labelled, past_blanks(at + 1));
		if (labelled.unit && labelled.unit->dimension != MULTIPLE &&
		    (*end == ')' || *end == ']'))
			*quantity = labelled;
	}
}

static bool is_negative(const char *line, const char *start)
{
	if (start - line >= 3 && starts_with(start - 3, "\xe2\x88\x92"))
		return true;
	return start > line && start[-1] == '-' &&
	       (start - 1 == line || (start[-2] != '-' && !isalnum((unsigned char)start[-2])));
}

/* @text is our own copy. */
static char *read_number(char *text, const struct match *match, struct quantity *quantity)
{
	char *from = text + match->from, *to = text + match->to;
	char *digit = from + strcspn(from, DIGITS);
	const char *line = line_start(text, digit);
	struct number number;

	if (digit >= to)
		return xstrdup("has no number");

	/* A field between commas that the pattern spells out. */
	if ((match->before == ',' || from == line) && (match->after == ',' || strchr("\n", *to))) {
		line = from;
		if (*to == ',')
			*to = '\0';
	}
	number = scan(line, line);
	while (number.end <= digit)
		number = scan(line, number.end);

	if (number.end + strcspn(number.end, DIGITS) < to)
		return xstrdup("is not one plain number: put that in a (group)");
	if (is_cut(&number, from, to))
		return xasprintf("cuts the number %.*s: match all of it",
				 (int)(number.end - number.start), number.start);
	if (may_go_on(line, &number, text + match->start, text + match->end))
		return xstrdup("may cut a number at a space: match both parts, or join them");
	if (number.trouble)
		return xstrdup(number.trouble);

	*quantity = (struct quantity) { .value = number.value };
	if (match->before != '-' && is_negative(line, number.start))
		quantity->value = -quantity->value;
	if (number.is_duration) {
		take_unit(quantity, "s");
		quantity->is_unit = true;
	} else {
		read_unit(quantity, number.end, to);
	}
	if (!quantity->is_unit)
		read_label(quantity, text, number.start);
	return isfinite(quantity->value) ? NULL : xstrdup("is too large");
}

char *quantity_read(const struct match *match, struct quantity *quantity)
{
	char *text = xstrdup(match->text), *trouble = read_number(text, match, quantity);

	free(text);
	return trouble;
}

static bool is_same_or_plural(const char *one, const char *other)
{
	size_t len = strlen(one);

	return !strncmp(one, other, len) && (!other[len] || (len > 1 && !strcmp(other + len, "s")));
}

double quantity_as(const struct quantity *quantity, const struct quantity *first)
{
	const struct unit *unit = quantity->unit, *wanted = first->unit;
	const char *word = quantity->word;

	if (is_same_or_plural(word, first->word) || is_same_or_plural(first->word, word))
		return quantity->value;
	if (!quantity->is_unit && !first->is_unit)
		return unit_is_related(word, first->word) ? NAN : quantity->value;
	if (!unit || !wanted || unit->dimension != wanted->dimension ||
	    strcmp(strchrnul(word, '/'), strchrnul(first->word, '/')) != 0)
		return NAN;
	return unit == wanted ? quantity->value : quantity->value * unit->scale / wanted->scale;
}
