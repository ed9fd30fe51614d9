/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernel's log, in the ring buffer of kernel/printk/printk_ringbuffer.c, from Linux 5.10 on. */
#pragma once

#include "base/buffer.h"
#include "formats/memory/running-kernel.h"

/* A zeroed one is empty. */
struct kernel_log {
	struct buffer text; /* lines, each after its time; control bytes are written as \xNN */
	size_t lost; /* records that are damaged, or on pages that are not there */
	struct error cause; /* for the first of those */
	bool has_moved; /* the kernel added a record meanwhile, so older ones may be garbled */
};

/* Fills an empty log. It is an error if the ring itself cannot be read, or passes a limit. */
int log_ring_read(struct ram *ram, const struct running_kernel *kernel, struct kernel_log *log,
		  struct error *error);

static inline void kernel_log_release(struct kernel_log *log)
{
	buffer_release(&log->text);
	*log = (struct kernel_log){};
}
