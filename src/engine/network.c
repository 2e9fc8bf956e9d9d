/* network.c: the options that use the network. */
#include "engine/network.h"

#include "base/encoding.h"
#include "base/notice.h"
#include "base/text.h"

static bool refuse_strays(const struct options *options, struct error *error) {
    static const enum option_id strays[] = {OPTION_TX_HASH, OPTION_RPC_HEADER, OPTION_RPC_TIMEOUT,
                                            OPTION_NETWORK_PASSPHRASE};
    for (size_t i = 0; i < COUNT_OF(strays); i++)
        if (option_value(options, strays[i]))
            return error_set(error, "--%s needs a server: give --network or --rpc-url", option_table[strays[i]].name);
    return true;
}

bool network_open(struct network *network, const struct options *options, struct store *store, struct arena *arena,
                  struct error *error) {
    const char *name = option_value(options, OPTION_NETWORK), *timeout = option_value(options, OPTION_RPC_TIMEOUT);
    struct endpoint *endpoint = &network->endpoint;
    *endpoint = (struct endpoint){.url = option_value(options, OPTION_RPC_URL),
                                  .passphrase = option_value(options, OPTION_NETWORK_PASSPHRASE),
                                  .timeout = ENDPOINT_TIMEOUT};
    if (!name && !endpoint->url)
        return refuse_strays(options, error);
    if (timeout && (!word_to_number(timeout, ENDPOINT_MAX_TIMEOUT, &endpoint->timeout, error) || !endpoint->timeout))
        return error_set(error, "--rpc-timeout: `%.80s` is not a number of seconds from 1 to %d", timeout,
                         ENDPOINT_MAX_TIMEOUT);
    for (size_t i = 0; i < options->values[OPTION_RPC_HEADER].len; i++)
        LIST_PUSH(arena, &endpoint->headers, options->values[OPTION_RPC_HEADER].items[i]);
    network->remote.http.endpoint = endpoint;
    store->remote = &network->remote;
    return endpoint_complete(endpoint, name, arena, error);
}

void network_close(struct network *network) {
    http_close(&network->remote.http);
}

bool network_envelope(struct network *network, const struct options *options, struct arena *arena,
                      struct span *envelope, struct error *error) {
    const char *text = option_value(options, OPTION_TX_HASH);
    if (!text)
        return true;
    if (option_value(options, OPTION_TX))
        return error_set(error, "--tx and --tx-hash each give the transaction; choose one");
    struct span digits = text_trim(span_of_text(text));
    struct hash hash;
    if (!hex_decode_exact(span_slice(digits, span_starts_with(digits, "0x") ? 2 : 0, digits.len), &hash, sizeof hash))
        return error_set(error, "--tx-hash: `%.80s` is not a transaction's hash, which is 64 hex digits", text);
    notice(NOTICE_PROGRESS, "fetching the transaction");
    network->past = ARENA_NEW(arena, struct past);
    bool ok = past_fetch(network->past, &network->remote.http, &hash, arena, error);
    *envelope = network->past->envelope;
    return ok;
}

bool network_fill(struct network *network, struct ledger *ledger, bool has_state, struct error *error) {
    struct remote *remote = &network->remote;
    struct hash network_id;
    if (!network->endpoint.url)
        return true;
    notice(NOTICE_PROGRESS, "fetching the network's settings");
    if (!remote_attach(remote, ledger, &network_id, error))
        return false;
    if (has_state && !network->past) {
        if (!hash_equal(&network_id, &ledger->info.network_id))
            notice(NOTICE_WARNING,
                   "the state has another network's id than the server, and it is the state's that holds");
        assume(ledger->arena, &remote->assumptions, "Entries that the state lacks are the network's latest.");
        return true;
    }
    ledger->info.network_id = network_id;
    return network->past ? past_rewind(network->past, remote, error) : remote_take_header(remote, error);
}

void network_seed(const struct network *network, const struct options *options, struct world *world) {
    if (network->past && network->past->has_seed && !option_value(options, OPTION_SEED))
        world->seed = network->past->seed;
}

bool network_recall(const struct network *network, struct world *world, struct run *run, struct error *error) {
    if (!network->past)
        return true;
    run->is_past = true;
    run->past_ending = network->past->ending;
    return run_type(run) != INVOKE_HOST_FUNCTION || past_find_cache(network->past, world, run, error);
}

static const char *altering_option(const struct options *options) {
    static const enum option_id altering[] = {
        OPTION_REPLACE, OPTION_WASM, OPTION_RESIMULATE, OPTION_SEED, OPTION_INSTRUCTION_LIMIT, OPTION_NETWORK_SETTINGS};
    for (size_t i = 0; i < COUNT_OF(altering); i++)
        if (option_value(options, altering[i]))
            return option_table[altering[i]].name;
    return NULL;
}

void network_judge(const struct network *network, const struct options *options, struct run *run,
                   struct profile *profile, struct arena *arena) {
    const struct past *past = network->past;
    if (!past)
        return;
    profile->verdict = past_verdict(past, run, &profile->declared_fee, altering_option(options), arena);
    if (past->has_seed && run->result->costs[COST_CHACHA20_DRAW_BYTES].iterations)
        LIST_PUSH(arena, &profile->assumptions,
                  arena_printf(arena, "The call draws random numbers. To repeat the network's offline, give --seed %s.",
                               hex_text(arena, SPAN_OF(past->seed))));
}
