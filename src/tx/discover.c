/* discover.c: the discovery runs, and the envelope that is built from them. */
#include "tx/discover.h"

#include "tx/authorise.h"
#include "world/stand_ins.h"

#include <stdlib.h>

static int compare_entries(const void *a, const void *b) {
    return xdr_compare(&xdr_ledger_key, ((const struct host_entry *)a)->key, ((const struct host_entry *)b)->key);
}

struct soroban_transaction_data *discover_declare(struct run *run) {
    struct transaction_ext *ext = &run_transaction(run)->ext;
    *ext = (struct transaction_ext){1, {.resources.instructions = MIN(run->ceiling, UINT32_MAX)}};
    return &ext->soroban_data;
}

/* The keys are sorted, as a simulation's are. Their order is an input to the cost. */
static void declare_footprint(struct run *run, struct host_result *found) {
    struct arena *arena = &run->arena;
    size_t count = found->entries.len;
    if (count)
        qsort(found->entries.items, count, sizeof *found->entries.items, compare_entries);
    struct soroban_transaction_data *data = discover_declare(run);
    struct ledger_footprint *footprint = &data->resources.footprint;
    struct soroban_resources_ext_v0 *restore = &data->ext.resource_ext;
    footprint->read_only.items = ARENA_ARRAY(arena, struct ledger_key, count);
    footprint->read_write.items = ARENA_ARRAY(arena, struct ledger_key, count);
    restore->archived_soroban_entries.items = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const struct host_entry *entry = &found->entries.items[i];
        struct ledger_keys *keys = entry->writable || entry->restored ? &footprint->read_write : &footprint->read_only;
        if (entry->restored)
            restore->archived_soroban_entries.items[restore->archived_soroban_entries.len++] = keys->len;
        xdr_copy(&xdr_ledger_key, arena, entry->key, &keys->items[keys->len++]);
    }
    data->ext.v = restore->archived_soroban_entries.len > 0;
}

static void choose_source(struct world *world, struct run *run, const struct host_result *found) {
    for (size_t i = found->authorizations.len; i-- > 0;) {
        const struct sc_address *address = &found->authorizations.items[i].address;
        if (address->type == SC_ADDRESS_TYPE_ACCOUNT && !authorise_is_withheld(world, address))
            run_transaction(run)->source_account.ed25519 = address->account_id;
    }
}

static bool has_signatures(const struct invoke_host_function_op *operation) {
    for (size_t i = 0; i < operation->auth.len; i++)
        if (operation->auth.items[i].credentials.type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT)
            return true;
    return false;
}

/* Checks that keep asking for more are stopped by this. */
static bool is_too_large(const struct world *world, struct run *run) {
    return run_size(run) > world->ledger->settings.limits.transaction_bytes;
}

static void prepare(struct world *world, struct run *run) {
    run->prepared = true;
    run_reserve_signature(run);
    if (world->test_ledger || world->move)
        run_operation(run)->host_function = stand_ins_function(world, &run->arena, &run_operation(run)->host_function);
}

static bool discover(struct world *world, struct run *run, bool source_is_open, const char *label,
                     struct error *error) {
    struct host_result *found = NULL;
    do {
        host_result_free(found);
        found = run_try(world, run, RECORD_EVERYTHING, run->ceiling, error);
        if (!found)
            return false;
    } while (authorise_add_accounts(world, found));
    if (source_is_open)
        choose_source(world, run, found);
    bool ok = authorise(world, run, found, label, error);
    const struct invoke_host_function_op *operation = run_operation(run);
    for (size_t checked = 0; ok && has_signatures(operation) && checked < operation->auth.len;) {
        checked = operation->auth.len;
        host_result_free(found);
        found = run_try(world, run, RECORD_FOOTPRINT, run->ceiling, error);
        ok = found && (is_too_large(world, run) || authorise_more(world, run, found, label, error));
    }
    if (ok)
        declare_footprint(run, found);
    host_result_free(found);
    return ok;
}

void discover_begin(struct world *world, struct run *run, const struct host_function *function,
                    const struct hash *source) {
    struct operation *operation = ARENA_NEW(&run->arena, struct operation);
    operation->body = (struct operation_body){INVOKE_HOST_FUNCTION, .invoke_host_function_op.host_function = *function};
    struct transaction transaction = {
        .source_account.ed25519 = source ? *source : hash_of_name("source", span_of_text("")),
        .seq_num = 1,
        .operations = {operation, 1},
    };
    run->envelope = (struct transaction_envelope){ENVELOPE_TYPE_TX, .v1.tx = transaction};
    prepare(world, run);
}

bool discover_call(struct world *world, struct run *run, const struct host_function *function,
                   const struct hash *source, const char *label, struct error *error) {
    discover_begin(world, run, function, source);
    return discover(world, run, !source, label, error);
}

/* The source needs no signature. */
static void drop_signatures_of(struct invoke_host_function_op *operation, const struct hash *source) {
    struct sc_address address = address_of_account(source);
    size_t kept = 0;
    for (size_t i = 0; i < operation->auth.len; i++) {
        const struct soroban_credentials *credentials = &operation->auth.items[i].credentials;
        if (credentials->type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT ||
            !xdr_equal(&xdr_sc_address, &credentials->address.address, &address))
            operation->auth.items[kept++] = operation->auth.items[i];
    }
    operation->auth.len = kept;
}

bool discover_again(struct world *world, struct run *run, const struct hash *source, const char *label,
                    struct error *error) {
    struct transaction *transaction = run_transaction(run);
    if (!hash_equal(source, run_source(run))) {
        transaction->source_account = (struct muxed_account){.ed25519 = *source};
        transaction->operations.items[0].source_account = NULL;
        drop_signatures_of(run_operation(run), source);
    }
    prepare(world, run);
    return discover(world, run, false, label, error);
}
