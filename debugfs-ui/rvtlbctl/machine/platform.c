// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/kernel.h"
#include "machine/platform.h"
#include "sys/cpus.h"
#include "sys/module.h"

#define DEVICE_TREE	"/sys/firmware/devicetree/base/"
#define DMI		"/sys/class/dmi/id/"

char *cpuinfo(const char *key)
{
	char *text = read_file("/proc/cpuinfo"), *rest = text, *line, *value = NULL;

	while (!value && (line = strsep(&rest, "\n"))) {
		char *name = strsep(&line, ":");

		if (line && !strcmp(trim(name), key))
			value = xstrdup(trim(line));
	}
	free(text);
	return value ?: xstrdup("");
}

char *platform_compatible(void)
{
	FILE *file = fopen(DEVICE_TREE "compatible", "re");
	char text[512] = "";
	size_t size = file ? fread(text, 1, sizeof(text) - 1, file) : 0;

	for (size_t i = 0; i < size; i++)
		text[i] = (char)(text[i] ?: ' ');
	if (file)
		fclose(file);
	return xstrdup(trim(text));
}

static char *find_board(void)
{
	char *board = read_file(DEVICE_TREE "model"), *product;

	if (board)
		return board;
	board = read_file(DMI "sys_vendor");
	product = read_file(DMI "product_name");
	if (product)
		append(&board, "%s%s", board ? " " : "", product);
	free(product);
	return board;
}

static char *find_core(void)
{
	static const char * const keys[] = { "uarch", "mvendorid", "marchid", "mimpid" };
	char *core = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		char *value = cpuinfo(keys[i]);

		if (*value)
			append(&core, "%s%s=%s", core ? " " : "", keys[i], value);
		free(value);
	}
	return core;
}

/* The module has asked the firmware. Without it, the boot log may still say. */
static char *implementation_ids(void)
{
	static const char mark[] = "SBI implementation ID=";
	char *log, *line, *ids;

	if (module_is_readable())
		return module_fact("sbi_implementation");

	log = kernel_log();
	line = strstr(log, mark);
	ids = line ? xasprintf("%.60s", line + strlen(mark)) : NULL;
	free(log);
	return ids;
}

static char *find_firmware(void)
{
	static const char * const names[] = { "BBL", "OpenSBI", "Xvisor", "KVM", "RustSBI" };
	char *ids = implementation_ids(), *rest;
	unsigned long id, version;

	if (!ids)
		return NULL;
	id = strtoul(ids, &rest, 16);
	version = strtoul(rest + strcspn(rest, "0"), NULL, 16);
	free(ids);

	if (id == 1)
		return xasprintf("OpenSBI %lu.%lu", version >> 16, version & 0xffff);
	if (id < ARRAY_SIZE(names))
		return xasprintf("%s %#lx", names[id], version);
	return xasprintf("SBI implementation %#lx, version %#lx", id, version);
}

static void add_fact(struct pairs *facts, const char *name, char *value)
{
	char *clean = one_line(value ?: "unknown");

	pairs_set(facts, name, clean);
	free(clean);
	free(value);
}

static struct pairs find_facts(void)
{
	struct pairs facts = { };

	add_fact(&facts, "board", find_board());
	add_fact(&facts, "core", find_core());
	add_fact(&facts, "harts", xasprintf("%d", cpus_count()));
	add_fact(&facts, "kernel", xasprintf("Linux %s", kernel_name()->release));
	add_fact(&facts, "firmware", find_firmware());
	return facts;
}

const struct pairs *platform(void)
{
	static struct pairs facts;

	if (!facts.count)
		facts = find_facts();
	return &facts;
}

struct pairs platform_in_full(void)
{
	struct pairs facts = find_facts();
	bool has_module = module_is_readable();

	add_fact(&facts, "isa", cpuinfo("isa"));
	add_fact(&facts, "mmu", cpuinfo("mmu"));
	add_fact(&facts, "asid_bits", has_module ? module_fact("asid_bits") : NULL);
	add_fact(&facts, "preemption", has_module ? module_fact("preemption") : NULL);
	return facts;
}

bool platform_is_emulated(void)
{
	const char *board = pairs_get(platform(), "board");
	char *compatible = platform_compatible();
	bool emulated = strcasestr(board, "qemu") || strcasestr(board, "spike") ||
			has_word(compatible, "riscv-virtio") ||
			has_word(compatible, "linux,dummy-virt");

	free(compatible);
	return emulated;
}

bool platform_is_kvm(void)
{
	return !strncmp(pairs_get(platform(), "firmware"), "KVM ", strlen("KVM "));
}

void platform_json(void)
{
	json_pairs("machine", platform());
	json_bool("emulated", platform_is_emulated());
}
