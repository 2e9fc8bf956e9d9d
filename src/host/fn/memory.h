/* memory.h: how host functions reach the calling contract's linear memory. Positions and lengths are u32 vals. */
#pragma once

#include "host/object.h"

/* `a + b`, which raises Value/ArithDomain past 32 bits. */
uint32_t memory_add(struct host *h, uint64_t a, uint64_t b);

/* Charges a copy of the bytes, and gives their place. */
uint8_t *memory_bytes(struct host *h, val position, uint32_t len);

/* Reads vals into the arena, with the host's handles. They are not checked yet. */
val *memory_read_vals(struct host *h, val position, uint32_t count);

void memory_write_vals(struct host *h, val position, struct vals vals);

/* A table of slices, each of which is a 32-bit position and a 32-bit length. */
struct slices {
    struct span memory;
    uint32_t position;
};

/* Charges a copy of the table. */
struct slices memory_slices(struct host *h, val position, uint32_t count);

/* The bytes of one of the slices, with no charge. */
struct span memory_slice(struct host *h, const void *slices, size_t index);
