/* story.h: what a call did, step by step, and what became of each entry of its footprint. Plain data, as the rest of
 * a profile is. A string that a step or an entry does not have is null. */
#pragma once

#include "profile/profile.h"

/* In the order of the host's kinds. */
enum deed {
    DEED_CALL,
    DEED_READ,
    DEED_WRITE,
    DEED_DELETE,
    DEED_EXTEND,
    DEED_RESTORE,
    DEED_EVENT,
    DEED_AUTH,
    DEED_LOG,
    DEED_COUNT
};

/* "call", "read"... */
extern const char *const deed_names[DEED_COUNT];

/* An address as the user knows it, or else as its strkey; and that strkey. */
struct profile_party {
    const char *name, *id;
};

struct profile_step {
    enum deed kind;
    uint32_t depth;                /* a step's own steps follow it, one level deeper */
    struct profile_party contract; /* the one that is called, or else the one that is running */
    const char *text;              /* "vault.borrow(from: bob, amount: 80)", "persistent Debt(bob): 0 -> 80" */
    const char *function;          /* of a call */
    const char *outcome;           /* a call's result, or the error of a call or an authorisation, as text */
    bool failed, rolled_back;
    bool is_idle;     /* an extension that was not needed */
    bool in_instance; /* its key is one of instance storage */
    uint32_t entry;   /* or PROFILE_NONE */

    /* The values, whole, as members of a JSON object: `"args":{...},"result":5`. Only with NEED_JOURNAL. */
    const char *json;

    uint32_t stack;
    struct place place; /* the user's innermost line, which for a call is the one that makes it */
    struct cost total;  /* with the steps inside it */
};

struct profile_entry {
    const char *key; /* "persistent Debt(bob) of vault" */
    const char *key_xdr;
    const char *kind; /* "data", "instance", "code", "nonce", "account" or "trustline" */
    struct profile_party contract;
    const char *durability; /* "persistent" or "temporary" */
    const char *action;     /* what was done to it: "created", "restored, changed, extended"... */
    bool writable, changed, restored;
    uint64_t reads, writes;

    uint32_t bytes_before, bytes;           /* of its XDR; 0 if there is no entry */
    uint32_t rent_bytes;                    /* on which it pays rent: code also pays for its parsed form */
    uint32_t live_until_before, live_until; /* 0 if there is no entry, or it has no TTL */
    const char *life;                       /* how long it has left: "120 days" */
    const char *expires;                    /* the day on which that ends, if the ledger has a real time */

    uint64_t fee, rent; /* `fee` includes `rent` */
    uint64_t rent_per_year;
    uint32_t stack; /* the one that pays most for it, or else its first use; PROFILE_NONE if nothing used it */
    struct place place;
};
