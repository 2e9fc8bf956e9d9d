/* vec.c: the host functions for vectors. The real host copies a vector for every change; we share where we can.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   insert, erase, end_item = host/metered_vector.rs: insert, remove, front, back
 *   index_of = host/metered_vector.rs: first_index_of, last_index_of */
#include "host/compare.h"
#include "host/fn/functions.h"
#include "host/fn/memory.h"
#include "host/sorted.h"

/* A new vector: `old` with `removed` items from `index` on replaced by `added`. Its list is the caller's to charge. */
static val splice(struct host *h, struct object *old, size_t index, size_t removed, struct vals added) {
    struct vals vec = old->vec;
    struct object new = {.vec.len = vec.len - removed + added.len};
    size_t rest = vec.len - index - removed;
    if (!added.len && (!index || !rest)) {
        new.vec.items = index || !removed ? vec.items : vec.items + removed;
        return object_new(h, TAG_VEC, new);
    }
    val *items;
    if (index == vec.len) {
        items = items_extend(h, vec.items, vec.len, added.len, sizeof(val), &old->room, &new.room);
    } else {
        items = arena_alloc(h->arena, new.vec.len * sizeof(val));
        memcpy(items, vec.items, index * sizeof(val));
        memcpy(items + index + added.len, vec.items + index + removed, rest * sizeof(val));
    }
    span_copy_to(span_make(added.items, added.len * sizeof(val)), items + index);
    new.vec.items = items;
    return object_new(h, TAG_VEC, new);
}

static val insert(struct host *h, struct object *old, uint32_t index, val item) {
    check_index(h, index, old->vec.len + 1, old->vec.len);
    charge_list(h, old->vec.len + 1, SIZE_VAL);
    return splice(h, old, index, 0, (struct vals){&item, 1});
}

static val erase(struct host *h, struct object *old, uint32_t index) {
    check_index(h, index, old->vec.len, old->vec.len);
    charge_list(h, old->vec.len - 1, SIZE_VAL);
    return splice(h, old, index, 1, (struct vals){0});
}

static uint32_t last_index(const struct object *object) {
    return (uint32_t)MAX(object->vec.len, 1) - 1;
}

val host_vec_new(struct host *h, const val *arg) {
    return object_new_vec(h, (struct vals){0});
}

val host_vec_len(struct host *h, const val *arg) {
    return val_of_u32((uint32_t)object_visit(h, arg[0])->vec.len);
}

val host_vec_get(struct host *h, const val *arg) {
    struct vals vec = object_visit(h, arg[0])->vec;
    check_index(h, val_u32(arg[1]), vec.len, vec.len);
    charge_copy(h, SIZE_VAL);
    return vec.items[val_u32(arg[1])];
}

/* Unlike vec_get, this charges before it checks. */
static val end_item(struct host *h, const struct object *object, uint32_t index) {
    charge_copy(h, SIZE_VAL);
    check_index(h, index, object->vec.len, object->vec.len);
    return object->vec.items[index];
}

val host_vec_front(struct host *h, const val *arg) {
    return end_item(h, object_visit(h, arg[0]), 0);
}

val host_vec_back(struct host *h, const val *arg) {
    const struct object *object = object_visit(h, arg[0]);
    return end_item(h, object, last_index(object));
}

val host_vec_put(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    check_index(h, val_u32(arg[1]), old->vec.len, old->vec.len);
    charge_list(h, old->vec.len, SIZE_VAL);
    charge_copy(h, SIZE_VAL);
    return splice(h, old, val_u32(arg[1]), 1, (struct vals){&arg[2], 1});
}

val host_vec_insert(struct host *h, const val *arg) {
    return insert(h, object_visit(h, arg[0]), val_u32(arg[1]), arg[2]);
}

val host_vec_push_front(struct host *h, const val *arg) {
    return insert(h, object_visit(h, arg[0]), 0, arg[1]);
}

val host_vec_push_back(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    return insert(h, old, (uint32_t)old->vec.len, arg[1]);
}

val host_vec_del(struct host *h, const val *arg) {
    return erase(h, object_visit(h, arg[0]), val_u32(arg[1]));
}

val host_vec_pop_front(struct host *h, const val *arg) {
    return erase(h, object_visit(h, arg[0]), 0);
}

val host_vec_pop_back(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    return erase(h, old, last_index(old));
}

val host_vec_append(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    struct vals tail = object_visit(h, arg[1])->vec;
    charge_list(h, memory_add(h, old->vec.len, tail.len), SIZE_VAL);
    return splice(h, old, old->vec.len, 0, tail);
}

val host_vec_slice(struct host *h, const val *arg) {
    struct vals vec = object_visit(h, arg[0])->vec;
    uint32_t start = val_u32(arg[1]), end = val_u32(arg[2]);
    check_range(h, start, end, vec.len);
    charge_list(h, end - start, SIZE_VAL);
    return object_new_vec(h, (struct vals){start ? vec.items + start : vec.items, end - start});
}

static val index_of(struct host *h, const val *arg, bool from_back) {
    struct vals vec = object_visit(h, arg[0])->vec;
    charge_copy(h, vec.len * SIZE_VAL);
    for (size_t i = 0; i < vec.len; i++) {
        size_t index = from_back ? vec.len - 1 - i : i;
        if (compare_vals(h, arg[1], vec.items[index]) == 0)
            return val_of_u32((uint32_t)index);
    }
    return VAL_VOID;
}

val host_vec_first_index_of(struct host *h, const val *arg) {
    return index_of(h, arg, false);
}

val host_vec_last_index_of(struct host *h, const val *arg) {
    return index_of(h, arg, true);
}

/* The index, and above it a bit for whether the value is there. */
val host_vec_binary_search(struct host *h, const val *arg) {
    struct vals vec = object_visit(h, arg[0])->vec;
    size_t index;
    bool found =
        sorted_search(h, (struct sorted){vec.items, vec.len, sizeof(val), SIZE_VAL, compare_vals_at}, &arg[1], &index);
    return (uint64_t)found << 32 | index;
}

val host_vec_new_from_linear_memory(struct host *h, const val *arg) {
    struct vals vec = {memory_read_vals(h, arg[0], val_u32(arg[1])), val_u32(arg[1])};
    for (size_t i = 0; i < vec.len; i++)
        object_check_foreign(h, vec.items[i]);
    return object_new_vec(h, vec);
}

val host_vec_unpack_to_linear_memory(struct host *h, const val *arg) {
    struct vals vec = object_visit(h, arg[0])->vec;
    if (vec.len != val_u32(arg[2]))
        host_raise(h, SCE_OBJECT, SCEC_UNEXPECTED_SIZE, "a vector has %zu items where %u are expected", vec.len,
                   val_u32(arg[2]));
    charge_copy(h, vec.len * SIZE_VAL);
    memory_write_vals(h, arg[1], vec);
    return VAL_VOID;
}
