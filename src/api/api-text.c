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

/* Warnings wait for more of their kind, unless the input pauses for this long. */
#define IDLE_MS 200

/* In bytes. A pipe holds little more, so its writer would be kept waiting. */
#define FULL_BURST 32768

struct kmodmap_text {
	struct kmodmap *map;
	char *name;
	struct line_reader *reader;
	struct text_input input;
	void (*flush)(void *data);
	void *flush_data;
	struct lookup unanswered;
	struct buffer unchanged;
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

	/* A live filter may never come to its end. */
	if (text->map->session.inputs->causes.has_news &&
	    !poll(&(struct pollfd){ .fd = text->input.fd, .events = POLLIN }, 1, IDLE_MS))
		context_flush(text->map);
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
	if (text->map)
		context_stream_result(text->map, 0);
	annotator_free(text->annotator);
	line_reader_free(text->reader);
	buffer_release(&text->unchanged);
	free(text->name);
	free(text);
}

void kmodmap_text_set_flush(struct kmodmap_text *text, void (*flush)(void *data), void *data)
{
	text->flush = flush;
	text->flush_data = data;
}

/*
 * The caller may have refreshed the context while the reader waited. An input that is half written
 * or gone costs only the lines that arrive meanwhile. Returns 1 if the inputs could be read.
 */
static inline int open_again(struct kmodmap_text *text)
{
	struct kmodmap *map = text->map;
	int err = context_open(map);

	if (!err || err == -ENOMEM)
		return err ?: 1;
	log_warning(&map->session.inputs->log, "%s", map->error.message);
	text->unanswered = lookup_without_answer(KMODMAP_STATUS_NO_BASE, map->error.message);
	return 0;
}

int kmodmap_text_resolve(struct kmodmap_text *text, unsigned int flags, const char **query,
			 const struct kmodmap_answer **answer)
{
	struct kmodmap *map = text->map;
	struct line line;
	int result;

	while ((result = line_reader_next_entry(text->reader, &line, &map->error)) > 0) {
		const struct lookup *lookup = &text->unanswered;
		int err = open_again(text);

		if (err > 0)
			err = resolve_line(map->resolver, line.text, flags, &lookup, &map->error);
		*query = line.text;
		*answer = err ? NULL : &lookup->answer;
		if (err || lookup->answer.status != KMODMAP_STATUS_INVALID)
			return context_stream_result(map, err ?: 1);
		if (is_lsmod_heading(line.text))
			log_warning(&map->session.inputs->log, "%s: " LSMOD_ADVICE, text->name);
		if (!line_is_chatter(line.text))
			return 1;
	}
	return context_stream_result(map, result);
}

int kmodmap_text_annotate(struct kmodmap_text *text, unsigned int flags, const char **line,
			  size_t *length)
{
	struct kmodmap *map = text->map;
	const struct buffer *annotated = &text->unchanged;
	struct line original = {};
	int result = 0;

	if (!text->annotator)
		result = annotator_new(&map->session, &text->input, &text->annotator);
	if (!result)
		result = line_reader_next(text->reader, &original, &map->error);
	if (!result)
		annotator_finish(text->annotator);
	if (result <= 0)
		return context_stream_result(map, result);

	result = open_again(text);
	if (result < 0)
		return context_stream_result(map, result);
	if (result) {
		result = annotate_line(text->annotator, &original, flags, &annotated, &map->error);
	} else {
		buffer_clear(&text->unchanged);
		buffer_add(&text->unchanged, original.text, original.length);
		buffer_add_string(&text->unchanged, original.ending);
		result = text->unchanged.failed ? -ENOMEM : 0;
	}
	*line = annotated->data;
	*length = annotated->length;
	return context_stream_result(map, result ?: 1);
}
