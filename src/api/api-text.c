// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public calls that read text: lists of queries, and traces. */
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/context.h"
#include "formats/text/pasted.h"
#include "operations/annotate/line-query.h"
#include "operations/annotate/rewrite/annotator.h"

/* A burst of input is over after a pause of this length, and after this many pauses at most. */
#define BURST_PAUSE_MS 50
#define MOST_BURST_PAUSES 20

/* In bytes. A pipe holds little more, so its writer would be kept waiting. */
#define FULL_BURST 32768

struct kmodmap_text {
	struct kmodmap *map;
	char *name;
	struct line_reader *reader;
	struct text_input input;
	void (*flush)(void *data);
	void *flush_data;
	struct annotator *annotator; /* made for the first line that is annotated */
};

/* /proc/kmsg and trace_pipe are regular files too, but of size 0, and reading them uses them up. */
static off_t find_start(int fd)
{
	struct stat status;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return -1;
	return lseek(fd, 0, SEEK_CUR);
}

/* dmesg -w writes a trace line by line, and --infer can do little with its first frame alone. */
static void await_burst(int fd)
{
	struct pollfd input = { .fd = fd, .events = POLLIN };
	int arrived = 0;

	if (poll(&input, 1, -1) < 0 || input.revents != POLLIN)
		return;
	for (int before = -1, pauses = 0; pauses < MOST_BURST_PAUSES; before = arrived, pauses++) {
		struct pollfd hangup = { .fd = fd };

		if (ioctl(fd, FIONREAD, &arrived) || arrived == before || arrived >= FULL_BURST ||
		    poll(&hangup, 1, BURST_PAUSE_MS))
			return;
	}
}

static void before_read(void *data)
{
	const struct kmodmap_text *text = data;

	if (text->flush)
		text->flush(text->flush_data);
	if (text->annotator && text->map->settings.infer && text->input.start < 0)
		await_burst(text->input.fd);
}

int kmodmap_text_new(struct kmodmap *map, int fd, const char *name, struct kmodmap_text **text)
{
	struct kmodmap_text *made = calloc(1, sizeof(*made));
	int err = made ? context_open(map) : -ENOMEM;

	if (!err) {
		made->map = map;
		made->name = strdup(name ?: "the text");
		err = made->name ? line_reader_new(fd, made->name, &made->reader) : -ENOMEM;
	}
	if (err) {
		kmodmap_text_free(TAKE(made));
	} else {
		made->input = (struct text_input){ made->name, made->reader, fd, find_start(fd) };
		line_reader_set_flush(made->reader, before_read, made);
	}
	*text = made;
	return context_result(map, err);
}

void kmodmap_text_free(struct kmodmap_text *text)
{
	if (!text)
		return;
	annotator_free(text->annotator);
	line_reader_free(text->reader);
	free(text->name);
	free(text);
}

void kmodmap_text_set_flush(struct kmodmap_text *text, void (*flush)(void *data), void *data)
{
	text->flush = flush;
	text->flush_data = data;
}

int kmodmap_text_resolve(struct kmodmap_text *text, unsigned int flags, const char **query,
			 const struct kmodmap_answer **answer)
{
	struct kmodmap *map = text->map;
	struct line line;
	int result;

	while ((result = line_reader_next_entry(text->reader, &line, &map->error)) > 0) {
		const struct spot *spot = NULL;
		int err = context_open(map);

		err = err ?: resolve_line(map->resolver, line.text, flags, &spot, &map->error);
		*query = line.text;
		*answer = err ? NULL : &spot->answer;
		if (err || spot->answer.status != KMODMAP_STATUS_INVALID)
			return context_result(map, err ?: 1);
		if (is_lsmod_heading(line.text))
			log_warning(map->boot->log, "%s: " LSMOD_ADVICE, text->name);
		if (!line_is_chatter(line.text))
			return 1;
	}
	return context_result(map, result);
}

int kmodmap_text_annotate(struct kmodmap_text *text, unsigned int flags, const char **line,
			  size_t *length)
{
	struct kmodmap *map = text->map;
	const struct buffer *annotated;
	struct line original;
	int result = 0;

	if (!text->annotator)
		result = annotator_new(map->boot, &text->input, &text->annotator);
	if (!result)
		result = line_reader_next(text->reader, &original, &map->error);
	if (result <= 0)
		return context_result(map, result);

	/* The caller may have refreshed the context while the reader waited. */
	result = context_open(map);
	if (result)
		return context_result(map, result);
	result = annotate_line(text->annotator, &original, flags, &annotated, &map->error);
	*line = annotated->data;
	*length = annotated->length;
	return context_result(map, result ?: 1);
}
