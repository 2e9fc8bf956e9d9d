/* host.h: runs one Soroban transaction as a validator does, and says what it cost and what it changed.
 * The host reads no file and prints nothing. */
#pragma once

#include "crypto/ed25519.h"
#include "host/step.h"
#include "host/wasm/modules.h"
#include "xdr/settings.h"
#include "xdr/xdr.h"

enum { HOST_PROTOCOL = 30 };

/* How the host reads the ledger: the entry under a key, expired or not, or null. `live_until` matters for contract data
 * and code. The entry must outlive the result. */
typedef const struct ledger_entry *host_find_fn(void *context, const struct ledger_key *key, uint32_t *live_until);

/* Stands in for a signature whose key is not at hand. */
extern const uint8_t host_stand_in_signature[64];

/* What a test's mock did when it was called: the calls that it made in its turn, and how it ended. */
struct host_mock_call {
    struct invoke_contract_args call;
    bool tried; /* by try_call, so the mock went on if it failed */
};

struct host_mock_answer {
    const struct host_mock_call *calls;
    size_t call_count;
    struct sc_val value; /* an SCV_ERROR says that it failed with that error */
};

/* `turn` counts the calls of mocks that the run has had answered. Null if the test made no such call then. The answer
 * must outlive the result. */
typedef const struct host_mock_answer *host_mock_fn(void *context, size_t turn, const struct hash *contract,
                                                    struct span function);

/* A validator's module cache is taken to have the code that is live, unless one of these says otherwise. */
struct host_cache_fact {
    struct hash code;
    bool is_cached;
};

typedef LIST(struct host_cache_fact) host_cache_facts;

struct host_input {
    const struct invoke_host_function_op *operation;
    struct hash source;
    const struct soroban_transaction_data *data; /* the footprint, and what to restore. Unused if it is recorded. */
    uint64_t cpu_limit;
    struct hash seed;

    struct ledger_info ledger; /* its protocol is ignored: the host runs HOST_PROTOCOL */
    host_find_fn *find;
    void *find_context;
    const struct network_settings *settings; /* the cost parameters, and the limits of memory and of the footprint */

    host_cache_facts cache_facts;
    struct module_cache *modules;
    struct ed25519_memo *signatures; /* or null */
    struct trace *trace;             /* a new one, or null. The host finishes it. */
    bool journal;                    /* keep the order of what it does, which changes no charge */

    /* A discovery run finds what a transaction has to declare. It charges less than the real run will, so it gets at
     * least as far. Its footprint stops growing at one key more than the network allows, and its entries are
     * not encoded. */
    bool record_footprint;
    bool record_auth; /* grants every authorisation, and ignores the operation's entries */

    /* The transaction is a guess at what discovery would find, in the form that discovery gives it. It restores
     * nothing, and has at most one authorisation entry, the source's. The run ends where it would part from a discovery
     * run. */
    bool is_guess;

    /* An account's check charges a stand-in signature in full and accepts it. A contract's check is not run. */
    bool accept_stand_ins;

    /* If set, a contract whose code has no bytes is a mock, and this says what it does. */
    host_mock_fn *mock;
    void *mock_context;

    /* If set, is told each time that a host function returns to WASM, before its result is checked and given a handle.
     * `memory` is the net count. */
    void (*on_return)(void *context, const char *host_function, uint64_t cpu, uint64_t memory);
    void *on_return_context;
};

/* What the network bills apart from CPU has a `turn`: its place, from 1, in the order of the run. */

/* A write, a deletion or an extension that was not rolled back. An extension keeps the entry of the version before. */
struct host_change {
    size_t entry; /* an index into the result's entries */
    struct host_version version;
    const struct trace_node *node;
    uint32_t turn;
};

/* A key of the footprint, and what became of it. */
struct host_entry {
    const struct ledger_key *key;
    bool writable;
    bool restored;              /* it was archived; `before` is as it came back, and rent is owed as for a new one */
    bool passed_over;           /* by RestoreFootprint: it is paid for as read from disk and written, with no bytes */
    uint32_t lapsed_after;      /* the last ledger of an entry that was restored or that had expired; else 0 */
    struct host_version before; /* an expired temporary entry counts as absent */
    struct host_version after;  /* the same if the call failed */
    uint32_t size_before, size_after; /* of their XDR, or 0 */
    struct span key_xdr;              /* if the call succeeded */
    struct span after_xdr;            /* if the call succeeded, the key is writable and its entry exists */

    const struct trace_node *first_use;   /* null if it was never used */
    const struct trace_node *first_write; /* null if it was never written, even by a call that was rolled back */
    const struct trace_node *last_write;
    uint32_t use_turn, write_turn, last_write_turn; /* of those three, or 0 */
    uint64_t reads, writes;                         /* by a contract's get and put, or a built-in contract's */
};

struct host_event {
    struct contract_event event;
    struct span xdr;
    const struct trace_node *node;
    uint32_t turn;
};

/* An authorisation that a discovery run was asked for. If only the footprint is recorded, it is one that a custom
 * account's check asked for, and that no entry granted. */
struct host_authorization {
    struct sc_address address;
    struct soroban_authorized_invocation invocation;
};

/* A run that records its footprint is stopped past this many keys. With many more, only loading that footprint would
 * pass the memory limit, and the profile would show nothing of the call. */
static inline uint64_t host_key_limit(const struct network_settings *settings) {
    return MAX(2 * settings->limits.footprint_entries, 800);
}

struct host_result {
    bool ok;
    struct sc_val value; /* if ok */
    struct span value_xdr;

    struct sc_error error;                /* if not ok */
    const char *cause;                    /* in words, which may quote a contract's text */
    const struct ledger_key *culprit_key; /* if it was missing, archived, undeclared, or declared read-only */
    bool archived;                        /* that key needs restoring, so the network would not have run anything */
    bool out_of_cpu, out_of_memory;       /* which limit a Budget error was about; neither for a stack overflow */

    bool guess_held;    /* discovery would have found that very transaction. If not, the rest means nothing. */
    size_t mock_calls;  /* that were answered */
    bool drew_random;   /* so under another seed it may end otherwise */
    bool read_protocol; /* and so under another protocol */

    uint64_t cpu, peak_memory;
    struct trace_tally costs[COST_TYPE_COUNT];

    /* Declared: read-only keys first, each list in its order. Recorded: in the order of first use. */
    LIST(struct host_entry) entries;
    LIST(struct host_change) changes; /* in time order */
    LIST(struct host_event) events;   /* if ok */
    LIST(struct host_authorization) authorizations;
    struct host_journal journal; /* empty unless it was asked for */

    struct arena arena;
};

/* The result points into the input's transaction, the ledger's entries and the trace. */
struct host_result *host_run(const struct host_input *input);
void host_result_free(struct host_result *result); /* takes null too */

/* The size on which an entry pays rent: its XDR and, for code, the memory of the parsed module. 0 for null. */
uint32_t host_rent_size(const struct network_settings *settings, const struct ledger_entry *entry);

/* The same for any version of one of a result's entries. It is quicker for the first and the last. */
uint32_t host_rent_size_of(const struct network_settings *settings, const struct host_entry *record,
                           const struct ledger_entry *version);
