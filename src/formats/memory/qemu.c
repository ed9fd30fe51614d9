// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The memory of a live guest. QEMU saves each range that we ask for into a file in memory that we
 * lend it. Where it cannot be lent, as through a forwarded socket, QEMU prints the range instead,
 * which is much slower.
 */
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>

#include "base/signals.h"
#include "base/text.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/monitor-text.h"
#include "formats/memory/qmp.h"

#define WORD_SIZE sizeof(uint64_t)
#define WORDS_PER_PRINT 8192

struct guest {
	struct ram ram;
	struct qmp *qmp;
	int file;
	int file_in_qemu; /* -1 if QEMU does not have it */

	bool we_stopped_it;
	time_t stopped_at;
	sigset_t usual_signals;
};

static struct guest *guest_of(struct ram *ram)
{
	return (struct guest *)ram;
}

static time_t seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

static int save_range(struct guest *guest, uint64_t address, size_t size, struct error *error)
{
	char arguments[128];

	snprintf(arguments, sizeof(arguments),
		 "{\"val\":%" PRIu64 ",\"size\":%zu,\"filename\":\"/proc/self/fd/%d\"}", address,
		 size, guest->file_in_qemu);
	return qmp_execute(guest->qmp, "pmemsave", arguments, NULL, error);
}

static int read_saved(const struct guest *guest, size_t offset, void *to, size_t size,
		      struct error *error)
{
	if (pread(guest->file, to, size, (off_t)offset) != (ssize_t)size)
		return fail(error, EIO, "QEMU saved less memory than it was asked for");
	return 0;
}

/* Reads some of a range, and sets *@size to how much. */
static int read_printed(struct guest *guest, uint64_t address, void *to, size_t *size,
			struct error *error)
{
	AUTO(json_object_put) struct json_object *text = NULL;
	size_t lead = (size_t)(address % WORD_SIZE);
	size_t count = MIN(howmany(lead + *size, WORD_SIZE), WORDS_PER_PRINT);
	AUTO(free) void *words = malloc(count * WORD_SIZE);
	char line[64];

	if (!words)
		return -ENOMEM;
	snprintf(line, sizeof(line), "xp /%zugx 0x%" PRIx64, count, address - lead);

	int err = qmp_execute_human(guest->qmp, line, &text, error);

	if (err)
		return err;
	if (!monitor_parse_words(json_object_get_string(text), words, count))
		return fail(error, EIO, "QEMU did not print the memory at %#" PRIx64, address);
	*size = MIN(*size, count * WORD_SIZE - lead);
	memcpy(to, (uint8_t *)words + lead, *size);
	return 0;
}

static int read_guest(struct ram *ram, uint64_t address, void *to, size_t size, struct error *error)
{
	struct guest *guest = guest_of(ram);
	int err = 0;

	for (size_t done = 0, length; !err && done < size; done += length) {
		uint8_t *next = (uint8_t *)to + done;

		if (guest->we_stopped_it && seconds() - guest->stopped_at > LIMIT_PAUSE_SECONDS)
			return fail(error, ETIMEDOUT,
				    "it keeps changing, and a pause of %d seconds was too short to "
				    "read it; stop the guest first",
				    LIMIT_PAUSE_SECONDS);
		length = MIN(size - done, RAM_PIECE_SIZE);
		if (guest->file_in_qemu < 0) {
			err = read_printed(guest, address + done, next, &length, error);
		} else {
			err = save_range(guest, address + done, length, error);
			err = err ?: read_saved(guest, 0, next, length, error);
		}
	}
	return err;
}

static int search(struct ram *ram, struct ram_range piece, const struct ram_visitor *visitor,
		  struct error *error)
{
	uint8_t starts[RAM_PIECE_SIZE / SMALLEST_PAGE][2 * WORD_SIZE];
	struct guest *guest = guest_of(ram);
	size_t size = (size_t)(piece.end - piece.start);
	bool is_saved = guest->file_in_qemu >= 0;
	int result = is_saved ? save_range(guest, piece.start, size, error) : 0;

	/* The visitor reads memory too, which overwrites the file. So it comes last. */
	for (size_t at = 0; !result && at < size; at += SMALLEST_PAGE) {
		uint8_t *start = starts[at / SMALLEST_PAGE];

		if (is_saved)
			result = read_saved(guest, at, start, sizeof(starts[0]), error);
		else
			result = read_guest(ram, piece.start + at, start, sizeof(starts[0]), error);
	}
	for (size_t at = 0; !result && at < size; at += SMALLEST_PAGE)
		result = ram_search_copy(starts[at / SMALLEST_PAGE], sizeof(starts[0]),
					 piece.start + at, visitor);
	return result;
}

