// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/running-kernel.h"

#include <elf.h>

#include "base/text.h"
#include "formats/memory/memory-limits.h"
#include "formats/memory/vmcoreinfo.h"

#define CR3_ADDRESS 0x000ffffffffff000

/* With KPTI a process has two top tables. The kernel's is the page before the other. */
#define CR3_USER_TABLE 0x1000

/* Enough of struct uts_namespace to hold the release, wherever its name begins. */
#define UTS_NAMESPACE_SIZE 256

/* A running CPU may be in firmware for a moment, or its process may exit as we look. */
#define LIVE_SAMPLES 20

/* Ends the search. */
#define FOUND 1

enum verdict {
	NOT_RUNNING,
	MAY_RUN, /* the CPUs do not show which kernel runs */
	RUNS,
};

struct search {
	struct ram *ram;
	struct error *error;
	struct running_kernel *best;
	bool is_ambiguous;
	size_t copies;
	int failure; /* of the copy that came closest, told in @cause */
	struct error cause;
};

/* A kernel that was overwritten no longer has its release where its page tables lead. */
static int check_intact(struct ram *ram, const struct running_kernel *kernel, struct error *error)
{
	AUTO(paging_free) struct paging *paging = NULL;
	uint64_t address = vmcoreinfo_symbol(kernel->vmcoreinfo, "init_uts_ns");
	char names[UTS_NAMESPACE_SIZE];
	char release[RELEASE_SIZE];

	if (!vmcoreinfo_release(kernel->vmcoreinfo, release))
		return fail(error, EINVAL, "its VMCOREINFO is damaged");

	int err = paging_new(ram, &kernel->form, &paging);

	err = err ?: paging_read(paging, address, names, sizeof(names), error);
	if (!err && !memmem(names, sizeof(names), release, strlen(release) + 1))
		err = fail(error, EFAULT, "init_uts_ns has another release");
	if (err == -EFAULT)
		return fail(error, EFAULT, "it has the VMCOREINFO of %s, but not that kernel: %s",
			    release, error->message);
	return err;
}

/* Returns 1 if the tables at @root map an address, 0 if not, or an error. */
static int translate_from(struct ram *ram, struct paging_form form, uint64_t root, uint64_t address,
			  uint64_t *physical, struct error *error)
{
	AUTO(paging_free) struct paging *paging = NULL;

	form.root = root;

	int err = paging_new(ram, &form, &paging);

	err = err ?: paging_translate(paging, address, physical, error);
	return err == -EFAULT ? 0 : err ?: 1;
}

/* Returns 1 if the tables at @root map this kernel, 0 if not, or an error. */
static int maps_kernel(struct ram *ram, const struct paging_form *form, uint64_t root,
		       struct error *error)
{
	uint64_t physical = 0;
	int result = translate_from(ram, *form, root, form->virtual_root, &physical, error);

	return result > 0 ? physical == form->root : result;
}

/* Returns a verdict or an error. */
static int ask_cpu(struct ram *ram, const struct paging_form *form, const struct cpu_state *cpu,
		   struct error *error)
{
	uint64_t root = cpu->cr3 & CR3_ADDRESS & ~form->encryption_mask;
	uint64_t physical = 0;
	int result;

	if (root && form->machine == EM_X86_64) {
		result = maps_kernel(ram, form, root, error);
		if (!result && root & CR3_USER_TABLE)
			result = maps_kernel(ram, form, root - CR3_USER_TABLE, error);
	} else if (cpu->in_user_mode) {
		return MAY_RUN;
	} else {
		result = translate_from(ram, *form, form->root, cpu->pc, &physical, error);
	}
	return result > 0 ? RUNS : result;
}

static int ask_cpus(struct ram *ram, const struct running_kernel *kernel, struct error *error)
{
	int samples = ram->ops->pause ? LIVE_SAMPLES : 1;
	int verdict = NOT_RUNNING;

	while (samples-- && verdict != RUNS) {
		SCOPED(array_release) cpu_states cpus = {};
		int err = ram_read_cpus(ram, &cpus, error);

		if (err)
			return err;

		/* The note of a crashed kernel is its own word, and kdump saves no CR3. */
		if (!kernel->address && !(cpus.count && cpus.items[0].cr3))
			return RUNS;
		if (!cpus.count)
			return MAY_RUN;
		for (size_t i = 0; i < cpus.count && verdict != RUNS; i++) {
			int answer = ask_cpu(ram, &kernel->form, &cpus.items[i], error);

			if (answer < 0)
				return answer;
			verdict = MAX(verdict, answer);
		}
	}
	return verdict;
}

