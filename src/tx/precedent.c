/* precedent.c: keeps a transaction for each function, and guesses the next from it. */
#include "tx/precedent.h"

#include "tx/discover.h"

/* Past this many bytes, all precedents are forgotten. */
enum { MEMORY_LIMIT = 512 << 10 };

/* A wrong guess costs up to a run, so a function is guessed only while most of its recent calls were alike. */
enum { MOST_CREDIT = 3 };

/* A discovery fails on an argument that nests too deep to write down. One of this many bytes cannot. */
enum { LARGEST_ARGUMENT = 1024 };

struct precedent {
    struct transaction_envelope envelope;
    unsigned credit;
};

static struct precedent *precedent_of(struct precedents *precedents, const struct invoke_contract_args *call) {
    struct {
        struct hash contract;
        uint8_t name[SCSYMBOL_LIMIT];
    } key = {.contract = call->contract_address.contract_id};
    span_copy_to(span_slice(call->function_name, 0, MIN(call->function_name.len, sizeof key.name)), key.name);
    if (precedents->arena.size > MEMORY_LIMIT)
        precedents_free(precedents);
    uint32_t index = intern_add(&precedents->functions, &precedents->arena, SPAN_OF(key));
    if (index == precedents->items.len)
        LIST_PUSH(&precedents->arena, &precedents->items, (struct precedent){0});
    return &precedents->items.items[index];
}

/* The new argument that has the place of an old one with this value, or null. `likely` is tried first. */
static const struct sc_val *successor_of(const struct sc_val *value, size_t likely, struct sc_vec old,
                                         struct sc_vec new) {
    for (size_t turn = 0, count = MIN(old.len, new.len); turn < count; turn++) {
        size_t i = (likely + turn) % count;
        if (xdr_equal(&xdr_sc_val, value, &old.items[i]))
            return xdr_size(&xdr_sc_val, &new.items[i]) <= LARGEST_ARGUMENT ? &new.items[i] : NULL;
    }
    return NULL;
}

static void substitute(struct soroban_authorized_invocation *tree, struct sc_vec old, struct sc_vec new) {
    if (tree->function.type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN) {
        struct sc_vec args = tree->function.contract_fn.args;
        for (size_t i = 0; i < args.len; i++) {
            const struct sc_val *successor = successor_of(&args.items[i], i, old, new);
            if (successor)
                args.items[i] = *successor;
        }
    }
    for (size_t i = 0; i < tree->sub_invocations.len; i++)
        substitute(&tree->sub_invocations.items[i], old, new);
}

static const struct ledger_footprint *footprint_of(struct run *run) {
    return &run_transaction(run)->ext.soroban_data.resources.footprint;
}

/* A discovery makes up the accounts and trust lines that it misses, and a guess must make up none. */
static bool has_classic_entries(struct world *world, struct ledger_keys keys) {
    struct ledger_item item;
    for (size_t i = 0; i < keys.len; i++)
        if (!entry_has_ttl(keys.items[i].type) &&
            !(ledger_get(world->ledger, &keys.items[i], &item, &(struct error){0}) && item.entry))
            return false;
    return true;
}

/* Gives a run, as discover_begin left it, the rest of its transaction. False if there is no guess to make. */
static bool guess(const struct precedent *precedent, struct world *world, struct run *run, bool source_is_open) {
    struct run last = {.envelope = precedent->envelope};
    if (last.envelope.type != ENVELOPE_TYPE_TX)
        return false;
    struct invoke_host_function_op *operation = run_operation(run);
    const struct soroban_authorization_entry *entry =
        run_operation(&last)->auth.len ? run_operation(&last)->auth.items : NULL;
    const struct ledger_footprint *footprint = footprint_of(&last);
    if ((entry && !source_is_open && !hash_equal(run_source(&last), run_source(run))) ||
        !has_classic_entries(world, footprint->read_only) || !has_classic_entries(world, footprint->read_write))
        return false;
    if (entry) {
        run_transaction(run)->source_account = run_transaction(&last)->source_account;
        operation->auth.items = ARENA_NEW(&run->arena, struct soroban_authorization_entry);
        operation->auth.len = 1;
        xdr_copy(&xdr_soroban_authorization_entry, &run->arena, entry, operation->auth.items);
        substitute(&operation->auth.items->root_invocation, run_call(&last)->args, run_call(run)->args);
    }
    xdr_copy(&xdr_ledger_footprint, &run->arena, footprint, &discover_declare(run)->resources.footprint);
    return true;
}

/* A signature or a second entry would need a proof of its own, and a restore happens once. */
static bool sets_a_precedent(struct run *run) {
    const struct invoke_host_function_op *operation = run_operation(run);
    return run->result->ok && !run_transaction(run)->ext.soroban_data.ext.v && operation->auth.len <= 1 &&
           (!operation->auth.len || operation->auth.items->credentials.type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT);
}

/* Whether a guess was the transaction that was discovered. */
static bool is_alike(struct run *guessed, struct run *discovered) {
    const struct invoke_host_function_op *a = run_operation(guessed), *b = run_operation(discovered);
    return a->auth.len == b->auth.len &&
           (!a->auth.len || xdr_equal(&xdr_soroban_authorization_entry, a->auth.items, b->auth.items)) &&
           xdr_equal(&xdr_ledger_footprint, footprint_of(guessed), footprint_of(discovered));
}

bool precedents_meter(struct precedents *precedents, struct world *world, struct run *run,
                      const struct host_function *function, const struct hash *source, const char *label,
                      enum trace_mode mode, struct error *error) {
    /* A guess must fetch nothing, and have no entry for those who sign nothing. */
    if (function->type != HOST_FUNCTION_TYPE_INVOKE_CONTRACT || world->store->remote || world->unsigned_by.len)
        return discover_call(world, run, function, source, label, error) && run_meter(world, run, mode, error);

    struct precedent *precedent = precedent_of(precedents, &function->invoke_contract);
    discover_begin(world, run, function, source);
    bool has_guess = guess(precedent, world, run, !source);
    if (has_guess && precedent->credit) {
        run->is_guess = true;
        bool held = run_meter(world, run, mode, &(struct error){0}) && run->result->guess_held;
        run->is_guess = false;
        if (held) {
            precedent->credit = MIN(precedent->credit + 1, MOST_CREDIT);
            return true;
        }
    }

    struct run guessed = {.envelope = run->envelope};
    if (!discover_call(world, run, function, source, label, error) || !run_meter(world, run, mode, error))
        return false;
    if (has_guess && is_alike(&guessed, run)) {
        precedent->credit = 1;
        return true;
    }
    precedent->credit -= precedent->credit > 0;
    if (!precedent->credit && sets_a_precedent(run))
        xdr_copy(&xdr_transaction_envelope, &precedents->arena, &run->envelope, &precedent->envelope);
    return true;
}

void precedents_free(struct precedents *precedents) {
    arena_free(&precedents->arena);
    *precedents = (struct precedents){0};
}
