/* stage.c: applies a journal's changes, and swaps code on the way in.
 *
 * The code entry of a native contract is a label. Through SDK 27 it has no bytes and all share it, so there a
 * contract's address says which it is. Later, and for WASM, the hash does. A hash is swapped in every value too, so
 * that a factory or an upgrade finds the code that stands in. */
#include "suite/stage.h"

#include "base/encoding.h"
#include "base/text.h"
#include "crypto/hash.h"
#include "vm/module.h"

#include <stdlib.h>

enum { TIDY_MARGIN = 8 << 20 };

/* Code as the test has it. */
struct test_code {
    const struct role *role; /* or null */
    bool is_label;
    bool is_uploaded;  /* with its role, which no address changes */
    struct hash owner; /* else the contract that a label was made for */
    uint32_t live_until;
};

/* Roles. */

static struct hash hash_of(struct span code) {
    struct hash hash;
    hash_sha256(code, hash.bytes);
    return hash;
}

static void read_code(struct cast *cast, struct role *role) {
    struct contract_code_entry entry = {.ext.v = 1};
    struct error error;
    bool is_read = store_code(cast->store, role->contract->code, &entry.code, &error);
    struct hash hash = is_read ? store_code_hash(cast->store, role->contract->code) : (struct hash){0};
    if (is_read && module_cost_inputs(cast->store->modules, &hash, entry.code, &entry.ext.v1.cost_inputs, &error)) {
        role->code = entry;
        role->module = vm_decode(cast->arena, entry.code, &error);
    } else {
        role->fault = text_safe(cast->arena, span_of_text(error.message));
        role->is_refused = is_read;
    }
}

static const struct role *cast_role(struct cast *cast, struct span key, const struct suite_contract *contract) {
    uint32_t number = intern_add(&cast->names, cast->arena, key);
    if (number < cast->roles.len)
        return cast->roles.items[number];
    struct role *role = ARENA_NEW(cast->arena, struct role);
    *role = (struct role){contract, text_safe(cast->arena, key), .fault = contract ? contract->fault : NULL};
    if (contract && contract->code)
        read_code(cast, role);
    role->code.hash = hash_of(role->code.code);
    LIST_PUSH(cast->arena, &cast->roles, role);
    return role;
}

const struct role *cast_contract(struct cast *cast, const struct suite_contract *contract) {
    return cast_role(cast, span_of_text(contract->name), contract);
}

const struct role *cast_type(struct cast *cast, struct span type) {
    const struct suite_contract *contract = recording_contract_of(cast->recording, type);
    return contract ? cast_contract(cast, contract) : cast_role(cast, type, NULL);
}

const struct role *cast_code(const struct cast *cast, struct span hash) {
    for (size_t i = 0; i < cast->roles.len; i++)
        if (span_equal(hash, SPAN_OF(cast->roles.items[i]->code.hash)))
            return cast->roles.items[i];
    return NULL;
}

/* `mock_auths` registers one at each address that it signs for. */
static bool is_mocked_account(const struct role *role) {
    return span_starts_with(span_of_text(role->name), "soroban_sdk::") && strstr(role->name, "::MockAuthContract");
}

/* Hashes. */

static struct test_code *code_at(struct stage *stage, struct span hash) {
    uint32_t number = intern_add(&stage->hashes, &stage->arena, hash);
    if (number == stage->codes.len)
        LIST_PUSH(&stage->arena, &stage->codes, (struct test_code){0});
    return &stage->codes.items[number];
}

static const struct role *role_of_hash(const struct stage *stage, struct span hash) {
    uint32_t number = hash.len == sizeof(struct hash) ? intern_find(&stage->hashes, hash) : INTERN_ABSENT;
    return number == INTERN_ABSENT ? NULL : stage->codes.items[number].role;
}

static void swap_hash(const struct stage *stage, struct hash *hash) {
    const struct role *role = role_of_hash(stage, SPAN_OF(*hash));
    if (role)
        *hash = role->code.hash;
}

static bool swap_in_value(const struct stage *stage, struct sc_val *value);

static bool swap_in_vec(const struct stage *stage, struct sc_vec *vec) {
    bool swapped = false;
    for (size_t i = 0; vec && i < vec->len; i++)
        swapped |= swap_in_value(stage, &vec->items[i]);
    return swapped;
}

static int by_key(const void *a, const void *b) {
    return xdr_compare(&xdr_sc_val, &((const struct sc_map_entry *)a)->key, &((const struct sc_map_entry *)b)->key);
}

