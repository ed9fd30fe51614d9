// SPDX-License-Identifier: LGPL-2.1-or-later
/* What /proc/cpuinfo and /proc/cmdline say about the loader. */
#include "layout/evidence.h"

#define ARM_LIMITED 0x41
#define BROADCOM 0x42
#define CORTEX_A53 0xd03
#define BRAHMA_B53 0x100
#define LAST_A53_REVISION 4
#define REVIDR_843419_FIXED 0x100
#define FACILITY_ETOKEN 156

#define KEY_IMPLEMENTER "CPU implementer"
#define KEY_PART "CPU part"
#define KEY_REVISION "CPU revision"
#define KEY_FACILITIES "facilities"

/* The text after "KEY : " if the line has that key, or NULL. */
static const char *field(const char *line, const char *key)
{
	if (!scan_literal(&line, key))
		return NULL;
	line += strspn(line, " \t");
	return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

bool evidence_uses_cpu_line(const char *line)
{
	return field(line, KEY_IMPLEMENTER) || field(line, KEY_PART) || field(line, KEY_REVISION) ||
	       field(line, KEY_FACILITIES);
}

static bool lists_number(const char *list, uint64_t wanted)
{
	for (uint64_t number; scan_decimal(&list, &number); list += strspn(list, " "))
		if (number == wanted)
			return true;
	return false;
}

/* The value that follows @key, if it is on this line. */
static bool read_hex(const char *line, const char *key, uint64_t *number)
{
	const char *value = field(line, key);

	return value && scan_hex(&value, number);
}

/*
 * One affected CPU among many turns the workaround on. Some of the last revision of the Cortex-A53
 * are mended, which only their REVIDR shows; the first CPU's is taken to speak for its kind.
 */
static enum belief has_erratum(const char *cpuinfo, const char *revidr)
{
	enum belief belief = LIKELY_NO;
	uint64_t implementer = 0;
	uint64_t part = 0;
	uint64_t fixes = 0;

	if (revidr)
		scan_hex(&revidr, &fixes);

	for (const char *line = cpuinfo; line; line = next_line(line)) {
		read_hex(line, KEY_IMPLEMENTER, &implementer);
		if (!read_hex(line, KEY_PART, &part) || !implementer)
			continue;

		const char *next = next_line(line);
		uint64_t revision = 0;

		if (next)
			read_hex(next, KEY_REVISION, &revision);

		bool is_a53 = implementer == ARM_LIMITED && part == CORTEX_A53;

		if (!is_a53 && belief == LIKELY_NO)
			fixes = 0;
		if (is_a53 && !(revision == LAST_A53_REVISION && (fixes & REVIDR_843419_FIXED)))
			return YES;
		if (implementer == BROADCOM && part == BRAHMA_B53)
			return YES;
		belief = NO;
	}
	return belief;
}

static enum belief has_etokens(const char *cpuinfo)
{
	for (const char *line = cpuinfo; line; line = next_line(line)) {
		const char *facilities = field(line, KEY_FACILITIES);

		if (facilities)
			return lists_number(facilities, FACILITY_ETOKEN) ? YES : NO;
	}
	return LIKELY_NO;
}

/* False for a word that has no bearing on the loader. */
static bool read_parameter(const char *word, struct evidence *evidence)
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
	else
		return false;
	return true;
}

bool evidence_uses_parameter(const char *word)
{
	struct evidence ignored = {};

	return read_parameter(word, &ignored);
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
		.erratum_cpu = has_erratum(texts->cpuinfo, texts->revidr),
		.etoken_cpu = has_etokens(texts->cpuinfo),
		.has_cmdline = texts->cmdline,
	};
	config_digest(texts->config, &evidence->config);
	read_cmdline(texts->cmdline ?: "", evidence);
}
