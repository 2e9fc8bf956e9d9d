/* object.c: making and reading host objects.
 *
 * What each function mirrors in the real host:
 *   object_new = host_object.rs: add_host_object
 *   object_check_foreign = host.rs: check_obj_integrity
 *   object_copy_bytes, object_copy_vec = host.rs: bytes_new_from_slice, vec_new_from_slice
 *   object_clone_vec, object_clone_address = host/conversion.rs: call_args_from_obj, scaddress_from_address
 *   object_contract = host/data_helper.rs: contract_id_from_address
 *   bytes_of_size, object_hash = host/conversion.rs: fixed_length_bytes_from_slice, hash_from_bytesobj_input
 *   check_index, check_range = host/validity.rs: validate_index_lt_bound, valid_range_from_start_end_bound */
#include "host/object.h"

void object_check_foreign(struct host *h, val v) {
    if (!val_is_well_formed(v))
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "the contract's memory holds bits that are not a value");
    object_check(h, v);
}

val object_expect(struct host *h, val v, enum tag tag) {
    if (val_tag(v) != tag)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "a value is not of the type that was expected");
    return v;
}

/* The host's own handles are odd, and those that a contract sees are even. */
val object_new(struct host *h, enum tag tag, struct object object) {
    charge_alloc(h, SIZE_OBJECT);
    uint32_t handle = (uint32_t)h->objects.len << 1 | 1;
    LIST_PUSH(h->arena, &h->objects, object);
    return val_of_parts(tag, handle, 0);
}

val object_new_bytes(struct host *h, enum tag tag, struct span bytes) {
    return object_new(h, tag, (struct object){.bytes = bytes});
}

val object_new_vec(struct host *h, struct vals vec) {
    return object_new(h, TAG_VEC, (struct object){.vec = vec});
}

val object_new_map(struct host *h, struct val_map map) {
    return object_new(h, TAG_MAP, (struct object){.map = map});
}

static val new_address(struct host *h, enum tag tag, const struct sc_address *address) {
    return object_new(h, tag, (struct object){.address = arena_copy(h->arena, address, sizeof *address)});
}

/* The object is paid for before its kind is checked. */
val object_new_address(struct host *h, const struct sc_address *address) {
    val object = new_address(h, TAG_ADDRESS, address);
    if (address->type != SC_ADDRESS_TYPE_ACCOUNT && address->type != SC_ADDRESS_TYPE_CONTRACT)
        host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "the address must be that of an account or a contract");
    return object;
}

val object_new_muxed_address(struct host *h, const struct sc_address *address) {
    return new_address(h, TAG_MUXED_ADDRESS, address);
}

val object_new_contract_address(struct host *h, const struct hash *contract) {
    return new_address(h, TAG_ADDRESS, &(struct sc_address){SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract});
}

val object_copy_bytes(struct host *h, enum tag tag, struct span bytes) {
    charge_list(h, bytes.len, 1);
    return object_new_bytes(h, tag, arena_span(h->arena, bytes));
}

val object_copy_vec(struct host *h, const val *items, size_t len) {
    charge_list(h, len, SIZE_VAL);
    for (size_t i = 0; i < len; i++)
        object_check(h, items[i]);
    return object_new_vec(h, (struct vals){arena_copy(h->arena, items, len * sizeof *items), len});
}

struct vals object_clone_vec(struct host *h, val vec) {
    struct vals vals = object_visit(h, vec)->vec;
    charge_list(h, vals.len, SIZE_VAL);
    return vals;
}

const struct sc_address *object_clone_address(struct host *h, val address) {
    const struct sc_address *clone = object_visit(h, address)->address;
    charge_copy(h, SIZE_ADDRESS);
    return clone;
}

const struct hash *object_contract(struct host *h, val address) {
    const struct sc_address *clone = object_clone_address(h, address);
    if (clone->type != SC_ADDRESS_TYPE_CONTRACT)
        host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "an account's address was given where a contract's is needed");
    return &clone->contract_id;
}

const uint8_t *bytes_of_size(struct host *h, struct span bytes, size_t size, const char *what) {
    if (bytes.len != size)
        host_raise(h, SCE_OBJECT, SCEC_UNEXPECTED_SIZE, "%s has %zu bytes and needs %zu", what, bytes.len, size);
    charge_copy(h, size);
    return bytes.data;
}

struct hash object_hash(struct host *h, val bytes, const char *what) {
    struct hash hash;
    memcpy(&hash, bytes_of_size(h, object_visit(h, bytes)->bytes, sizeof hash, what), sizeof hash);
    return hash;
}

/* Half as much again, so that n appends copy O(n) items in all. */
void *items_extend(struct host *h, const void *items, size_t len, size_t extra, size_t item_size, uint32_t *room,
                   uint32_t *new_room) {
    if (*room && extra <= *room) {
        *new_room = *room - (uint32_t)extra;
        *room = 0;
        return (void *)items;
    }
    *new_room = (uint32_t)((len + extra) / 2 + 3);
    void *copy = arena_alloc(h->arena, (len + extra + *new_room) * item_size);
    span_copy_to(span_make(items, len * item_size), copy);
    return copy;
}

void check_index(struct host *h, uint32_t index, size_t bound, size_t len) {
    if (index >= bound)
        host_raise(h, SCE_OBJECT, SCEC_INDEX_BOUNDS, "index %u is out of bounds for a length of %zu", index, len);
}

void check_range(struct host *h, uint32_t start, uint32_t end, size_t len) {
    check_index(h, start, len + 1, len);
    check_index(h, end, len + 1, len);
    if (start > end)
        host_raise(h, SCE_OBJECT, SCEC_INVALID_INPUT, "the range %u..%u ends before it starts", start, end);
}