static bool swap_in_map(const struct stage *stage, struct sc_map *map) {
    bool in_keys = false, in_values = false;
    for (size_t i = 0; map && i < map->len; i++) {
        in_keys |= swap_in_value(stage, &map->items[i].key);
        in_values |= swap_in_value(stage, &map->items[i].val);
    }
    if (in_keys)
        qsort(map->items, map->len, sizeof *map->items, by_key);
    return in_keys || in_values;
}

static bool swap_in_value(const struct stage *stage, struct sc_val *value) {
    const struct role *role = value->type == SCV_BYTES ? role_of_hash(stage, value->bytes) : NULL;
    if (role)
        value->bytes = SPAN_OF(role->code.hash);
    switch (value->type) {
    case SCV_VEC: return swap_in_vec(stage, value->vec);
    case SCV_MAP: return swap_in_map(stage, value->map);
    case SCV_CONTRACT_INSTANCE: return swap_in_map(stage, value->instance.storage);
    default: return role;
    }
}

/* The ledger. */

void stage_open(struct stage *stage, struct cast *cast, struct ledger *base) {
    *stage = (struct stage){.cast = cast, .base = base};
    stage->ledger = ledger_overlay(&stage->ledger_arena, base);
    const struct suite_recording *recording = cast->recording;
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++) {
        struct hash hash;
        for (size_t i = 0; i < at->builds.len; i++)
            if (!cast_contract(cast, at)->fault &&
                hex_decode_exact(span_of_text(at->builds.items[i]), &hash, sizeof hash))
                code_at(stage, SPAN_OF(hash))->role = cast_contract(cast, at);
    }
}

void stage_close(struct stage *stage) {
    arena_free(&stage->ledger_arena);
    arena_free(&stage->arena);
}

/* A ledger keeps every version of an entry, so a long test would fill the memory. */
static void tidy(struct stage *stage) {
    if (stage->ledger_arena.size < 2 * stage->tidy_size + TIDY_MARGIN)
        return;
    struct arena old = stage->ledger_arena;
    struct ledger *before = stage->ledger;
    before->arena = &old;
    stage->ledger_arena = (struct arena){0};
    stage->ledger = ledger_overlay(&stage->ledger_arena, stage->base);
    struct ledger_keys keys = ledger_all_keys(before, &old);
    struct ledger_item item;
    for (size_t i = 0; i < keys.len; i++)
        if (ledger_get(before, &keys.items[i], &item, &(struct error){{0}}))
            ledger_put(stage->ledger, item.entry, item.live_until);
    arena_free(&old);
    stage->tidy_size = stage->ledger_arena.size;
}

struct ledger_item stage_item(const struct stage *stage, struct ledger_key key) {
    struct ledger_item item = {0};
    ledger_get(stage->ledger, &key, &item, &(struct error){{0}}); /* only a snapshot's can be damaged */
    return item;
}

/* Several of the test's entries may have one role, whose code then lives as long as any. */
static void put_role(struct stage *stage, const struct role *role, uint32_t live_until) {
    struct ledger_item before = stage_item(stage, ledger_key_of_code(&role->code.hash));
    if (!before.entry || before.live_until < live_until)
        ledger_put(stage->ledger, &(struct ledger_entry){.data = {CONTRACT_CODE, .contract_code = role->code}},
                   live_until);
}

static void put_code(struct stage *stage, const struct recorded_entry *recorded) {
    const struct contract_code_entry *entry = &recorded->entry.data.contract_code;
    struct test_code *code = code_at(stage, SPAN_OF(entry->hash));
    code->is_label = !vm_is_wasm(entry->code);
    code->live_until = recorded->live_until;
    if (code->role)
        put_role(stage, code->role, recorded->live_until);
    else
        ledger_put(stage->ledger, &recorded->entry, recorded->live_until);
    for (size_t i = 0; !entry->code.len && i < stage->sharing_roles.len; i++)
        put_role(stage, stage->sharing_roles.items[i], recorded->live_until);
}

static const struct role *native_at(const struct stage *stage, const struct sc_address *address) {
    uint32_t number = address->type == SC_ADDRESS_TYPE_CONTRACT
                          ? intern_find(&stage->addresses, SPAN_OF(address->contract_id))
                          : INTERN_ABSENT;
    return number == INTERN_ABSENT ? NULL : stage->natives.items[number];
}

static void share(struct stage *stage, const struct role *role) {
    for (size_t i = 0; i < stage->sharing_roles.len; i++)
        if (stage->sharing_roles.items[i] == role)
            return;
    LIST_PUSH(&stage->arena, &stage->sharing_roles, role);
}

