// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Names addresses of a system with libkmodmap.
 *
 *	cc example.c $(pkg-config --cflags --libs libkmodmap) -o example
 *	./example ROOT QUERY...
 */
#include <inttypes.h>
#include <kmodmap.h>

static void warn(void *data, const char *message)
{
	fprintf(data, "warning: %s\n", message);
}

static int name(struct kmodmap *map, const char *query)
{
	const struct kmodmap_answer *answer;
	int err = kmodmap_resolve(map, query, 0, &answer);

	if (err)
		return err;
	if (answer->status == KMODMAP_STATUS_OK)
		printf("%s+0x%" PRIx64 " [%s]\n", answer->symbol, answer->offset, answer->module);
	else
		printf("%s: %s\n", query, answer->reason);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		fprintf(stderr, "usage: example ROOT QUERY...\n");
		return 2;
	}

	struct kmodmap *map = kmodmap_new();

	if (!map)
		return 2;
	kmodmap_set_log(map, warn, stderr);

	int err = kmodmap_set(map, KMODMAP_INPUT_ROOT, argv[1]);

	for (int i = 2; !err && i < argc; i++)
		err = name(map, argv[i]);
	if (err)
		fprintf(stderr, "error: %s\n", kmodmap_error(map));
	kmodmap_free(map);
	return err ? 2 : 0;
}
