// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/memory/log-ring.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <wchar.h>
#include <wctype.h>

#include "formats/memory/memory-limits.h"
#include "formats/memory/vmcoreinfo.h"

#define WORD sizeof(uint64_t)

/* state_var holds the ID of a record, under two bits of state. */
#define STATE_SHIFT 62
#define ID_MASK (((uint64_t)1 << STATE_SHIFT) - 1)
#define STATE_COMMITTED 1
#define STATE_FINALIZED 2

/* An odd position stands for no block. This one is that of an empty line, and not of a failure. */
#define EMPTY_LINE_POSITION 3

/* LOG_BUF_LEN_MAX */
#define MOST_BITS 31

/* What VMCOREINFO says of the structs. */
struct ring_layout {
	uint64_t desc_ring, text_data_ring;
	uint64_t count_bits, descs, infos, head_id, tail_id;
	uint64_t size_bits, data;
	uint64_t desc_size, state_var, text_blk_lpos, begin, next;
	uint64_t info_size, ts_nsec, text_len;
};

struct ring {
	struct paging *paging;
	struct ring_layout layout;
	uint64_t head_address; /* of head_id */
	uint64_t count_bits, descs, infos, head_id, tail_id;
	uint64_t size_bits, data;
	char *text; /* room for one record */
	struct error *error;
};

static bool read_layout(const char *vmcoreinfo, struct ring_layout *layout)
{
	const struct {
		const char *key;
		uint64_t *value;
	} keys[] = {
		{ "OFFSET(printk_ringbuffer.desc_ring)", &layout->desc_ring },
		{ "OFFSET(printk_ringbuffer.text_data_ring)", &layout->text_data_ring },
		{ "OFFSET(prb_desc_ring.count_bits)", &layout->count_bits },
		{ "OFFSET(prb_desc_ring.descs)", &layout->descs },
		{ "OFFSET(prb_desc_ring.infos)", &layout->infos },
		{ "OFFSET(prb_desc_ring.head_id)", &layout->head_id },
		{ "OFFSET(prb_desc_ring.tail_id)", &layout->tail_id },
		{ "OFFSET(prb_data_ring.size_bits)", &layout->size_bits },
		{ "OFFSET(prb_data_ring.data)", &layout->data },
		{ "SIZE(prb_desc)", &layout->desc_size },
		{ "OFFSET(prb_desc.state_var)", &layout->state_var },
		{ "OFFSET(prb_desc.text_blk_lpos)", &layout->text_blk_lpos },
		{ "OFFSET(prb_data_blk_lpos.begin)", &layout->begin },
		{ "OFFSET(prb_data_blk_lpos.next)", &layout->next },
		{ "SIZE(printk_info)", &layout->info_size },
		{ "OFFSET(printk_info.ts_nsec)", &layout->ts_nsec },
		{ "OFFSET(printk_info.text_len)", &layout->text_len },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!vmcoreinfo_decimal(vmcoreinfo, keys[i].key, keys[i].value))
			return false;
	return true;
}

static int read_number(const struct ring *ring, uint64_t address, size_t size, uint64_t *value)
{
	return paging_read_number(ring->paging, address, size, value, ring->error);
}

static uint64_t records_after_tail(const struct ring *ring)
{
	return (ring->head_id - ring->tail_id) & ID_MASK;
}

/* @pointer is the variable prb. The ring moves when it is enlarged. */
static int read_ring(struct ring *ring, uint64_t pointer)
{
	const struct ring_layout *at = &ring->layout;
	uint64_t address;
	int err = read_number(ring, pointer, WORD, &address);
	uint64_t descs = address + at->desc_ring;
	uint64_t data = address + at->text_data_ring;

	ring->head_address = descs + at->head_id;
	err = err ?: read_number(ring, descs + at->count_bits, sizeof(uint32_t), &ring->count_bits);
	err = err ?: read_number(ring, descs + at->descs, WORD, &ring->descs);
	err = err ?: read_number(ring, descs + at->infos, WORD, &ring->infos);
	err = err ?: read_number(ring, descs + at->head_id, WORD, &ring->head_id);
	err = err ?: read_number(ring, descs + at->tail_id, WORD, &ring->tail_id);
	err = err ?: read_number(ring, data + at->size_bits, sizeof(uint32_t), &ring->size_bits);
	err = err ?: read_number(ring, data + at->data, WORD, &ring->data);
	if (err)
		return err;
	if (ring->count_bits > MOST_BITS || ring->size_bits > MOST_BITS ||
	    records_after_tail(ring) >> ring->count_bits)
		return fail(ring->error, EBADMSG, "its ring buffer is damaged");
	if (records_after_tail(ring) >= LIMIT_LOG_RECORDS)
		return fail(ring->error, EFBIG, "it has more than the limit of %zu records",
			    LIMIT_LOG_RECORDS);
	return 0;
}

/*
 * Mirrors get_data(). A block starts with the ID of its record. One that would pass the end of the
 * ring lies at its start; in newer kernels one may end exactly there.
 */
static int read_text(const struct ring *ring, uint64_t begin, uint64_t next, size_t length)
{
	uint64_t ring_size = (uint64_t)1 << ring->size_bits;
	uint64_t lap = (next - 1) & ~(ring_size - 1);
	uint64_t start = begin - lap < ring_size ? begin : lap;

	if (next - begin > 2 * ring_size || next - start < WORD + length)
		return fail(ring->error, EFAULT, "its text is not within its block");
	return paging_read(ring->paging, ring->data + (start - lap) + WORD, ring->text, length,
			   ring->error);
}