/* False if the address is to have no instance. */
static bool swap_executable(struct stage *stage, const struct sc_address *address, struct hash *hash) {
    const struct role *role = native_at(stage, address);
    struct test_code *code = code_at(stage, SPAN_OF(*hash));
    if (!role || !code->is_label || code->is_uploaded ||
        (code->role && !hash_equal(&code->owner, &address->contract_id))) {
        swap_hash(stage, hash);
        return true;
    }
    if (is_mocked_account(role))
        return false;
    struct hash of_nothing = hash_of((struct span){0});
    if (hash_equal(hash, &of_nothing))
        share(stage, role);
    else
        *code =
            (struct test_code){role, .is_label = true, .owner = address->contract_id, .live_until = code->live_until};
    put_role(stage, role, code->live_until);
    *hash = role->code.hash;
    return true;
}

void stage_put(struct stage *stage, struct recorded_entry *recorded) {
    struct buf key = {0};
    xdr_write(&xdr_ledger_key, &recorded->key, &key);
    size_t known = stage->changed.keys.len;
    bool is_first = intern_add(&stage->changed, &stage->arena, buf_span(&key)) == known;
    buf_free(&key);
    if (recorded->is_original && !is_first)
        return;
    tidy(stage);
    if (recorded->key.type == CONTRACT_DATA)
        swap_in_value(stage, &recorded->key.contract_data.key);
    struct ledger_entry_data *data = &recorded->entry.data;
    if (recorded->exists && data->type == CONTRACT_DATA) {
        struct sc_val *value = &data->contract_data.val;
        swap_in_value(stage, &data->contract_data.key);
        swap_in_value(stage, value);
        if (value->type == SCV_CONTRACT_INSTANCE && value->instance.executable.type == CONTRACT_EXECUTABLE_WASM)
            recorded->exists =
                swap_executable(stage, &data->contract_data.contract, &value->instance.executable.wasm_hash);
    }
    if (!recorded->exists)
        ledger_delete(stage->ledger, &recorded->key);
    else if (data->type == CONTRACT_CODE)
        put_code(stage, recorded);
    else
        ledger_put(stage->ledger, &recorded->entry, recorded->live_until);
}

void stage_register(struct stage *stage, const struct recorded_native *native) {
    const struct role *role = cast_type(stage->cast, native->type);
    if (native->what.type == SCV_BYTES)
        *code_at(stage, native->what.bytes) = (struct test_code){role, .is_uploaded = true};
    if (native->what.type != SCV_ADDRESS)
        return;
    uint32_t number = intern_add(&stage->addresses, &stage->arena, SPAN_OF(native->what.address.contract_id));
    if (number == stage->natives.len)
        LIST_PUSH(&stage->arena, &stage->natives, role);
    stage->natives.items[number] = role;
}

/* Calls. */

const struct role *stage_role_at(const struct stage *stage, const struct sc_address *address) {
    const struct ledger_entry *entry = address->type == SC_ADDRESS_TYPE_CONTRACT
                                           ? stage_item(stage, ledger_key_of_instance(&address->contract_id)).entry
                                           : NULL;
    const struct role *native = native_at(stage, address);
    if (!entry)
        return native && is_mocked_account(native) ? native : NULL;
    const struct sc_val *value = &entry->data.contract_data.val;
    if (value->type != SCV_CONTRACT_INSTANCE || value->instance.executable.type != CONTRACT_EXECUTABLE_WASM)
        return NULL;
    const struct hash *hash = &value->instance.executable.wasm_hash;
    if (native && hash_equal(hash, &native->code.hash))
        return native;
    return cast_code(stage->cast, SPAN_OF(*hash));
}

const struct role *stage_prepare(struct stage *stage, struct recorded_call *call) {
    stage->ledger->info = call->info;
    swap_in_vec(stage, &call->call.args);
    swap_in_value(stage, &call->outcome);
    for (struct recorded_step *step = call->steps.items; step < LIST_END(call->steps); step++) {
        swap_in_vec(stage, &step->call.args);
        swap_in_value(stage, &step->value);
    }
    if (call->kind == CALL_OF_FUNCTION)
        return stage_role_at(stage, &call->call.contract_address);
    const struct role *role = call->kind == CALL_OF_NATIVE_CONSTRUCTOR ? native_at(stage, &call->call.contract_address)
                                                                       : role_of_hash(stage, SPAN_OF(call->code));
    if (role && !stage_item(stage, ledger_key_of_code(&role->code.hash)).entry)
        put_role(stage, role, call->info.sequence_number + call->info.min_persistent_entry_ttl - 1);
    if (role)
        call->code = role->code.hash;
    return role;
}
