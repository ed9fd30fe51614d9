// SPDX-License-Identifier: LGPL-2.1-or-later
/* Cuts a line into the messages that the scanner reads. */
#include "operations/annotate/rewrite/annotator.h"

#include "operations/annotate/rewrite/left-alone.h"
#include "operations/annotate/rewrite/rewriter.h"
#include "operations/annotate/scan/json-pieces.h"

struct annotator {
	struct scanner scanner;
	struct json_state json;
	struct rewriter rewriter;
	bool has_changed; /* some line */
};

int annotator_new(const struct session *session, const struct text_input *input,
		  struct annotator **ret)
{
	*ret = calloc(1, sizeof(**ret));
	if (!*ret)
		return -ENOMEM;

	struct look_ahead *ahead = &(*ret)->rewriter.ahead;

	ahead->input = *input;
	ahead->now.text.parent = session;
	ahead->prescan.takes_frames = session->inputs->settings->infer;
	return 0;
}

void annotator_free(struct annotator *annotator)
{
	if (!annotator)
		return;
	rewriter_release(&annotator->rewriter);
	free(annotator);
}

/* The text from @start has a NUL at @end for as long as this takes. */
static int annotate_message(struct annotator *annotator, char *start, char *end, bool in_json)
{
	struct scanner *scanner = &annotator->scanner;
	char covered = *end;
	struct token token;
	int err = 0;

	*end = '\0';
	scanner_start_line(scanner, start, (size_t)(end - start));
	annotator->rewriter.formatter.is_structured = in_json || scanner->line.is_folded;
	while (!err && scanner_next(scanner, &token))
		err = rewrite_token(&annotator->rewriter, &token);
	*end = covered;
	if (err || scanner->finds_numbers || scanner->line.has_token ||
	    !may_be_kernels(scanner->line.unexplained, false))
		return err;
	return tell_of_unknown_shape(&annotator->rewriter.ahead, scanner->line.unexplained);
}

/* Serial consoles leave NULs and lone carriage returns between messages. */
static int annotate_messages(struct annotator *annotator, char *text, char *end)
{
	int err = 0;

	for (char *at = text; !err && at < end; at++) {
		char *start = at;

		at = strchrnul(at, '\r');
		if (at > end)
			at = end;
		if (at != start)
			err = annotate_message(annotator, start, at, false);
	}
	return err;
}

/* Only a string can hold a name, so a number that gets one is put in quotes. */
static int annotate_json_number(struct annotator *annotator, const struct json_piece *number)
{
	struct rewriter *rewriter = &annotator->rewriter;
	struct buffer *out = &rewriter->formatter.out;
	struct token token;

	if (!scanner_take_decimal(&annotator->scanner, number->start, &token) ||
	    token.end != number->end)
		return 0;
	rewriter_copy_up_to(rewriter, number->start);
	buffer_add_string(out, "\"");
	rewriter->formatter.is_structured = true;

	int err = rewrite_token(rewriter, &token);

	if (rewriter->copied != number->start)
		buffer_add_string(out, "\"");
	else if (!out->failed)
		out->length--;
	return err;
}

static int annotate_json(struct annotator *annotator, char *text)
{
	struct json_piece piece;
	int err = 0;

	while (!err && json_next_piece(&annotator->json, &text, &piece)) {
		if (piece.is_number)
			err = annotate_json_number(annotator, &piece);
		else
			err = annotate_message(annotator, piece.start, piece.end, true);
	}
	return err;
}

static int annotate_whole_line(struct annotator *annotator, const struct line *line)
{
	char *end = line->text + line->length;
	bool may_be_json = annotator->scanner.finds_numbers && strlen(line->text) == line->length;
	char *json = may_be_json ? json_find(&annotator->json, line->text) : NULL;

	if (!line->length)
		return annotate_message(annotator, end, end, false);

	int err = annotate_messages(annotator, line->text, json ?: end);

	return err || !json ? err : annotate_json(annotator, json);
}

int annotate_line(struct annotator *annotator, const struct line *line, unsigned int flags,
		  const struct buffer **ret, struct error *error)
{
	struct rewriter *rewriter = &annotator->rewriter;
	struct buffer *out = &rewriter->formatter.out;

	buffer_clear(out);
	annotator->scanner.finds_numbers = flags & KMODMAP_ALL;
	rewriter->flags = flags;
	rewriter->copied = line->text;
	rewriter->formatter.demangles = flags & KMODMAP_DEMANGLE;

	int err = look_ahead_start_line(&rewriter->ahead, line, error);

	/* A piece of an over-long line may begin or end inside a token. */
	if (!err && !line->continued && !line->continues)
		err = annotate_whole_line(annotator, line);
	annotator->has_changed |= rewriter->copied != line->text;
	rewriter_copy_up_to(rewriter, line->text + line->length);
	buffer_add_string(out, line->ending);
	*ret = out;
	return out->failed ? -ENOMEM : err;
}

void annotator_finish(const struct annotator *annotator)
{
	const struct rewriter *rewriter = &annotator->rewriter;
	const struct inputs *inputs = rewriter->ahead.now.text.parent->inputs;

	if (!annotator->has_changed && !rewriter->flags && rewriter->frames_without_lines &&
	    !inputs->causes.has_news)
		log_warning(&inputs->log,
			    "%s: nothing was added, as the kernel has named these frames itself; "
			    "--lines adds their source lines",
			    rewriter->ahead.input.name);
}
