/* object.h: the host's objects: values too big for a val, which holds a handle instead.
 * Objects never change. Inside the host, a val's tag is always its object's type: src/host/wasm checks what a contract
 * passes. Making an object and visiting one charge; what fills it is charged by the caller. */
#pragma once

#include "host/budget.h"

/* Any of the integer types, lowest word first, and sign-extended if the type is signed. */
struct number {
    uint64_t words[4];
};

struct vals {
    const val *items;
    size_t len;
};

struct val_pair {
    val key, value;
};

struct val_map {
    const struct val_pair *pairs; /* sorted by key */
    uint32_t len, room;
    const struct bill *checks; /* see map.h */
};

struct object {
    union {
        struct number number;
        struct {
            union {
                struct span bytes; /* also of a string, a symbol or an executable tag */
                struct vals vec;
            };
            uint32_t room; /* unused items after the last, which the first object to append takes over */
        };
        struct val_map map;
        const struct sc_address *address; /* plain or muxed */
    };
};

/* An object, with no charge: for when it has been visited. The pointer stays good for reading. */
static inline struct object *object_at(const struct host *h, val v) {
    return &h->objects.items[val_major(v) >> 1];
}

static inline struct object *object_visit(struct host *h, val v) {
    charge_visit(h);
    return object_at(h, v);
}

/* What the real host does to each val that enters or leaves one of its functions: it visits an object. */
static inline val object_check(struct host *h, val v) {
    if (val_is_object(v))
        charge_visit(h);
    return v;
}

/* The same for a val that a contract left in its memory, which raises Value/InvalidInput if it is malformed. */
void object_check_foreign(struct host *h, val v);

/* Raises Value/UnexpectedType unless the val has the tag. */
val object_expect(struct host *h, val v, enum tag tag);

val object_new(struct host *h, enum tag tag, struct object object);

/* These keep the memory that they are given, which must last as long as the run. */
val object_new_bytes(struct host *h, enum tag tag, struct span bytes);
val object_new_vec(struct host *h, struct vals vec);
val object_new_map(struct host *h, struct val_map map);

/* An address object, which takes only an account or a contract. The address is copied. */
val object_new_address(struct host *h, const struct sc_address *address);
val object_new_muxed_address(struct host *h, const struct sc_address *address);
val object_new_contract_address(struct host *h, const struct hash *contract);

/* Charges a list of the bytes and a new object, which has a copy of them. */
val object_copy_bytes(struct host *h, enum tag tag, struct span bytes);

/* Charges a list of the items, a check of each and a new vector, which has a copy of them. */
val object_copy_vec(struct host *h, const val *items, size_t len);

/* A visit and a clone. */
struct vals object_clone_vec(struct host *h, val vec);
const struct sc_address *object_clone_address(struct host *h, val address);

/* The contract that an address object names: a visit and a clone. Raises for an account. */
const struct hash *object_contract(struct host *h, val address);

/* Bytes that must be `size` long: raises Object/UnexpectedSize, or charges a copy. `what` names them in the cause. */
const uint8_t *bytes_of_size(struct host *h, struct span bytes, size_t size, const char *what);

/* A visit, and the same for 32 bytes. */
struct hash object_hash(struct host *h, val bytes, const char *what);

/* Memory that starts with `len` items and has space for `extra` more. It is the same memory if `*room` is enough, and
 * then the room passes from the old owner to the new one. So a list that is built by appending is not copied. */
void *items_extend(struct host *h, const void *items, size_t len, size_t extra, size_t item_size, uint32_t *room,
                   uint32_t *new_room);

/* Raises Object/IndexBounds unless `index < bound`. */
void check_index(struct host *h, uint32_t index, size_t bound, size_t len);

/* Raises unless `start <= end <= len`. */
void check_range(struct host *h, uint32_t start, uint32_t end, size_t len);
