// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/debuginfod.h"

#include <dlfcn.h>
#include <string.h>

/* Loaded on demand, as it brings libcurl and dozens of other libraries with it. */
#define CLIENT_LIBRARY "libdebuginfod.so.1"

typedef void *begin_function(void);
typedef int find_function(void *client, const unsigned char *id, int id_size, char **path);
typedef void end_function(void *client);

/* Returns a descriptor of the file in the client's cache, or a negative errno code. */
static int download(void *library, const struct build_id *id, char **path)
{
	begin_function *begin = dlsym(library, "debuginfod_begin");
	find_function *find = dlsym(library, "debuginfod_find_debuginfo");
	end_function *end = dlsym(library, "debuginfod_end");
	void *client = begin && find && end ? begin() : NULL;

	if (!client)
		return -ELIBBAD;

	int fd = find(client, id->bytes, id->size, path);

	end(client);
	return fd;
}

/* Says why not, and returns NULL, if debuginfod cannot be used at all. */
static void *load_client(const struct log *log)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (!servers || !servers[0]) {
		log_warning(log, "cannot use debuginfod: DEBUGINFOD_URLS names no server");
		return NULL;
	}

	/* libcurl is not safe to unload. */
	void *library = dlopen(CLIENT_LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

	if (!library)
		log_warning(log, "cannot use debuginfod: %s", dlerror());
	return library;
}

static const char *describe_failure(int err)
{
	if (err == -ETIME)
		return "a server timed out, so no more files are asked for";
	return err == -ENOENT ? "no server has it" : strerror(-err);
}

void try_debuginfod(struct debug_query *query)
{
	const struct log *log = query->search->log;

	if (debug_query_is_over(query) || !query->search->debuginfod ||
	    *query->search->debuginfod_failed || !query->build_id.size)
		return;

	void *library = load_client(log);

	if (!library) {
		*query->search->debuginfod_failed = true;
		return;
	}

	AUTO(free) char *path = NULL;
	AUTO(close) int fd = download(library, &query->build_id, &path);

	dlclose(library);

	/* Each further file would wait as long: 4.5 minutes by default. */
	*query->search->debuginfod_failed = fd == -ETIME;
	if (fd >= 0)
		debug_query_try(query, path);
	else
		log_warning(log, "%s: debuginfod did not deliver build ID %s: %s",
			    query->object ? query->object->path : query->name,
			    build_id_text(&query->build_id).hex, describe_failure(fd));
}
