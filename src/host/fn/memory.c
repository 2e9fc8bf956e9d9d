/* memory.c: bounds and charges for linear memory, which is little-endian as our machines are.
 *
 * What each function mirrors in the real host:
 *   memory_bytes = host/mem_helper.rs: metered_vm_read_bytes_from_linear_memory,
 *       metered_vm_write_bytes_to_linear_memory
 *   memory_read_vals = host/mem_helper.rs: metered_vm_read_vals_from_linear_memory; host.rs:
 *       vec_new_from_linear_memory
 *   memory_write_vals = host/mem_helper.rs: metered_vm_write_vals_to_linear_memory
 *   memory_slices = host/mem_helper.rs: metered_vm_scan_slices_in_linear_memory */
#include "host/fn/memory.h"

#include "host/wasm/wasm.h"

uint32_t memory_add(struct host *h, uint64_t a, uint64_t b) {
    if (a + b > UINT32_MAX)
        host_raise(h, SCE_VALUE, SCEC_ARITH_DOMAIN, "a position and a length overflow 32 bits");
    return (uint32_t)(a + b);
}

static void check_bounds(struct host *h, uint64_t start, uint64_t len, size_t size) {
    if (start + len > size)
        host_raise(h, SCE_WASM_VM, SCEC_INDEX_BOUNDS,
                   "a host function was given a range outside the contract's memory");
}

static uint8_t *range(struct host *h, uint32_t start, uint32_t len) {
    check_bounds(h, start, len, wasm_memory(h).len);
    return wasm_memory_range(h, start, len);
}

uint8_t *memory_bytes(struct host *h, val position, uint32_t len) {
    charge_copy(h, len);
    return range(h, val_u32(position), len);
}

/* For vals the real host checks first, and charges afterwards. */
static uint8_t *vals_range(struct host *h, val position, uint64_t count) {
    uint32_t start = val_u32(position), len = memory_add(h, start, count * sizeof(val)) - start;
    uint8_t *bytes = range(h, start, len);
    charge_copy(h, len);
    return bytes;
}

val *memory_read_vals(struct host *h, val position, uint32_t count) {
    charge_list(h, count, SIZE_VAL);
    charge_copy(h, 2ULL * count * SIZE_VAL);
    const uint8_t *bytes = vals_range(h, position, count);
    val *vals = arena_copy(h->arena, bytes, count * sizeof *vals);
    for (size_t i = 0; i < count; i++)
        vals[i] = wasm_val_in(h, vals[i]);
    return vals;
}

void memory_write_vals(struct host *h, val position, struct vals vals) {
    uint8_t *bytes = vals_range(h, position, vals.len);
    for (size_t i = 0; i < vals.len; i++) {
        val v = wasm_val_out(h, vals.items[i]);
        memcpy(bytes + i * sizeof v, &v, sizeof v);
    }
}

enum { SLICE_SIZE = 2 * sizeof(uint32_t) };

struct slices memory_slices(struct host *h, val position, uint32_t count) {
    struct slices slices = {wasm_memory(h), val_u32(position)};
    charge_copy(h, (uint64_t)count * SLICE_SIZE);
    return slices;
}

struct span memory_slice(struct host *h, const void *slices, size_t index) {
    const struct slices *table = slices;
    uint64_t at = table->position + (uint64_t)index * SLICE_SIZE;
    check_bounds(h, at, SLICE_SIZE, table->memory.len);
    uint32_t slice[2];
    memcpy(slice, table->memory.data + at, sizeof slice);
    uint32_t end = memory_add(h, slice[0], slice[1]);
    check_bounds(h, slice[0], slice[1], table->memory.len);
    return span_slice(table->memory, slice[0], end);
}
