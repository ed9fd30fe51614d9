// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dwarf/debuginfod.h"

#include <dlfcn.h>
#include <string.h>

/* Loaded on demand, as it brings libcurl and dozens of other libraries with it. */
#define CLIENT_LIBRARY "libdebuginfod.so.1"

/* Returns a descriptor of the file in the client's cache, or a negative errno code. */
static int download(void *library, const struct build_id *id, char **path)
{
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	int (*find)(void *, const unsigned char *, int,
		    char **) = dlsym(library, "debuginfod_find_debuginfo");
	void (*end)(void *) = dlsym(library, "debuginfod_end");
	void *client = begin && find && end ? begin() : NULL;

	if (!client)
		return -ELIBBAD;

	int fd = find(client, id->bytes, id->size, path);

	end(client);
	return fd;
}

void hunt_debuginfod(struct hunt *hunt)
{
	const struct log *log = hunt->search->log;
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (hunt_is_over(hunt) || !hunt->search->debuginfod || !hunt->build_id.size)
		return;
	if (!servers || !servers[0]) {
		log_warning(log, "cannot use debuginfod: DEBUGINFOD_URLS names no server");
		return;
	}

	/* libcurl is not safe to unload. */
	void *library = dlopen(CLIENT_LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

	if (!library) {
		log_warning(log, "cannot use debuginfod: %s", dlerror());
		return;
	}

	AUTO(free) char *path = NULL;
	AUTO(close) int fd = download(library, &hunt->build_id, &path);

	dlclose(library);
	if (fd >= 0)
		hunt_try(hunt, path);
	else
		log_warning(log, "%s: debuginfod did not deliver build ID %s: %s",
			    hunt->object->path, build_id_text(&hunt->build_id).hex,
			    fd == -ENOENT ? "no server has it" : strerror(-fd));
}
