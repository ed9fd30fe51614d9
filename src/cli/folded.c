// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cli/folded.h"

#include "cli/message.h"
#include "cli/output.h"
#include "cli/sample-reader.h"

/* Lines are spelt only when they are printed, as all of them together may take 100 MiB. */
struct stack {
	const struct kmodmap_tally *tally;
	size_t depth;
};

static struct stack stack_of(const struct kmodmap_tally *tally)
{
	struct stack stack = { .tally = tally };

	while (tally->frames[stack.depth])
		stack.depth++;
	return stack;
}

/* A line has the thread's name, and then the frames from the outermost, [user] or [guest]. */
static size_t word_count(const struct stack *stack)
{
	return 1 + MAX(stack->depth, 1);
}

static const struct kmodmap_tally *frame_of(const struct stack *stack, size_t word)
{
	return stack->depth ? stack->tally->frames[stack->depth - word] : NULL;
}

static void add_word(struct buffer *line, const struct stack *stack, size_t word)
{
	const struct kmodmap_tally *frame = word ? frame_of(stack, word) : NULL;

	if (!word) {
		escape(line, stack->tally->comm ?: "[unknown]", SYNTAX_FOLDED);
	} else if (!frame) {
		escape(line, stack->tally->in_guest ? "[guest]" : "[user]", SYNTAX_FOLDED);
	} else if (frame->symbol) {
		escape(line, frame->symbol, SYNTAX_FOLDED);
	} else {
		append_char(line, '[');
		escape(line, frame->module ?: "unknown", SYNTAX_FOLDED);
		append_char(line, ']');
	}
	if (word + 1 < word_count(stack))
		append_char(line, ';');
}

static bool is_never_escaped(char character)
{
	return character == '_' || (character >= 'a' && character <= 'z');
}

/* Most words are told apart with no need to spell them. @spelt is two buffers for the rest. */
static int compare_words(const struct stack *a, const struct stack *b, size_t word,
			 struct buffer *spelt)
{
	const struct kmodmap_tally *frame_a = word ? frame_of(a, word) : NULL;
	const struct kmodmap_tally *frame_b = word ? frame_of(b, word) : NULL;

	if (word ? frame_a && frame_a == frame_b : a->tally->comm == b->tally->comm)
		return 0;
	if (frame_a && frame_b && frame_a->symbol && frame_b->symbol) {
		const char *x = frame_a->symbol;
		const char *y = frame_b->symbol;

		for (; *x && *x == *y; x++)
			y++;
		if (is_never_escaped(*x) && is_never_escaped(*y))
			return *x - *y;
	}
	spelt[0].length = spelt[1].length = 0;
	add_word(&spelt[0], a, word);
	add_word(&spelt[1], b, word);
	return strcmp(string_of(&spelt[0]), string_of(&spelt[1]));
}

/* As strcmp() of their lines. */
static int compare_stacks(const void *left, const void *right, void *spelt)
{
	const struct stack a = stack_of(*(const struct kmodmap_tally *const *)left);
	const struct stack b = stack_of(*(const struct kmodmap_tally *const *)right);
	size_t words = MIN(word_count(&a), word_count(&b));
	int order = 0;

	for (size_t word = 0; !order && word < words; word++)
		order = compare_words(&a, &b, word, spelt);
	return order ?: COMPARE(word_count(&a), word_count(&b));
}

/* Stacks of different events, or through two functions of one name, can read the same. */
static void print_sorted(const struct kmodmap_tally **tallies, size_t count)
{
	struct buffer spelt[2] = {};
	uint64_t samples = 0;

	qsort_r(tallies, count, sizeof(void *), compare_stacks, spelt);
	for (size_t i = 0; i < count; i++) {
		const struct stack stack = stack_of(tallies[i]);

		samples += stack.tally->self_samples;
		if (i + 1 < count && !compare_stacks(&tallies[i], &tallies[i + 1], spelt))
			continue;
		for (size_t word = 0; word < word_count(&stack); word++)
			add_word(&output, &stack, word);
		append_char(&output, ' ');
		append_decimal(&output, samples, 0);
		append_char(&output, '\n');
		output_flush_if_full();
		samples = 0;
	}
	buffer_release(&spelt[0]);
	buffer_release(&spelt[1]);
}

static void print_stacks(const struct kmodmap_tally *const *tallies, bool keep_user)
{
	size_t count = 0;

	while (tallies[count])
		count++;

	const struct kmodmap_tally **kept = allocate(count, sizeof(void *));

	for (count = 0; *tallies; tallies++) {
		if ((*tallies)->frames[0] || keep_user)
			kept[count++] = *tallies;
	}
	print_sorted(kept, count);
	free(kept);
}

/* The last of the two options counts. */
static bool keeps_user(const struct arguments *arguments)
{
	bool keeps = true;

	for (size_t i = 0; i < arguments->setting_count; i++) {
		enum option_id id = arguments->settings[i].id;

		if (id == OPTION_USER || id == OPTION_NO_USER)
			keeps = id == OPTION_USER;
	}
	return keeps;
}

int print_folded(const struct job *job)
{
	struct kmodmap_profile *profile;
	struct sample_reader reader;

	sample_reader_start(&reader, job, true);

	const struct kmodmap_tally *const *tallies = sample_reader_tally(&reader, KMODMAP_BY_STACK,
									 &profile);
	int status = sample_reader_finish(&reader);

	if (status == EXIT_DONE) {
		if (reader.event_count > 1 && !job->arguments->last[OPTION_EVENT])
			message("the samples of %zu events are counted together; pick one, as in --event '%s'",
				reader.event_count, reader.events[0].name ?: "NAME");
		print_stacks(tallies, keeps_user(job->arguments));
	}
	kmodmap_profile_free(profile);
	sample_reader_release(&reader);
	return status;
}
