/* stand_ins.c: from generated addresses to accounts, and back. */
#include "world/stand_ins.h"

#include "crypto/ed25519.h"
#include "ledger/generated.h"

#include <stdlib.h>

/* A key takes longer to derive than a small call takes to run, so the store keeps it. */
static const struct stand_in *stand_in_numbered(struct store *store, uint64_t number) {
    uint32_t index = intern_add(&store->stand_in_numbers, &store->arena, SPAN_OF(number));
    if (index == store->stand_ins.len) {
        struct stand_in *made = ARENA_NEW(&store->arena, struct stand_in);
        made->generated = generated_id(number);
        made->seed = hash_of_name("generated", SPAN_OF(made->generated));
        ed25519_public_key(made->seed.bytes, made->account_id.bytes);
        intern_add(&store->stand_in_accounts, &store->arena, SPAN_OF(made->account_id));
        LIST_PUSH(&store->arena, &store->stand_ins, made);
    }
    return store->stand_ins.items[index];
}

/* A damaged instance counts as one, and is reported if a call reads it. */
static const struct stand_in *stand_in_for(struct world *world, const struct hash *contract_id) {
    uint64_t number = world->test_ledger ? generated_number(contract_id) : 0;
    struct ledger_key key = ledger_key_of_instance(contract_id);
    struct ledger_item instance;
    struct error damage;
    if (!number || !ledger_get(world->test_ledger, &key, &instance, &damage) || instance.entry)
        return NULL;
    return stand_in_numbered(world->store, number);
}

static const struct hash *account_for(struct world *world, const struct hash *contract_id) {
    const struct stand_in *found = stand_in_for(world, contract_id);
    if (!found)
        return NULL;
    intern_add(&world->stand_ins, world->arena, SPAN_OF(found->account_id));
    world->stand_in_count = world->stand_ins.keys.len;
    return &found->account_id;
}

const struct stand_in *stand_ins_find(struct world *world, const struct hash *account_id) {
    if (!world->test_ledger)
        return NULL;
    struct store *store = world->store;
    uint32_t index = intern_find(&store->stand_in_accounts, SPAN_OF(*account_id));
    struct hash generated;
    if (index != INTERN_ABSENT) {
        generated = store->stand_ins.items[index]->generated;
    } else {
        struct ledger_key key = ledger_key_of_account(account_id);
        struct ledger_item saved;
        struct error damage;
        if (!ledger_get(world->test_ledger, &key, &saved, &damage) || !saved.entry)
            return NULL;
        generated = generated_id((uint64_t)saved.entry->data.account.seq_num);
    }
    const struct stand_in *found = stand_in_for(world, &generated);
    return found && hash_equal(&found->account_id, account_id) ? found : NULL;
}

static bool is_contract(const struct sc_address *address, const struct hash *id) {
    return address->type == SC_ADDRESS_TYPE_CONTRACT && hash_equal(&address->contract_id, id);
}

struct sc_address stand_ins_address(struct world *world, const struct sc_address *address) {
    const struct hash *found;
    if (world->move && is_contract(address, &world->move->in_test))
        return address_of_contract(&world->move->deployed);
    if (address->type == SC_ADDRESS_TYPE_CONTRACT && (found = account_for(world, &address->contract_id)))
        return address_of_account(found);
    if (address->type == SC_ADDRESS_TYPE_MUXED_CONTRACT &&
        (found = account_for(world, &address->muxed_contract.contract_id)))
        return (struct sc_address){SC_ADDRESS_TYPE_MUXED_ACCOUNT,
                                   .muxed_account = {address->muxed_contract.id, *found}};
    return *address;
}

struct sc_address stand_ins_test_address(struct world *world, const struct sc_address *address) {
    const struct stand_in *found;
    if (world->move && is_contract(address, &world->move->deployed))
        return address_of_contract(&world->move->in_test);
    if (address->type == SC_ADDRESS_TYPE_ACCOUNT && (found = stand_ins_find(world, &address->account_id)))
        return address_of_contract(&found->generated);
    if (address->type == SC_ADDRESS_TYPE_MUXED_ACCOUNT &&
        (found = stand_ins_find(world, &address->muxed_account.ed25519)))
        return (struct sc_address){SC_ADDRESS_TYPE_MUXED_CONTRACT,
                                   .muxed_contract = {address->muxed_account.id, found->generated}};
    return *address;
}

