/* map.c: the host functions for maps.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   pair_at, column = host/metered_map.rs: get_at_index, keys, values
 *   new_struct, unpack_struct = host/data_helper.rs: map_new_from_linear_memory_impl,
 *       map_unpack_to_linear_memory_impl */
#include "host/map.h"

#include "host/fn/functions.h"
#include "host/fn/memory.h"
#include "host/symbol.h"

static _Noreturn void missing(struct host *h) {
    host_raise(h, SCE_OBJECT, SCEC_MISSING_VALUE, "the map has no such key");
}

val host_map_new(struct host *h, const val *arg) {
    return object_new_map(h, (struct val_map){0});
}

val host_map_len(struct host *h, const val *arg) {
    return val_of_u32(object_visit(h, arg[0])->map.len);
}

val host_map_has(struct host *h, const val *arg) {
    return val_of_bool(map_has(h, &object_visit(h, arg[0])->map, arg[1]));
}

val host_map_get(struct host *h, const val *arg) {
    const val *value = map_get(h, &object_visit(h, arg[0])->map, arg[1]);
    if (!value)
        missing(h);
    return *value;
}

val host_map_put(struct host *h, const val *arg) {
    return object_new_map(h, map_put(h, &object_visit(h, arg[0])->map, arg[1], arg[2]));
}

val host_map_del(struct host *h, const val *arg) {
    struct val_map without;
    if (!map_remove(h, &object_visit(h, arg[0])->map, arg[1], &without))
        missing(h);
    return object_new_map(h, without);
}

static struct val_pair pair_at(struct host *h, const val *arg) {
    const struct val_map *map = &object_visit(h, arg[0])->map;
    charge_copy(h, SIZE_MAP_ENTRY);
    check_index(h, val_u32(arg[1]), map->len, map->len);
    return map->pairs[val_u32(arg[1])];
}

val host_map_key_by_pos(struct host *h, const val *arg) {
    return pair_at(h, arg).key;
}

val host_map_val_by_pos(struct host *h, const val *arg) {
    return pair_at(h, arg).value;
}

static val column(struct host *h, val object, bool keys) {
    const struct val_map *map = &object_visit(h, object)->map;
    charge_copy(h, (uint64_t)map->len * SIZE_MAP_ENTRY);
    charge_list(h, map->len, SIZE_VAL);
    val *items = arena_alloc(h->arena, map->len * sizeof *items);
    for (size_t i = 0; i < map->len; i++)
        items[i] = keys ? map->pairs[i].key : map->pairs[i].value;
    return object_new_vec(h, (struct vals){items, map->len});
}

val host_map_keys(struct host *h, const val *arg) {
    return column(h, arg[0], true);
}

val host_map_values(struct host *h, const val *arg) {
    return column(h, arg[0], false);
}

/* Structs in linear memory: a table of slices for the names, and the vals beside it. */

static val listed_symbol(struct host *h, const void *symbols, size_t index) {
    return ((const val *)symbols)[index];
}

/* `len` is the contract's, and may be far more than its memory holds. Reading fails at the end of that memory, so no
 * more room than that is taken. */
static val new_struct(struct host *h, const val *arg, bool sparse) {
    uint32_t len = val_u32(arg[2]);
    charge_list(h, len, SIZE_VAL);
    struct slices names = memory_slices(h, arg[0], len);
    val *symbols = arena_alloc(h->arena, MIN(len, names.memory.len) * sizeof *symbols);
    for (size_t i = 0; i < len; i++)
        symbols[i] = symbol_new(h, memory_slice(h, &names, i));
    return map_new_struct(h, len, listed_symbol, symbols, memory_read_vals(h, arg[1], len), sparse);
}

static val unpack_struct(struct host *h, const val *arg, bool sparse) {
    uint32_t len = val_u32(arg[3]);
    charge_list(h, len, SIZE_VAL);
    struct slices names = memory_slices(h, arg[1], len);
    val *values = arena_alloc(h->arena, MIN(len, names.memory.len) * sizeof *values);
    map_unpack_struct(h, arg[0], len, memory_slice, &names, values, sparse);
    memory_write_vals(h, arg[2], (struct vals){values, len});
    return VAL_VOID;
}

val host_map_new_from_linear_memory(struct host *h, const val *arg) {
    return new_struct(h, arg, false);
}

val host_sparse_map_new_from_linear_memory(struct host *h, const val *arg) {
    return new_struct(h, arg, true);
}

val host_map_unpack_to_linear_memory(struct host *h, const val *arg) {
    return unpack_struct(h, arg, false);
}

val host_sparse_map_unpack_to_linear_memory(struct host *h, const val *arg) {
    return unpack_struct(h, arg, true);
}
