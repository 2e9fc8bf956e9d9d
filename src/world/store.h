/* store.h: what all the worlds of a command share, so that each module is read, translated and named once. */
#pragma once

#include "host/host.h"
#include "rpc/remote.h"

enum { CODE_FILE_LIMIT = 256 << 20 };

struct store {
    struct arena arena;
    struct module_cache *modules;
    struct symbols *symbols;
    struct ed25519_memo signatures;
    struct routine_cache *routines; /* null until a profile is built */
    struct remote *remote;          /* null, or the source of the entries that a ledger knows nothing of */

    /* If set, is told of each call of a contract that is being prepared, in any world, once or more. */
    void (*on_call)(void *context, const struct invoke_contract_args *call);
    void *on_call_context;

    /* Private. */
    struct intern code_paths, debug_paths;
    LIST(struct span) codes;
    LIST(struct hash) code_hashes;

    /* interface.c */
    struct intern spec_keys;
    LIST(struct spec *) specs;

    /* stand_ins.c */
    struct intern stand_in_numbers, stand_in_accounts; /* numbered alike */
    LIST(struct stand_in *) stand_ins;
};

void store_open(struct store *store);
void store_close(struct store *store);

/* The bytes to deploy for a file of code. */
bool store_code(struct store *store, const char *path, struct span *code, struct error *error);

/* The hash of those bytes, for a file that store_code has read. */
struct hash store_code_hash(const struct store *store, const char *path);

/* Offers a debug build, or a folder of them, for source lines. */
bool store_offer_debug(struct store *store, const char *path, struct error *error);