/* Values */

struct rewriter {
    struct world *world;
    struct sc_address (*convert)(struct world *world, const struct sc_address *address);
};

static int compare_keys(const void *a, const void *b) {
    return xdr_compare(&xdr_sc_val, &((const struct sc_map_entry *)a)->key, &((const struct sc_map_entry *)b)->key);
}

/* These three work in place, and say whether they changed anything. */
static bool rewrite(const struct rewriter *rewriter, struct sc_val *value);

static bool rewrite_vec(const struct rewriter *rewriter, struct sc_vec *vec) {
    bool changed = false;
    for (size_t i = 0; vec && i < vec->len; i++)
        changed |= rewrite(rewriter, &vec->items[i]);
    return changed;
}

static bool rewrite_map(const struct rewriter *rewriter, struct sc_map *map) {
    bool keys_changed = false, values_changed = false;
    for (size_t i = 0; map && i < map->len; i++) {
        keys_changed |= rewrite(rewriter, &map->items[i].key);
        values_changed |= rewrite(rewriter, &map->items[i].val);
    }
    if (keys_changed)
        qsort(map->items, map->len, sizeof *map->items, compare_keys);
    return keys_changed || values_changed;
}

static bool rewrite(const struct rewriter *rewriter, struct sc_val *value) {
    switch (value->type) {
    case SCV_VEC: return rewrite_vec(rewriter, value->vec);
    case SCV_MAP: return rewrite_map(rewriter, value->map);
    case SCV_CONTRACT_INSTANCE: return rewrite_map(rewriter, value->instance.storage);
    case SCV_ADDRESS: {
        struct sc_address before = value->address;
        value->address = rewriter->convert(rewriter->world, &before);
        return value->address.type != before.type ||
               (before.type == SC_ADDRESS_TYPE_CONTRACT && !is_contract(&value->address, &before.contract_id));
    }
    default: return false;
    }
}

static struct sc_val rewritten(const struct rewriter *rewriter, struct arena *arena, const struct sc_val *value) {
    struct sc_val copy;
    xdr_copy(&xdr_sc_val, arena, value, &copy);
    rewrite(rewriter, &copy);
    return copy;
}

struct sc_val stand_ins_value(struct world *world, struct arena *arena, const struct sc_val *value) {
    return rewritten(&(struct rewriter){world, stand_ins_address}, arena, value);
}

struct sc_val stand_ins_test_value(struct world *world, struct arena *arena, const struct sc_val *value) {
    return rewritten(&(struct rewriter){world, stand_ins_test_address}, arena, value);
}

/* What is called stays a contract, so that the failure says that it has no code. */
struct invoke_contract_args stand_ins_call(struct world *world, struct arena *arena,
                                           const struct invoke_contract_args *call) {
    struct invoke_contract_args copy;
    xdr_copy(&xdr_invoke_contract_args, arena, call, &copy);
    rewrite_vec(&(struct rewriter){world, stand_ins_address}, &copy.args);
    return copy;
}

static void rewrite_deployer(struct world *world, struct contract_id_preimage *preimage) {
    if (preimage->type == CONTRACT_ID_PREIMAGE_FROM_ADDRESS)
        preimage->from_address.address = stand_ins_address(world, &preimage->from_address.address);
}

struct host_function stand_ins_function(struct world *world, struct arena *arena,
                                        const struct host_function *function) {
    struct rewriter rewriter = {world, stand_ins_address};
    struct host_function copy;
    xdr_copy(&xdr_host_function, arena, function, &copy);
    switch (copy.type) {
    case HOST_FUNCTION_TYPE_INVOKE_CONTRACT: rewrite_vec(&rewriter, &copy.invoke_contract.args); break;
    case HOST_FUNCTION_TYPE_CREATE_CONTRACT: rewrite_deployer(world, &copy.create_contract.contract_id_preimage); break;
    case HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2:
        rewrite_deployer(world, &copy.create_contract_v2.contract_id_preimage);
        rewrite_vec(&rewriter, &copy.create_contract_v2.constructor_args);
        break;
    case HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM: break;
    }
    return copy;
}

void stand_ins_say_kept(struct world *world) {
    assume(world->arena, &world->assumptions,
           "Addresses from Address::generate stay contracts with no code, since with accounts in their place the call "
           "ends otherwise than in a test. A real user's balance is a trust line, which pays no rent.");
}
