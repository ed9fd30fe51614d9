// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * For LD_PRELOAD, with glibc. FAIL_ALLOC=N fails the Nth allocation, and FAIL_ALLOC=N+ that one and
 * all after it. FAIL_ALLOC=0 fails none, and prints at exit how many there were.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALLERS 8

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *pointer, size_t size) __asm__("__libc_realloc");

static atomic_ulong made;
static unsigned long victim;
static bool lasting;

__attribute__((constructor)) static void start(void)
{
	void *caller;
	char *end;

	backtrace(&caller, 1); /* its first call allocates */
	victim = strtoul(getenv("FAIL_ALLOC") ?: "0", &end, 10);
	lasting = *end == '+';
	made = 0;
}

__attribute__((destructor)) static void finish(void)
{
	if (!victim)
		fprintf(stderr, "%lu\n", (unsigned long)made);
}

/* libkmod 30 and libdw 0.188 leave some of their own allocations unchecked, and would crash. */
static bool is_exempt(void)
{
	void *callers[CALLERS];
	Dl_info info;

	for (int i = backtrace(callers, CALLERS); i--;)
		if (dladdr(callers[i], &info) &&
		    (strstr(info.dli_fname, "/libkmod.so") || strstr(info.dli_fname, "/libdw")))
			return true;
	return false;
}

static bool fails(void)
{
	unsigned long number = ++made;

	if (number != victim && !(lasting && number > victim))
		return false;
	if (is_exempt())
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return fails() ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	return fails() ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return fails() ? NULL : real_realloc(ptr, size);
}
