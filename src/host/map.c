/* map.c: searching and changing maps of vals, and structs as maps.
 *
 * What each function mirrors in the real host:
 *   map_of_pairs = host/metered_map.rs: from_map
 *   map_has, map_get, map_put, map_remove = host/metered_map.rs: contains_key, get, insert, remove
 *   map_new_struct = host/data_helper.rs: map_new_from_slices_impl
 *   map_unpack_struct = host/data_helper.rs: map_unpack_impl */
#include "host/map.h"

#include "host/compare.h"
#include "host/sorted.h"
#include "host/symbol.h"

static struct sorted sorted_of(const struct val_map *map) {
    return (struct sorted){map->pairs, map->len, sizeof *map->pairs, SIZE_MAP_ENTRY, compare_vals_at};
}

static struct bill checks_of(const struct val_map *map) {
    return map->checks ? *map->checks : (struct bill){0};
}

static void keep_checks(struct host *h, struct val_map *map, const struct bill *checks) {
    map->checks = bill_is_empty(checks) ? NULL : arena_copy(h->arena, checks, sizeof *checks);
}

struct val_map map_of_pairs(struct host *h, const struct val_pair *pairs, size_t len, unsigned depth) {
    struct val_map map = {.pairs = pairs, .len = (uint32_t)len};
    struct bill checks = {0};
    sorted_check_around(&(struct meter){h, &checks, depth}, sorted_of(&map), 0, len);
    sorted_charge_check(h, sorted_of(&map), &checks, depth);
    keep_checks(h, &map, &checks);
    return map;
}

static bool search(struct host *h, const struct val_map *map, val key, size_t *index) {
    return sorted_search(h, sorted_of(map), &key, index);
}

bool map_has(struct host *h, const struct val_map *map, val key) {
    size_t index;
    return search(h, map, key, &index);
}

const val *map_get(struct host *h, const struct val_map *map, val key) {
    size_t index;
    if (!search(h, map, key, &index))
        return NULL;
    charge_copy(h, SIZE_MAP_ENTRY);
    return &map->pairs[index].value;
}

/* Charges for `changed`, which is `map` with `removed` pairs from `index` on replaced by `added` others. */
static void rebuild(struct host *h, const struct val_map *map, struct val_map *changed, size_t index, size_t removed,
                    size_t added) {
    struct bill checks = checks_of(map);
    if (removed == added && map->pairs[index].key == changed->pairs[index].key) {
        changed->checks = map->checks;
    } else {
        sorted_unbill(h, sorted_of(map), index, removed, &checks);
        sorted_bill(h, sorted_of(changed), index, added, &checks);
        keep_checks(h, changed, &checks);
    }
    sorted_charge_rebuild(h, sorted_of(changed), &checks);
}

/* A copy without `removed` pairs from `index` on, and with space for `added` others there. */
static struct val_pair *splice(struct host *h, const struct val_map *map, size_t index, size_t removed, size_t added) {
    struct val_pair *pairs = arena_alloc(h->arena, (map->len - removed + added) * sizeof *pairs);
    memcpy(pairs, map->pairs, index * sizeof *pairs);
    memcpy(pairs + index + added, map->pairs + index + removed, (map->len - index - removed) * sizeof *pairs);
    return pairs;
}

struct val_map map_put(struct host *h, struct val_map *map, val key, val value) {
    charge_copy(h, SIZE_MAP_ENTRY);
    size_t index;
    size_t removed = search(h, map, key, &index);
    struct val_map changed = {.len = (uint32_t)(map->len - removed + 1)};
    struct val_pair *pairs = index == map->len
                                 ? items_extend(h, map->pairs, map->len, 1, sizeof *pairs, &map->room, &changed.room)
                                 : splice(h, map, index, removed, 1);
    pairs[index] = (struct val_pair){key, value};
    changed.pairs = pairs;
    rebuild(h, map, &changed, index, removed, 1);
    return changed;
}

bool map_remove(struct host *h, const struct val_map *map, val key, struct val_map *without) {
    size_t index;
    if (!search(h, map, key, &index))
        return false;
    struct val_map changed = {.pairs = splice(h, map, index, 1, 0), .len = map->len - 1};
    rebuild(h, map, &changed, index, 1, 0);
    charge_copy(h, SIZE_VAL);
    *without = changed;
    return true;
}

/* Structs */

/* A sparse struct's names are checked here, since the fields that are left out never reach the map's own check. */
val map_new_struct(struct host *h, size_t len, val (*name)(struct host *, const void *names, size_t index),
                   const void *names, const val *values, bool sparse) {
    charge_list(h, len, SIZE_MAP_ENTRY);
    struct val_pair *pairs = arena_alloc(h->arena, len * sizeof *pairs);
    size_t kept = 0;
    val previous = VAL_VOID;
    for (size_t i = 0; i < len; i++) {
        val key = name(h, names, i);
        if (sparse && i > 0 && compare_vals(h, previous, key) >= 0)
            host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "a struct's field names are not in ascending order");
        previous = key;
        object_check_foreign(h, values[i]);
        if (!sparse || values[i] != VAL_VOID)
            pairs[kept++] = (struct val_pair){key, values[i]};
    }
    return object_new_map(h, map_of_pairs(h, pairs, kept, 0));
}

static val field_name(struct host *h, const struct val_pair *pair) {
    if (!val_is_symbol(pair->key))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "a map that should be a struct has a key that is not a symbol");
    return pair->key;
}

/* The field's value, if it is the one at `*next` or, in a sparse struct, a later one. */
static val take_field(struct host *h, const struct val_map *map, size_t *next, struct span name, bool sparse) {
    for (; *next < map->len; ++*next) {
        int order = symbol_compare_text(h, field_name(h, &map->pairs[*next]), name);
        if (order == 0)
            return map->pairs[(*next)++].value;
        if (!sparse)
            host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "a struct lacks the field '%.*s'", SPAN_ARGS(name));
        if (order > 0)
            break;
    }
    return VAL_VOID;
}

void map_unpack_struct(struct host *h, val object, size_t len,
                       struct span (*name)(struct host *, const void *names, size_t index), const void *names,
                       val *values, bool sparse) {
    const struct val_map *map = &object_visit(h, object)->map;
    if (!sparse && map->len != len)
        host_raise(h, SCE_OBJECT, SCEC_UNEXPECTED_SIZE, "a struct has %u fields where %zu are expected", map->len, len);
    charge_copy(h, len * SIZE_VAL);
    charge_copy(h, (uint64_t)map->len * SIZE_MAP_ENTRY);
    size_t next = 0;
    struct span previous = {0};
    for (size_t i = 0; i < len; i++) {
        struct span text = name(h, names, i);
        if (i > 0 && compare_bytes(h, previous, text) >= 0)
            host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "a struct's field names are not in ascending order");
        previous = text;
        values[i] = take_field(h, map, &next, text, sparse);
    }
    while (next < map->len)
        field_name(h, &map->pairs[next++]);
}

static struct span listed_text(struct host *h, const void *names, size_t index) {
    (void)h;
    return span_of_text(((const char *const *)names)[index]);
}

static val listed_symbol(struct host *h, const void *names, size_t index) {
    return symbol_new(h, listed_text(h, names, index));
}

val map_new_fields(struct host *h, size_t len, const char *const *names, const val *values) {
    return map_new_struct(h, len, listed_symbol, names, values, false);
}

void map_unpack_fields(struct host *h, val map, size_t len, const char *const *names, val *values) {
    map_unpack_struct(h, map, len, listed_text, names, values, false);
}
