/* remote.h: fills a ledger from an RPC server, which has only the entries of the present. */
#pragma once

#include "ledger/ledger.h"
#include "rpc/rpc.h"

struct remote {
    struct http http;
    struct ledger *ledger;
    word_list assumptions;   /* in the ledger's arena */
    struct intern unevicted; /* likewise: the hashes of code that has expired, and that validators still hold */
};

/* Starts to fill `ledger`: asks which network the server is on, and fetches the settings that the ledger lacks. */
bool remote_attach(struct remote *remote, struct ledger *ledger, struct hash *network_id, struct error *error);

/* Moves the ledger to the one that the network will close next. */
bool remote_take_header(struct remote *remote, struct error *error);

/* An entry as the server has it. */
struct remote_entry {
    const struct ledger_entry *entry; /* null if there is none */
    uint32_t live_until;              /* 0 if it is archived */
    bool has_ttl;
};

/* Gives an item for each key, in the arena, in as few requests as the server allows. */
struct remote_entry *remote_get(struct remote *remote, struct ledger_keys keys, struct arena *arena,
                                struct error *error);

/* Makes the key known to the ledger, as the item has it. */
void remote_put(struct remote *remote, const struct ledger_key *key, struct remote_entry item);

static inline bool remote_is_unevicted(const struct remote *remote, const struct hash *code) {
    return intern_find(&remote->unevicted, SPAN_OF(*code)) != INTERN_ABSENT;
}

/* Gets and puts. */
bool remote_fetch(struct remote *remote, struct ledger_keys keys, struct error *error);
