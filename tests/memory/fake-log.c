// SPDX-License-Identifier: LGPL-2.1-or-later
/* Writes a log as kernel/printk/printk_ringbuffer.c does, into a ring that is small enough to wrap.
 */
#include <inttypes.h>
#include <stdio.h>

#include "memory/fake-kernel.h"

#define COUNT_BITS 5
#define SIZE_BITS 9
#define SLOTS (1 << COUNT_BITS)
#define SIZE (1 << SIZE_BITS)
#define ID_MASK (UINT64_MAX >> 2)

enum {
	RESERVED,
	COMMITTED,
	FINALIZED,
};

struct prb_data_blk_lpos {
	uint64_t begin, next;
};

struct prb_desc {
	uint64_t state_var;
	struct prb_data_blk_lpos text_blk_lpos;
};

struct printk_info {
	uint64_t seq, ts_nsec;
	uint16_t text_len, flags;
};

struct prb_desc_ring {
	uint32_t count_bits, padding;
	uint64_t descs, infos, head_id, tail_id;
};

struct prb_data_ring {
	uint32_t size_bits, padding;
	uint64_t data, head_lpos;
};

struct printk_ringbuffer {
	struct prb_desc_ring desc_ring;
	struct prb_data_ring text_data_ring;
};

struct log_memory {
	uint64_t address;
	uint64_t prb;
	struct printk_ringbuffer ring;
	struct prb_desc descs[SLOTS];
	struct printk_info infos[SLOTS];
	char data[SIZE];
};

#define DESCRIBE_SIZE(type) buffer_printf(text, "SIZE(" #type ")=%zu\n", sizeof(struct type))
#define DESCRIBE(type, member) \
	buffer_printf(text, "OFFSET(" #type "." #member ")=%zu\n", offsetof(struct type, member))

void fake_describe_log(uint64_t address, struct buffer *text)
{
	buffer_printf(text, "SYMBOL(prb)=%" PRIx64 "\n",
		      address + offsetof(struct log_memory, prb));
	DESCRIBE(printk_ringbuffer, desc_ring);
	DESCRIBE(printk_ringbuffer, text_data_ring);
	DESCRIBE(prb_desc_ring, count_bits);
	DESCRIBE(prb_desc_ring, descs);
	DESCRIBE(prb_desc_ring, infos);
	DESCRIBE(prb_desc_ring, head_id);
	DESCRIBE(prb_desc_ring, tail_id);
	DESCRIBE(prb_data_ring, size_bits);
	DESCRIBE(prb_data_ring, data);
	DESCRIBE_SIZE(prb_desc);
	DESCRIBE(prb_desc, state_var);
	DESCRIBE(prb_desc, text_blk_lpos);
	DESCRIBE(prb_data_blk_lpos, begin);
	DESCRIBE(prb_data_blk_lpos, next);
	DESCRIBE_SIZE(printk_info);
	DESCRIBE(printk_info, ts_nsec);
	DESCRIBE(printk_info, text_len);
}

/* Adds a record that comes a second and a microsecond after the last, and returns its slot. */
static size_t add_record(const struct fake_machine *machine, struct log_memory *log, uint64_t state,
			 const char *text, size_t length)
{
	struct prb_desc_ring *ids = &log->ring.desc_ring;
	uint64_t seq = log->infos[ids->head_id % SLOTS].seq + 1;
	uint64_t size = round_up(sizeof(uint64_t) + length, 8);
	uint64_t begin = log->ring.text_data_ring.head_lpos;
	uint64_t room = SIZE - begin % SIZE;
	bool fits = size < room || (size == room && machine->version == LINUX_7_2);
	uint64_t start = fits ? begin : begin + room;
	struct prb_data_blk_lpos place = { 3, 3 };

	if (length) {
		place = (struct prb_data_blk_lpos){ begin, start + size };
		log->ring.text_data_ring.head_lpos = place.next;
		while (seq > 1 &&
		       place.next - log->descs[ids->tail_id % SLOTS].text_blk_lpos.begin > SIZE)
			ids->tail_id = (ids->tail_id + 1) & ID_MASK;
		memcpy(log->data + start % SIZE + sizeof(uint64_t), text, length);
	}
	ids->head_id = (ids->head_id + 1) & ID_MASK;
	if (seq > 1 && (ids->head_id - ids->tail_id) % SLOTS == 0)
		ids->tail_id = (ids->tail_id + 1) & ID_MASK;

	size_t slot = (size_t)(ids->head_id % SLOTS);

	log->descs[slot] = (struct prb_desc){ state << 62 | ids->head_id, place };
	log->infos[slot] = (struct printk_info){ seq, seq * 1000001000, (uint16_t)length, 0xffff };
	return slot;
}

static void add_records(const struct fake_machine *machine, struct log_memory *log)
{
	static const char odd[] = "two\nlines\t\033[2J\r\0 \xc3\xa9 \xc2\x9b \x9b";
	char text[64];
	size_t slot = 0;

	/* Blocks of 16 bytes meet the end of the ring exactly, and those of 24 do not. */
	for (int mark = 1; mark <= 70; mark++) {
		int length = snprintf(text, sizeof(text), "mark %d%s", mark,
				      fake_has(machine, "short-records") ? "" : " or so");

		slot = add_record(machine, log, FINALIZED, text, (size_t)length);
	}
	if (fake_has(machine, "overlong-record"))
		log->infos[slot].text_len = 17;
	add_record(machine, log, FINALIZED, odd, sizeof(odd) - 1);
	add_record(machine, log, FINALIZED, "", 0);
	add_record(machine, log, RESERVED, "unfinished", 10);
	snprintf(text, sizeof(text), " %#" PRIx64, machine->frame);
	add_record(machine, log, COMMITTED, text, strlen(text));
}

/* The IDs and the positions both pass through zero on the way. */
void fake_add_log(struct fake_machine *machine, uint64_t address)
{
	struct log_memory log = {
		.address = address,
		.prb = address + offsetof(struct log_memory, ring),
		.ring.desc_ring = { COUNT_BITS, 0, address + offsetof(struct log_memory, descs),
				    address + offsetof(struct log_memory, infos), ID_MASK - 65,
				    ID_MASK - 64 },
		.ring.text_data_ring = { SIZE_BITS, 0, address + offsetof(struct log_memory, data),
					 (uint64_t)-2 * SIZE },
	};

	add_records(machine, &log);
	if (fake_has(machine, "endless-log"))
		log.ring.desc_ring.tail_id = log.ring.desc_ring.head_id + 1;
	buffer_add(&machine->log, &log, sizeof(log));
	machine->log_head = address + offsetof(struct log_memory, ring.desc_ring.head_id);
}