/* Once kdump is loaded a kernel has two copies, and a crash adds a line to one of them. */
static bool is_same_kernel(const struct running_kernel *a, const struct running_kernel *b)
{
	return starts_with(a->vmcoreinfo, b->vmcoreinfo) ||
	       starts_with(b->vmcoreinfo, a->vmcoreinfo);
}

static int judge(struct search *search, struct running_kernel *kernel)
{
	struct error *error = search->error;
	int err = paging_form_read(kernel->vmcoreinfo, &kernel->form, error);

	err = err ?: check_intact(search->ram, kernel, error);

	int verdict = err ?: ask_cpus(search->ram, kernel, error);

	if (verdict == NOT_RUNNING)
		return fail(error, ESRCH,
			    "no CPU is running the kernel in its memory; the machine was in its "
			    "firmware, its boot loader or a nested guest");
	return verdict;
}

/* Takes over the text of @kernel if it is the best so far. */
static int consider(struct search *search, struct running_kernel *kernel)
{
	struct running_kernel *best = search->best;
	int verdict = judge(search, kernel);

	if (verdict == -EINVAL || verdict == -EFAULT || verdict == -ENOTSUP || verdict == -ESRCH) {
		if (!search->failure || search->failure == -EINVAL || verdict == -ESRCH) {
			search->failure = verdict;
			search->cause = *search->error;
		}
		return 0;
	}
	if (verdict < 0)
		return verdict;

	search->is_ambiguous = verdict == MAY_RUN && best->vmcoreinfo &&
			       (search->is_ambiguous || !is_same_kernel(best, kernel));
	running_kernel_release(best);
	*best = *kernel;
	kernel->vmcoreinfo = NULL;
	return verdict == RUNS ? FOUND : 0;
}

static int visit(void *data, uint64_t address)
{
	SCOPED(running_kernel_release) struct running_kernel kernel = { .address = address };
	struct search *search = data;
	int err = 0;

	if (++search->copies > LIMIT_VMCOREINFO_COPIES)
		return fail(search->error, EFBIG, "more than the limit of %d copies of VMCOREINFO",
			    LIMIT_VMCOREINFO_COPIES);
	kernel.vmcoreinfo = calloc(1, LIMIT_VMCOREINFO_SIZE + 1);
	if (!kernel.vmcoreinfo)
		return -ENOMEM;
	for (size_t at = 0;
	     !err && at < LIMIT_VMCOREINFO_SIZE && (!at || kernel.vmcoreinfo[at - 1]);
	     at += SMALLEST_PAGE)
		err = ram_read(search->ram, address + at, kernel.vmcoreinfo + at, SMALLEST_PAGE,
			       search->error);
	return err && err != -EFAULT ? err : consider(search, &kernel);
}

static int visit_note(struct search *search)
{
	SCOPED(running_kernel_release)
	struct running_kernel kernel = {
		.vmcoreinfo = strdup(search->ram->vmcoreinfo),
	};

	return kernel.vmcoreinfo ? consider(search, &kernel) : -ENOMEM;
}

int running_kernel_find(struct ram *ram, struct running_kernel *kernel, struct error *error)
{
	struct search search = { .ram = ram, .error = error, .best = kernel };
	struct ram_visitor visitor = { visit, &search };
	int result = ram->vmcoreinfo ? visit_note(&search) : 0;

	if (!result && kernel->address)
		result = visit(&search, kernel->address);
	result = result ?: ram_search(ram, &visitor, error);
	if (result < 0)
		return result;
	if (search.is_ambiguous)
		return fail(
			error, ENOTUNIQ,
			"its memory holds two kernels, and no CPU is in kernel mode to show which "
			"one runs; try again at another moment");
	if (!kernel->vmcoreinfo && search.failure)
		return fail(error, -search.failure, "%s", search.cause.message);
	if (!kernel->vmcoreinfo)
		return fail(
			error, ENODATA,
			"no Linux kernel was found: there is no VMCOREINFO, which a kernel with "
			"CONFIG_VMCORE_INFO or CONFIG_CRASH_CORE writes as it boots");
	return 0;
}