static int read_cpus(struct ram *ram, cpu_states *cpus, struct error *error)
{
	AUTO(json_object_put) struct json_object *text = NULL;
	int err = qmp_execute_human(guest_of(ram)->qmp, "info registers -a", &text, error);

	return err ?: monitor_parse_cpus(json_object_get_string(text), cpus);
}

static int has_status(struct guest *guest, const char *status, bool *ret, struct error *error)
{
	AUTO(json_object_put) struct json_object *reply = NULL;
	int err = qmp_execute(guest->qmp, "query-status", NULL, &reply, error);

	if (!err)
		*ret = streq(qmp_string(reply, "status"), status);
	return err;
}

/* Signals wait until the guest runs again, so that none can leave it stopped. */
static int pause_guest(struct ram *ram, struct error *error)
{
	struct guest *guest = guest_of(ram);
	bool is_running = false;
	int err = has_status(guest, "running", &is_running, error);

	if (!is_running)
		return err;
	guest->usual_signals = signals_hold();
	guest->we_stopped_it = true;
	guest->stopped_at = seconds();
	return qmp_execute(guest->qmp, "stop", NULL, NULL, error);
}

static int resume_guest(struct ram *ram, struct error *error)
{
	struct guest *guest = guest_of(ram);
	bool is_paused = true;

	if (!guest->we_stopped_it)
		return 0;
	guest->we_stopped_it = false;

	/* A breakpoint or a panic that came before our "stop" has another status, and must hold. */
	has_status(guest, "paused", &is_paused, error);

	int err = is_paused ? qmp_execute(guest->qmp, "cont", NULL, NULL, error) : 0;

	signals_resume(&guest->usual_signals);
	return err ? fail(error, EIO, "the guest may be left paused: %s", error->message) : 0;
}

static void guest_free(struct ram *ram)
{
	struct guest *guest = guest_of(ram);

	qmp_free(guest->qmp);
	close_at_exit(&guest->file);
	free(guest);
}

static const struct ram_ops guest_ops = {
	.read = read_guest,
	.search = search,
	.read_cpus = read_cpus,
	.free = guest_free,
	.pause = pause_guest,
	.resume = resume_guest,
};

static int describe_guest(struct guest *guest, struct error *error)
{
	AUTO(json_object_put) struct json_object *target = NULL;
	AUTO(json_object_put) struct json_object *tree = NULL;
	struct ram *ram = &guest->ram;
	int err = qmp_execute(guest->qmp, "query-target", NULL, &target, error);

	if (err)
		return err;

	const char *architecture = qmp_string(target, "arch");

	if (!streq(architecture, "x86_64") && !streq(architecture, "aarch64"))
		return ram_refuse_architecture(architecture, error);
	err = qmp_execute_human(guest->qmp, "info mtree -f", &tree, error);
	return err ?: monitor_parse_ranges(json_object_get_string(tree), ram, error);
}

static void lend_file(struct guest *guest)
{
	struct error ignored;

	guest->file = memfd_create("kmodmap", MFD_CLOEXEC);
	guest->file_in_qemu = guest->file < 0 ? -1 : qmp_lend_descriptor(guest->qmp, guest->file);

	/* A confined QEMU may not be allowed to open it. */
	if (guest->file_in_qemu >= 0 &&
	    save_range(guest, guest->ram.ranges.items[0].start, WORD_SIZE, &ignored))
		guest->file_in_qemu = -1;
}

int ram_open_qemu(const char *path, struct ram **ret, struct error *error)
{
	struct guest *guest = calloc(1, sizeof(*guest));

	if (!guest)
		return -ENOMEM;

	AUTO(ram_free) struct ram *ram = &guest->ram;

	ram->ops = &guest_ops;
	guest->file = -1;

	int fd = qmp_connect(path, error);

	if (fd < 0)
		return fd;

	int err = qmp_start(fd, &guest->qmp, error);

	err = err ?: describe_guest(guest, error);
	if (err)
		return fail(error, -err, "%s: %s", path, error_message(error, err));
	lend_file(guest);
	*ret = TAKE(ram);
	return 0;
}
