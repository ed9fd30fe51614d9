// SPDX-License-Identifier: LGPL-2.1-or-later
/* What /proc/cpuinfo and /proc/cmdline say about the loader. */
#include "layout/evidence.h"

#define ARM_LIMITED 0x41
#define BROADCOM 0x42
#define CORTEX_A53 0xd03
#define BRAHMA_B53 0x100
#define FACILITY_ETOKEN 156

/* The text after "KEY : " if the line has that key, or NULL. */
static const char *field(const char *line, const char *key)
{
	if (!scan_literal(&line, key))
		return NULL;
	line += strspn(line, " \t");
	return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

static bool lists_number(const char *list, uint64_t wanted)
{
	for (uint64_t number; scan_decimal(&list, &number); list += strspn(list, " "))
		if (number == wanted)
			return true;
	return false;
}

/* One affected CPU among many turns the workaround on. */
static void read_cpuinfo(const char *text, struct evidence *evidence)
{
	uint64_t implementer = 0;
	uint64_t part;

	for (const char *line = text; line; line = next_line(line)) {
		const char *value = field(line, "CPU implementer");

		if (value)
			scan_hex(&value, &implementer);

		value = field(line, "CPU part");
		if (value && implementer && scan_hex(&value, &part) && evidence->erratum_cpu != YES)
			evidence->erratum_cpu =
				(implementer == ARM_LIMITED && part == CORTEX_A53) ||
						(implementer == BROADCOM && part == BRAHMA_B53) ?
					YES :
					NO;

		value = field(line, "facilities");
		if (value)
			evidence->etoken_cpu = lists_number(value, FACILITY_ETOKEN) ? YES : NO;
	}
}

static void read_parameter(const char *word, struct evidence *evidence)
{
	if (starts_with(word, "nospectre_v2") || starts_with(word, "spectre_v2=off"))
		evidence->spectre_v2 = SETTING_OFF;
	else if (starts_with(word, "spectre_v2=on"))
		evidence->spectre_v2 = SETTING_ON;
	else if (starts_with(word, "spectre_v2=auto"))
		evidence->spectre_v2 = SETTING_AUTO;
	else if (scan_literal(&word, "mitigations="))
		evidence->mitigations_off = starts_with(word, "off");
	else if (scan_literal(&word, "nobp="))
		evidence->nobp = true;
	else if (scan_literal(&word, "sysctl.vm.mem_profiling="))
		evidence->alloc_profiling = starts_with(word, "never") ? SETTING_OFF : SETTING_ON;
}

/* What follows "--" is for init. */
static void read_cmdline(const char *text, struct evidence *evidence)
{
	for (text += strspn(text, " \t\n"); *text; text += strspn(text, " \t\n")) {
		size_t length = strcspn(text, " \t\n");

		if (length == 2 && starts_with(text, "--"))
			break;
		read_parameter(text, evidence);
		text += length;
	}
}

void evidence_digest(const struct loader_evidence *texts, struct evidence *evidence)
{
	*evidence = (struct evidence){
		.erratum_cpu = LIKELY_NO,
		.etoken_cpu = LIKELY_NO,
		.has_cmdline = texts->cmdline,
	};
	config_digest(texts->config, &evidence->config);
	read_cpuinfo(texts->cpuinfo, evidence);
	read_cmdline(texts->cmdline ?: "", evidence);
}
