// SPDX-License-Identifier: LGPL-2.1-or-later
/* What the kernel has logged and where its CPUs are. A live guest is asked anew each time. */
#include "base/text.h"
#include "formats/memory/cpu-numbers.h"
#include "formats/memory/log-ring.h"

/* Nothing may be named by the symbols of an earlier boot. */
static int check_same_boot(struct ram *ram, const struct running_kernel *known, struct error *error)
{
	SCOPED(running_kernel_release) struct running_kernel now = { .address = known->address };
	int err = running_kernel_find(ram, &now, error);

	if (!err && !starts_with(now.vmcoreinfo, known->vmcoreinfo))
		return fail(error, ESTALE, "the guest has rebooted since it was read");
	return err;
}

typedef int state_reader(struct ram *ram, const struct kernel_tables *tables, void *result,
			 struct error *error);

static int read_state(const struct kernel_memory *kernel, state_reader *read, void *result,
		      struct error *error)
{
	const struct kernel_tables *tables = kernel->tables;
	AUTO(ram_free) struct ram *guest = NULL;
	int err = tables->dump ? 0 : ram_open_qemu(kernel->path, &guest, error);
	struct ram *ram = tables->dump ?: guest;

	if (err)
		return err;
	if (guest)
		err = check_same_boot(guest, &tables->running, error);
	err = err ?: read(ram, tables, result, error);
	return err ? ram_name_failure(ram, kernel->path, err, error) : 0;
}

struct log_attempt {
	const struct running_kernel *kernel;
	struct kernel_log *log;
};

static int try_log(struct ram *ram, void *data, bool is_still, struct error *error)
{
	const struct log_attempt *attempt = data;

	kernel_log_release(attempt->log);

	int err = log_ring_read(ram, attempt->kernel, attempt->log, error);

	return !is_still && (err ? err == -EBADMSG : attempt->log->has_moved) ? -EAGAIN : err;
}

static int read_log(struct ram *ram, const struct kernel_tables *tables, void *log,
		    struct error *error)
{
	int err = ram_read_settled(ram, try_log, &(struct log_attempt){ &tables->running, log },
				   error);

	if (err)
		return fail(error, -err, "cannot read the kernel's log: %s",
			    error_message(error, err));
	return 0;
}

int kernel_memory_log(const struct kernel_memory *kernel, const struct log *warnings,
		      struct buffer *text, struct error *error)
{
	struct kernel_log log = {};
	int err = read_state(kernel, read_log, &log, error);

	if (!err && log.lost)
		log_warning(warnings, "%s: ignoring %zu of the log's records; the first: %s",
			    kernel->path, log.lost, log.cause.message);
	*text = log.text;
	return err;
}

static int read_cpus(struct ram *ram, const struct kernel_tables *tables, void *result,
		     struct error *error)
{
	cpu_states *cpus = result;
	int err = ram_read_cpus(ram, cpus, error);

	if (!err && !cpus->count)
		return fail(error, ENODATA, "it has the registers of no CPU");
	return err ?: cpu_numbers_read(ram, tables, cpus, error);
}

int kernel_memory_cpus(const struct kernel_memory *kernel, cpu_states *cpus, struct error *error)
{
	return read_state(kernel, read_cpus, cpus, error);
}