/* How many bytes make a character that is safe to print, or 0. As dmesg, it asks the locale. */
static size_t printable_length(const char *text, size_t left)
{
	mbstate_t state = {};
	wchar_t wide;

	if (*text == '\t' || (*text >= ' ' && *text <= '~'))
		return 1;

	size_t length = mbrtowc(&wide, text, left, &state);

	return length > 1 && length <= left && iswprint((wint_t)wide) ? length : 0;
}

/* As on the console, every line of a record has its time. */
static void add_lines(struct buffer *out, uint64_t nanoseconds, const char *text, size_t length)
{
	const char *end = text + length;
	const char *run = text;
	char prefix[32];

	snprintf(prefix, sizeof(prefix), "[%5" PRIu64 ".%06" PRIu64 "] ", nanoseconds / 1000000000,
		 nanoseconds / 1000 % 1000000);
	buffer_add_string(out, prefix);
	while (text < end) {
		size_t printable = printable_length(text, (size_t)(end - text));

		text += printable;
		if (printable)
			continue;
		buffer_add(out, run, (size_t)(text - run));
		if (*text == '\n')
			buffer_printf(out, "\n%s", prefix);
		else
			buffer_printf(out, "\\x%02x", (unsigned char)*text);
		run = ++text;
	}
	buffer_add(out, run, (size_t)(end - run));
	buffer_add_string(out, "\n");
}

/* Adds nothing for a record that is not yet written, or no longer there. */
static int add_record(const struct ring *ring, uint64_t id, struct buffer *out)
{
	const struct ring_layout *at = &ring->layout;
	uint64_t slot = id % ((uint64_t)1 << ring->count_bits);
	uint64_t desc = ring->descs + slot * at->desc_size;
	uint64_t info = ring->infos + slot * at->info_size;
	uint64_t state, begin = 0, next = 0, time = 0, length = 0;
	int err = read_number(ring, desc + at->state_var, WORD, &state);

	if (err || (state & ID_MASK) != id ||
	    (state >> STATE_SHIFT != STATE_COMMITTED && state >> STATE_SHIFT != STATE_FINALIZED))
		return err;
	err = read_number(ring, desc + at->text_blk_lpos + at->begin, WORD, &begin);
	err = err ?: read_number(ring, desc + at->text_blk_lpos + at->next, WORD, &next);
	err = err ?: read_number(ring, info + at->ts_nsec, WORD, &time);
	if (err || (begin % 2 && begin != EMPTY_LINE_POSITION))
		return err;
	if (begin != EMPTY_LINE_POSITION) {
		err = read_number(ring, info + at->text_len, sizeof(uint16_t), &length);
		err = err ?: read_text(ring, begin, next, (size_t)length);
	}
	if (!err)
		add_lines(out, time, ring->text, (size_t)length);
	return err;
}

static int add_records(const struct ring *ring, struct kernel_log *log)
{
	for (uint64_t i = 0; i <= records_after_tail(ring); i++) {
		int err = add_record(ring, (ring->tail_id + i) & ID_MASK, &log->text);

		if (err && err != -EFAULT)
			return err;
		if (err && !log->lost++)
			log->cause = *ring->error;
		if (log->text.length > LIMIT_LOG_SIZE)
			return fail(ring->error, EFBIG, "it is longer than the limit of %zu MiB",
				    LIMIT_LOG_SIZE >> 20);
	}
	if (log->lost && !log->text.length)
		return fail(ring->error, EBADMSG, "%s", log->cause.message);
	return log->text.failed ? -ENOMEM : 0;
}

/* The caller's locale shapes nothing. On a system without UTF-8, only ASCII is printable. */
static int add_records_in_utf8(const struct ring *ring, struct kernel_log *log)
{
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) ?:
				newlocale(LC_CTYPE_MASK, "C", NULL);

	if (!utf8)
		return -ENOMEM;

	locale_t usual = uselocale(utf8);
	int err = add_records(ring, log);

	uselocale(usual);
	freelocale(utf8);
	return err;
}

int log_ring_read(struct ram *ram, const struct running_kernel *kernel, struct kernel_log *log,
		  struct error *error)
{
	AUTO(free) char *text = malloc(UINT16_MAX);
	AUTO(paging_free) struct paging *paging = NULL;
	AUTO(paging_free) struct paging *later = NULL;
	uint64_t pointer = vmcoreinfo_symbol(kernel->vmcoreinfo, "prb");
	int err = text ? paging_new(ram, &kernel->form, &paging) : -ENOMEM;
	struct ring ring = { .paging = paging, .text = text, .error = error };
	uint64_t head_id = 0;

	if (!pointer || !read_layout(kernel->vmcoreinfo, &ring.layout))
		return fail(error, ENOTSUP,
			    "VMCOREINFO describes no ring buffer, as before Linux 5.10; try "
			    "makedumpfile --dump-dmesg");
	err = err ?: read_ring(&ring, pointer);
	err = err ?: add_records_in_utf8(&ring, log);
	err = err ?: paging_new(ram, &kernel->form, &later);
	err = err ?: paging_read_number(later, ring.head_address, WORD, &head_id, error);
	log->has_moved = head_id != ring.head_id;
	return err;
}
